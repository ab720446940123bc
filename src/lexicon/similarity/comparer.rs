//! One way to ask any build how similar two words, synsets or nodes are.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_text::Language;

use super::lists::Lists;
use super::measure::Measure;
use super::mention::{Mention, Ranking};
use super::nodes::NodeSimilarity;
use super::vectors::VectorSimilarity;
use crate::build::Tables;
use crate::build::network::Network;
use crate::formats::resource;
use crate::lexicon::engines::Engines;
use crate::vectors::SenseSimilarity;
use crate::wordnet;

/// By their exact measure; with none, by vectors.
pub type NodeEngines = Engines<Option<wordnet::Measure>, Arc<NodeSimilarity>>;

pub struct Comparer {
    source: Source,
    /// With none, words are compared by their own vectors.
    senses: Option<SenseSimilarity>,
    language: &'static Language,
}

enum Source {
    Nodes(Arc<NodeSimilarity>),
    Vectors(VectorSimilarity),
    Thesaurus(Lists),
}

impl Comparer {
    /// For comparing these mentions, which may be in any case.
    pub fn open<'a>(
        tables: &Tables,
        engines: &NodeEngines,
        measure: Measure,
        mentions: impl Iterator<Item = Mention<'a>>,
    ) -> Result<Self> {
        let (exact, language) = (measure.exact(), tables.language()?);
        let spelled: Vec<_> = mentions.map(|mention| (spell(language, mention), mention)).collect();
        let source = if measure == Measure::Thesaurus {
            Source::Thesaurus(Lists::open(tables.table("thesaurus")?, &spelled.iter().map(|it| &*it.0).collect())?)
        } else if exact.is_some() || NodeSimilarity::vector_table(tables).is_some() {
            Source::Nodes(engines.get(&exact, || NodeSimilarity::open(tables, exact).map(Arc::new))?)
        } else {
            tables.require(if measure == Measure::Cosine { "vectors" } else { "sense_vectors" })?;
            let mentions = spelled.iter().map(|(word, mention)| Mention { word, ..*mention });
            Source::Vectors(VectorSimilarity::open(tables, mentions)?)
        };
        Ok(Self { source, senses: measure.of_senses(), language })
    }

    /// An exact measure on a lexical resource that is in no build.
    pub fn of_resource(path: &Path, measure: Measure) -> Result<Self> {
        let needs_build = || Error::Usage("without a build, the measures are path, lch, wup and jcn".into());
        let exact = measure.exact().ok_or_else(needs_build)?;
        let nodes = NodeSimilarity::exact(Network::Wordnet(resource::read_path(path, None)?.wordnet.into()), exact)?;
        Ok(Self { source: Source::Nodes(nodes.into()), senses: None, language: Language::any() })
    }

    /// Changes the measure, where there are vectors.
    pub fn compare_senses_by(&mut self, measure: SenseSimilarity) {
        self.senses = Some(measure);
    }

    /// None if either is unknown.
    pub fn between(&self, mentions: [Mention; 2]) -> Option<f64> {
        let words = || mentions.map(|mention| spell(self.language, mention));
        match &self.source {
            Source::Nodes(nodes) => nodes.between(mentions, self.senses.unwrap_or_default()),
            Source::Vectors(vectors) => vectors.by(self.senses, respelled(mentions, &words())).map(f64::from),
            Source::Thesaurus(lists) => lists.between(respelled(mentions, &words())),
        }
    }

    /// None if the item is unknown. In a thesaurus, a word is compared with its neighbours only.
    pub fn against_all(&self, mention: Mention) -> Result<Option<Ranking<'_>>> {
        let word = spell(self.language, mention);
        let lower = Mention { word: &word, ..mention };
        match &self.source {
            Source::Nodes(nodes) => Ok(nodes.against_all(mention, self.senses.unwrap_or_default())),
            _ if self.between([lower; 2]).is_none() => Ok(None),
            Source::Vectors(vectors) => {
                let words = vectors.words.words.spellings();
                let score = |id: u32| {
                    let other = Some(Mention { word: &words[id], ..lower }).filter(|other| other.word != word)?;
                    vectors.by(self.senses, [lower, other])
                };
                let scores = (0..words.len() as u32).into_par_iter().map(|id| score(id).map_or(f64::NAN, f64::from));
                Ok(Some(Ranking { scores: scores.collect(), name: Box::new(|id| words[id].to_owned()) }))
            }
            Source::Thesaurus(lists) => lists.against_neighbors(lower).map(Some),
        }
    }
}

/// As the tables spell it.
fn spell(language: &Language, mention: Mention) -> String {
    language.fold(mention.word).replace('_', " ")
}

fn respelled<'a>(mentions: [Mention<'a>; 2], words: &'a [String; 2]) -> [Mention<'a>; 2] {
    [0, 1].map(|side| Mention { word: &words[side], ..mentions[side] })
}
