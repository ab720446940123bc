//! One way to ask any build how similar two words, synsets or nodes are.

use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Result, keep_best};

use super::{Lists, Mention, VectorSimilarity};
use crate::build::Build;
use crate::build::resource::WORDNET_TABLES;
use crate::formats::resource;
use crate::lexicon::synsets::{Network, NodeSimilarity, Scorer, read_node_vectors};
use crate::vectors::SenseSimilarity;
use crate::wordnet::{self, word_of};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lowercase")]
pub enum Measure {
    /// The cosine of the word vectors, or of path2vec's
    #[value(alias = "vectors", alias = "path2vec")]
    Cosine,
    /// The cosine of the closest two senses
    MaxSim,
    /// The mean cosine of all pairs of senses
    AvgSim,
    /// The cosine of the two senses that fit their contexts best
    MaxSimC,
    /// The mean cosine, with each sense weighed by how well it fits its context
    AvgSimC,
    /// The cosine of the words' mean senses
    GlobalSim,
    /// The cosine of the words' lists of neighbours
    Thesaurus,
    /// Exact: 1 / (1 + the edges of the shortest path)
    #[value(alias = "shp", alias = "shortest-path")]
    Path,
    /// Exact: Leacock-Chodorow
    #[value(alias = "leacock-chodorow")]
    Lch,
    /// Exact: Wu-Palmer
    #[value(alias = "wu-palmer")]
    Wup,
    /// Exact: Jiang-Conrath
    #[value(alias = "jiang-conrath")]
    Jcn,
}

impl Measure {
    /// The first that the build has the table for.
    pub fn best_for(build: &Build) -> Self {
        let choices = [
            ("vectors", Self::Cosine),
            ("node_vectors", Self::Cosine),
            ("sense_vectors", Self::MaxSim),
            ("thesaurus", Self::Thesaurus),
            (WORDNET_TABLES[0], Self::Path),
            ("node_edges", Self::Path),
        ];
        choices.into_iter().find(|(table, _)| has(build, table)).map_or(Self::Thesaurus, |(_, measure)| measure)
    }

    pub fn of_senses(self) -> Option<SenseSimilarity> {
        Some(match self {
            Self::MaxSim => SenseSimilarity::MaxSim,
            Self::AvgSim => SenseSimilarity::AvgSim,
            Self::MaxSimC => SenseSimilarity::MaxSimC,
            Self::AvgSimC => SenseSimilarity::AvgSimC,
            Self::GlobalSim => SenseSimilarity::GlobalSim,
            _ => return None,
        })
    }

    fn exact(self) -> Option<wordnet::Measure> {
        Some(match self {
            Self::Path => wordnet::Measure::Path,
            Self::Lch => wordnet::Measure::Lch,
            Self::Wup => wordnet::Measure::Wup,
            Self::Jcn => wordnet::Measure::Jcn,
            _ => return None,
        })
    }
}

/// The similarity of one item to many.
pub struct Ranking<'a> {
    /// In the byte order of the others' ids. NaN for the item itself, and for one that the measure does not know.
    pub scores: Vec<f64>,
    pub name: Box<dyn Fn(u32) -> String + 'a>,
}

impl Ranking<'_> {
    pub fn best(&self, count: usize) -> Vec<(String, f64)> {
        let mut known: Vec<(u32, f64)> = (0..).zip(self.scores.iter().copied()).filter(|it| !it.1.is_nan()).collect();
        keep_best(&mut known, count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        known.into_iter().map(|(other, score)| ((self.name)(other), score)).collect()
    }
}

pub enum Comparer {
    Nodes(Box<NodeSimilarity>),
    /// With a measure, the sense vectors.
    Vectors(Box<VectorSimilarity>, Option<SenseSimilarity>),
    Thesaurus(Lists),
}

impl Comparer {
    /// For comparing these mentions, which may be in any case.
    pub fn open<'a>(build: &Build, measure: Measure, mentions: impl Iterator<Item = Mention<'a>>) -> Result<Self> {
        let network = || Network::read(|name| build.table(name), |name| has(build, name));
        if let Some(exact) = measure.exact() {
            if !has(build, WORDNET_TABLES[0]) && !has(build, "node_edges") {
                return Err(Error::Usage("an exact measure needs a build that has a WordNet or a graph".into()));
            }
            return Self::exact(network()?, exact);
        }
        if let Some(table) = node_table(build)?.filter(|_| measure != Measure::Thesaurus) {
            let network = network()?;
            let vectors = read_node_vectors(&build.table(table)?, network.ids())?;
            let scorer = Scorer::Vectors(vectors, measure.of_senses().unwrap_or_default());
            return Ok(Self::Nodes(Box::new(NodeSimilarity { network, scorer })));
        }
        let lower: Vec<(String, Mention)> = mentions.map(|mention| (word_of(mention.word), mention)).collect();
        if measure == Measure::Thesaurus {
            return Lists::open(build.table("thesaurus")?, &lower.iter().map(|it| &*it.0).collect())
                .map(Self::Thesaurus);
        }
        if measure != Measure::Cosine {
            build.table("sense_vectors")?;
        }
        let vectors = VectorSimilarity::open(build, lower.iter().map(|(word, mention)| Mention { word, ..*mention }))?;
        Ok(Self::Vectors(Box::new(vectors), measure.of_senses()))
    }

    /// An exact measure on a lexical resource that is in no build.
    pub fn of_resource(path: &Path, measure: Measure) -> Result<Self> {
        let needs_build = || Error::Usage("without a build, the measures are path, lch, wup and jcn".into());
        let exact = measure.exact().ok_or_else(needs_build)?;
        Self::exact(Network::Wordnet(Box::new(resource::read_path(path, None)?.wordnet)), exact)
    }

    fn exact(network: Network, measure: wordnet::Measure) -> Result<Self> {
        Ok(Self::Nodes(Box::new(NodeSimilarity { scorer: Scorer::Exact(network.exact(measure)?), network })))
    }

    /// Changes the measure, where there are vectors.
    pub fn compare_senses_by(&mut self, measure: SenseSimilarity) {
        match self {
            Self::Vectors(_, own) => *own = Some(measure),
            Self::Nodes(nodes) => {
                if let Scorer::Vectors(_, own) = &mut nodes.scorer {
                    *own = measure;
                }
            }
            Self::Thesaurus(_) => {}
        }
    }

    /// None if either is unknown.
    pub fn between(&self, mentions: [Mention; 2]) -> Option<f64> {
        let lower = || mentions.map(|mention| word_of(mention.word));
        match self {
            Self::Nodes(nodes) => nodes.between(mentions),
            Self::Vectors(vectors, measure) => vectors.by(*measure, spelled(mentions, &lower())).map(f64::from),
            Self::Thesaurus(lists) => lists.between(spelled(mentions, &lower())),
        }
    }

    /// None if the item is unknown. In a thesaurus, a word is compared with its neighbours only.
    pub fn against_all(&self, mention: Mention) -> Result<Option<Ranking<'_>>> {
        let word = word_of(mention.word);
        let lower = Mention { word: &word, ..mention };
        match self {
            Self::Nodes(nodes) => Ok(nodes.against_all(mention)),
            _ if self.between([lower; 2]).is_none() => Ok(None),
            Self::Vectors(vectors, measure) => {
                let words = vectors.words.words.spellings();
                let score = |id: u32| {
                    let other = Some(Mention { word: &words[id], ..lower }).filter(|other| other.word != word)?;
                    vectors.by(*measure, [lower, other])
                };
                let scores = (0..words.len() as u32).into_par_iter().map(|id| score(id).map_or(f64::NAN, f64::from));
                Ok(Some(Ranking { scores: scores.collect(), name: Box::new(|id| words[id].to_owned()) }))
            }
            Self::Thesaurus(lists) => lists.against_neighbors(lower).map(Some),
        }
    }
}

fn spelled<'a>(mentions: [Mention<'a>; 2], words: &'a [String; 2]) -> [Mention<'a>; 2] {
    [0, 1].map(|side| Mention { word: &words[side], ..mentions[side] })
}

fn has(build: &Build, table: &str) -> bool {
    build.manifest().tables.contains_key(table)
}

/// The table whose vectors are those of synsets or nodes, if there is one.
fn node_table(build: &Build) -> Result<Option<&'static str>> {
    let has_synsets = build.optional_table("sense_vectors")?.is_some_and(|table| table.has_column("synset"));
    Ok(has_synsets.then_some("sense_vectors").or(has(build, "node_vectors").then_some("node_vectors")))
}
