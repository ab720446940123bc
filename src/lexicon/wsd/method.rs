//! The catalogue of ways to choose a sense, and their options.

use sensemill_base::Result;

use crate::build::Tables;
use crate::named::named;

named! {
    /// How a sense is chosen: among induced senses (`wsd --model`), among WordNet's own (`--method`), or both.
    #[non_exhaustive]
    pub enum Method {
        /// The likeness of the use to those from which each sense was induced
        Uses "uses",
        /// The sense's frequency with all that the context tells: dependencies and nearby words, or for WordNet's
        /// senses their vectors and collocations
        Mix "mix",
        /// Algorithm 3 as published: the members' mean significance for the context's features
        Features "features",
        /// The cosine of the context's words with the sense's members
        ClusterWords "cluster-words",
        /// The cosine of the context's words with those that the members occur with
        ContextWords "context-words",
        /// The overlap of the context with `sense_clues` and the members
        Clues "clues",
        /// The cosine of the context's word vectors with the sense's vector
        Cosine "cosine",
        /// The probability that the sense's vector gives to the context's context vectors
        Probability "probability",
        /// The sum over the sentence of a sense's greatest product with each word's senses, as EDS-MEMBED was published
        SumMaxSimS "summaxsims",
        /// The same with the mean product
        SumAvgSimS "sumavgsims",
        /// The best connected sense among those of nearby nouns, by the cosines of path2vec
        Path2vec "path2vec",
        /// The same by the exact shortest path
        Path "path",
        /// The same by Leacock-Chodorow
        Lch "lch",
        /// The same by Wu-Palmer
        Wup "wup",
        /// The same by Jiang-Conrath
        Jcn "jcn",
        /// The overlap of glosses, and how common the sense is
        Lesk "lesk",
        /// The resource's first sense
        FirstSense "first-sense",
    }
}

impl Method {
    /// Whether it can choose among the senses that a build induced.
    pub fn chooses_induced_senses(self) -> bool {
        use Method::*;
        matches!(self, Uses | Mix | Features | ClusterWords | ContextWords | Clues | Cosine | Probability)
    }

    /// Whether it can choose among WordNet's own senses.
    pub fn chooses_synsets(self) -> bool {
        self == Self::Mix || !self.chooses_induced_senses()
    }

    /// The one that a build of `eds-membed` or `path2vec` is made for. Other builds have none.
    pub(crate) fn for_synsets(tables: &Tables) -> Option<Self> {
        match (tables.has("synset_collocations"), tables.has("sense_vectors")) {
            (true, true) => Some(Self::Mix),
            (true, false) => Some(Self::Lesk),
            (false, _) => tables.has("node_vectors").then_some(Self::Path2vec),
        }
    }

    /// The best that there are tables for.
    pub(super) fn for_induced_senses(tables: &Tables, options: &WsdOptions) -> Result<Self> {
        Ok(if has_centres(tables)? && !options.asks_for_features() {
            Self::Uses
        } else if tables.has("sense_vectors") {
            if tables.context_vectors()?.is_some() { Self::Probability } else { Self::Cosine }
        } else if tables.has("word_features") || !options.features.is_empty() {
            Self::Mix
        } else {
            Self::Clues
        })
    }
}

/// Whether the senses came from uses. Those that were supplied, or found among neighbours alone, did not.
pub fn has_centres(tables: &Tables) -> Result<bool> {
    Ok(tables.optional_table("sense_centres")?.is_some_and(|table| table.rows() > 0))
}

named! {
    /// A table of features that `Method::Mix`, `Features` and `ContextWords` can pool.
    pub enum FeatureKind {
        /// The table `word_features`
        Dependencies "dependencies",
        /// The table `cooccurrences`, which is built on request
        Cooccurrences "cooccurrences",
        /// The table `trigrams`, which is built on request
        Trigrams "trigrams",
    }
}

impl FeatureKind {
    pub(super) fn table(self) -> &'static str {
        match self {
            Self::Dependencies => "word_features",
            Self::Cooccurrences => "cooccurrences",
            Self::Trigrams => "trigrams",
        }
    }
}

named! {
    /// What is chosen among.
    pub enum Inventory {
        /// The build's senses, each for itself
        Senses "senses",
        /// Each sense stands for its semantic class, with that one's words and labels
        Classes "classes",
        /// WordNet's own senses
        Wordnet "wordnet",
    }
}

/// The options of `sensemill wsd`.
#[derive(Clone, Debug, PartialEq)]
pub struct WsdOptions {
    /// With none, the best that the build's tables allow.
    pub method: Option<Method>,
    /// What is chosen among. A method that knows only WordNet's senses takes those.
    pub inventory: Inventory,
    /// The kinds of features that are pooled; with none, dependencies.
    pub features: Vec<FeatureKind>,
    /// Add to the context's features their neighbours in the table `feature_thesaurus`.
    pub expand: bool,
    /// With sense vectors: keep only this many context words, those that tell the senses apart best; 0 for all.
    pub filter: usize,
    /// Where nothing in the context matches, take the largest cluster and do not abstain.
    pub back_off: bool,
}

impl WsdOptions {
    /// Whether it needs a model that knows a sense by its members' features.
    pub(super) fn asks_for_features(&self) -> bool {
        !self.features.is_empty() || self.expand || self.inventory == Inventory::Classes
    }
}

impl Default for WsdOptions {
    /// The filter is SenseGram's.
    fn default() -> Self {
        Self {
            method: None,
            inventory: Inventory::Senses,
            features: Vec::new(),
            expand: false,
            filter: 3,
            back_off: true,
        }
    }
}
