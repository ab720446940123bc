use sensemill_base::Result;

use super::tables::{read_collocations, read_node_vectors, read_synset_counts};
use crate::build::resource::read_wordnet;
use crate::lexicon::Lookups;
use crate::wordnet::wsd::{Disambiguator, Edges, Lesk, Mix, SumSim};
use crate::wordnet::{Exact, Measure, Wordnet};

/// How a synset is chosen.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Method {
    /// How common the sense is, how its vector fits the sentence and the text, and its collocations
    Mix,
    /// The sum over the sentence of a sense's greatest product with each word's senses, as EDS-MEMBED was published
    #[value(name = "summaxsims", alias = "sum-max-sim-s")]
    SumMaxSimS,
    /// The same with the mean product
    #[value(name = "sumavgsims", alias = "sum-avg-sim-s")]
    SumAvgSimS,
    /// The best connected sense among those of nearby nouns, by the cosines of path2vec
    Path2vec,
    /// The same by the exact shortest path
    Path,
    /// The same by Leacock-Chodorow
    Lch,
    /// The same by Wu-Palmer
    Wup,
    /// The same by Jiang-Conrath
    Jcn,
    /// The overlap of glosses, and how common the sense is
    Lesk,
    /// The resource's first sense
    FirstSense,
}

impl Method {
    /// The one that a build of `eds-membed` or `path2vec` is made for.
    pub fn own_of(tables: &Lookups) -> Option<Self> {
        let has = |table| tables.has(table);
        match (has("synset_collocations"), has("sense_vectors")) {
            (true, true) => Some(Self::Mix),
            (true, false) => Some(Self::Lesk),
            (false, _) => has("node_vectors").then_some(Self::Path2vec),
        }
    }
}

/// A lexical resource with a way to choose among its senses.
pub struct Tagger {
    pub wordnet: Wordnet,
    pub disambiguator: Disambiguator,
}

impl Tagger {
    /// Without a method, the best that the build has the tables for.
    pub fn open(tables: &Lookups, method: Option<Method>) -> Result<Self> {
        let wordnet = read_wordnet(|name| tables.table(name))?;
        let vectors = |table| read_node_vectors(&tables.table(table)?, &wordnet.ids);
        let exact = |measure| Exact::of_wordnet(&wordnet, measure).map(Edges::Exact).map(Disambiguator::Degree);
        let disambiguator = match method.or(Method::own_of(tables)).unwrap_or(Method::Lesk) {
            Method::Mix => {
                let counts = read_synset_counts(&tables.table("sense_vectors")?, &wordnet)?;
                let collocations = read_collocations(&tables.table("synset_collocations")?, &wordnet)?;
                Disambiguator::Mix(Mix::new(vectors("sense_vectors")?, &counts, collocations))
            }
            Method::SumMaxSimS => Disambiguator::Sums(SumSim::Max, vectors("sense_vectors")?),
            Method::SumAvgSimS => Disambiguator::Sums(SumSim::Avg, vectors("sense_vectors")?),
            Method::Path2vec => Disambiguator::Degree(Edges::Learned(vectors("node_vectors")?)),
            Method::Path => exact(Measure::Path)?,
            Method::Lch => exact(Measure::Lch)?,
            Method::Wup => exact(Measure::Wup)?,
            Method::Jcn => exact(Measure::Jcn)?,
            Method::Lesk => Disambiguator::Lesk(Lesk::new(&wordnet, Lesk::OVERLAP_WEIGHT)?),
            Method::FirstSense => Disambiguator::FirstSense,
        };
        Ok(Self { wordnet, disambiguator })
    }
}
