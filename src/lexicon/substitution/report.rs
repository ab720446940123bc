//! The substitutes of one occurrence, as the command prints them and the server sends them.

use std::ops::Range;

use schemars::JsonSchema;
use sensemill_text::Pos;
use serde::Serialize;

use crate::substitute::{self, Occurrence, Ranking, Relation};
use crate::wordnet::Wordnet;

/// What could stand in one word's place. It serialises to what `sensemill substitute --json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Substitutes {
    pub id: String,
    /// As it is written.
    pub target: String,
    /// Its lemma.
    pub word: String,
    #[schemars(with = "String")]
    pub pos: Pos,
    /// In characters.
    pub start: usize,
    pub end: usize,
    /// The same in bytes, to slice the text with.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// The best first.
    pub substitutes: Vec<Substitute>,
}

/// One word that could.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Substitute {
    pub word: String,
    pub probability: f32,
    /// None without a WordNet.
    #[schemars(with = "Option<String>")]
    pub relation: Option<Relation>,
}

impl Substitutes {
    /// Of the occurrence's candidates if it has any, and of the vocabulary if not.
    pub(super) fn new(occurrence: &Occurrence, ranking: Ranking, wordnet: Option<&Wordnet>) -> Self {
        let Occurrence { id, lemma, pos, .. } = occurrence;
        let labelled = |substitute::Substitute { word, probability }| {
            let relation = wordnet.map(|wordnet| Relation::of(wordnet, lemma, *pos, &word.to_lowercase()));
            Substitute { word, probability, relation }
        };
        let substitutes = if ranking.candidates.is_empty() { ranking.vocabulary } else { ranking.candidates };
        let (start, target) = (occurrence.before().chars().count(), occurrence.target());
        Self {
            id: id.clone(),
            target: target.into(),
            word: lemma.clone(),
            pos: *pos,
            start,
            end: start + target.chars().count(),
            bytes: occurrence.span.clone(),
            substitutes: substitutes.into_iter().map(labelled).collect(),
        }
    }
}
