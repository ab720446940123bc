use crate::build::Tables;
use crate::build::resource::WORDNET_TABLES;
use crate::named::named;
use crate::vectors::SenseSimilarity;
use crate::wordnet;

named! {
    /// How two words, synsets or nodes are compared.
    #[non_exhaustive]
    pub enum Measure {
        /// The cosine of the word vectors, or of path2vec's
        Cosine "cosine",
        /// The cosine of the closest two senses
        MaxSim "maxsim",
        /// The mean cosine of all pairs of senses
        AvgSim "avgsim",
        /// The cosine of the two senses that fit their contexts best
        MaxSimC "maxsimc",
        /// The mean cosine, with each sense weighed by how well it fits its context
        AvgSimC "avgsimc",
        /// The cosine of the words' mean senses
        GlobalSim "globalsim",
        /// The cosine of the words' lists of neighbours
        Thesaurus "thesaurus",
        /// Exact: 1 / (1 + the edges of the shortest path)
        Path "path",
        /// Exact: Leacock-Chodorow
        Lch "lch",
        /// Exact: Wu-Palmer
        Wup "wup",
        /// Exact: Jiang-Conrath
        Jcn "jcn",
    }
}

impl Measure {
    /// The first that the build has the table for.
    pub(crate) fn best_for(tables: &Tables) -> Self {
        let choices = [
            ("vectors", Self::Cosine),
            ("node_vectors", Self::Cosine),
            ("sense_vectors", Self::MaxSim),
            ("thesaurus", Self::Thesaurus),
            (WORDNET_TABLES[0], Self::Path),
            ("node_edges", Self::Path),
        ];
        choices.into_iter().find(|(table, _)| tables.has(table)).map_or(Self::Thesaurus, |(_, measure)| measure)
    }

    pub(crate) fn of_senses(self) -> Option<SenseSimilarity> {
        Some(match self {
            Self::MaxSim => SenseSimilarity::MaxSim,
            Self::AvgSim => SenseSimilarity::AvgSim,
            Self::MaxSimC => SenseSimilarity::MaxSimC,
            Self::AvgSimC => SenseSimilarity::AvgSimC,
            Self::GlobalSim => SenseSimilarity::GlobalSim,
            _ => return None,
        })
    }

    pub(super) fn exact(self) -> Option<wordnet::Measure> {
        Some(match self {
            Self::Path => wordnet::Measure::Path,
            Self::Lch => wordnet::Measure::Lch,
            Self::Wup => wordnet::Measure::Wup,
            Self::Jcn => wordnet::Measure::Jcn,
            _ => return None,
        })
    }
}
