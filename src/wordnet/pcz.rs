use sensemill_base::{Error, Interner, Result};

use crate::graph::Graph;
use crate::senses::SenseName;

/// A hypernym of an induced sense.
#[derive(Clone, Copy)]
pub struct Label {
    /// Among `Pcz::label_words`.
    pub word: u32,
    pub sense: Option<u32>,
}

/// A proto-conceptualisation: induced senses, each with its related senses and its hypernyms.
pub struct Pcz {
    /// In byte order.
    pub names: Interner,
    /// For each sense, its related senses, best first.
    pub related: Graph,
    /// For each sense, its hypernyms among `labels`, best first.
    pub hypernyms: Graph,
    pub labels: Vec<Label>,
    pub label_words: Interner,
    /// For each sense, its share of its word's uses. Empty if none is known.
    pub shares: Vec<Option<f32>>,
    /// For each sense, its word's uses in a million tokens: in the corpus, and in general text if that is known. Empty likewise.
    pub frequencies: Vec<(f32, Option<f32>)>,
}

impl Pcz {
    /// Without hypernyms.
    pub fn new(names: Interner, related: Graph) -> Result<Self> {
        if let Some(name) = names.iter().find(|name| SenseName::parse(name).is_none()) {
            return Err(Error::Failed(format!("the sense `{name}` is not named as word#POS#n")));
        }
        let hypernyms = Graph::from_edges(names.len(), std::iter::empty())?;
        let (labels, label_words, shares, frequencies) = Default::default();
        Ok(Self { names, related, hypernyms, labels, label_words, shares, frequencies })
    }

    pub fn senses(&self) -> std::ops::Range<u32> {
        self.related.nodes()
    }

    pub fn name(&self, sense: u32) -> SenseName<'_> {
        SenseName::parse(&self.names[sense]).expect("`new` has checked the names")
    }

    pub fn share(&self, sense: u32) -> Option<f32> {
        *self.shares.get(sense as usize)?
    }

    /// The sense's hypernyms with their weights, best first.
    pub fn labels_of(&self, sense: u32) -> impl Iterator<Item = (Label, f32)> + Clone {
        self.hypernyms[sense].iter().map(|label| (self.labels[label.id as usize], label.score))
    }
}
