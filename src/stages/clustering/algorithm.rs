//! The settings by which stages choose a clustering.

use sensemill_base::Result;
use sensemill_runner::Job;
use serde::{Deserialize, Serialize};

use crate::graph::{Clusters, Graph, Method, Similarity, Watset};

/// `watset`, or one method by itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Algorithm {
    Watset,
    Plain(Method),
}

impl Algorithm {
    /// The clusters that `sensemill cluster` gives for the same seed.
    pub fn clusters(self, graph: Graph, watset: Watset, job: &Job) -> Result<Clusters> {
        job.expect_work(graph.len() as u64);
        let advance = &|work| job.advance(work);
        match self {
            Self::Plain(method) => method.clusters(&graph, watset.seed, advance),
            Self::Watset => watset.clusters(graph, advance),
        }
    }
}

impl TryFrom<String> for Algorithm {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "watset" { Ok(Self::Watset) } else { text.parse().map(Self::Plain) }
    }
}

impl From<Algorithm> for String {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Watset => "watset".into(),
            Algorithm::Plain(method) => method.into(),
        }
    }
}

/// How Watset compares contexts. TOML has no way to write an absent `Similarity`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Contexts {
    None,
    Cosine,
    Dot,
    Jaccard,
}

impl From<Contexts> for Option<Similarity> {
    fn from(contexts: Contexts) -> Self {
        match contexts {
            Contexts::None => None,
            Contexts::Cosine => Some(Similarity::Cosine),
            Contexts::Dot => Some(Similarity::Dot),
            Contexts::Jaccard => Some(Similarity::Jaccard),
        }
    }
}
