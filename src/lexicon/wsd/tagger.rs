use std::sync::Arc;

use sensemill_base::{Error, Result};

use super::method::Method;
use crate::build::Tables;
use crate::build::synsets::{read_collocations, read_node_vectors, read_synset_counts};
use crate::named::Named;
use crate::wordnet::wsd::{Edges, Lesk, Mix, SumSim, SynsetRanker};
use crate::wordnet::{Exact, Measure, Wordnet};

/// A lexical resource with a way to choose among its senses.
pub struct Tagger {
    pub wordnet: Arc<Wordnet>,
    pub ranker: SynsetRanker,
}

impl Tagger {
    /// Without a method, the best that the build has the tables for.
    pub fn open(tables: &Tables, method: Option<Method>) -> Result<Self> {
        let wordnet = tables.wordnet()?;
        let vectors = |table| read_node_vectors(&tables.table(table)?, &wordnet.ids);
        let exact = |measure| Exact::of_wordnet(&wordnet, measure).map(Edges::Exact).map(SynsetRanker::Degree);
        let ranker = match method.or(Method::for_synsets(tables)).unwrap_or(Method::Lesk) {
            Method::Mix => {
                let counts = read_synset_counts(&tables.table("sense_vectors")?, &wordnet)?;
                let collocations = read_collocations(&tables.table("synset_collocations")?, &wordnet)?;
                SynsetRanker::Mix(Mix::new(vectors("sense_vectors")?, &counts, collocations))
            }
            Method::SumMaxSimS => SynsetRanker::Sums(SumSim::Max, vectors("sense_vectors")?),
            Method::SumAvgSimS => SynsetRanker::Sums(SumSim::Avg, vectors("sense_vectors")?),
            Method::Path2vec => SynsetRanker::Degree(Edges::Learned(vectors("node_vectors")?)),
            Method::Path => exact(Measure::Path)?,
            Method::Lch => exact(Measure::Lch)?,
            Method::Wup => exact(Measure::Wup)?,
            Method::Jcn => exact(Measure::Jcn)?,
            Method::Lesk => SynsetRanker::Lesk(Lesk::new(&wordnet, Lesk::OVERLAP_WEIGHT)?),
            Method::FirstSense => SynsetRanker::FirstSense,
            other => return Err(Error::Usage(format!("`{}` cannot choose among WordNet's senses", other.name()))),
        };
        Ok(Self { wordnet, ranker })
    }
}
