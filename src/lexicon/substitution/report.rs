//! The substitutes of one occurrence, as the command prints them and the server sends them.

use sensemill_text::Pos;
use serde::Serialize;

use crate::substitute::{Occurrence, Ranking, Relation, Substitute};
use crate::wordnet::Wordnet;

#[derive(Serialize)]
pub struct Report {
    pub id: String,
    /// As it is written.
    pub target: String,
    /// Its lemma.
    pub word: String,
    pub pos: Pos,
    /// In characters.
    pub start: usize,
    pub end: usize,
    pub substitutes: Vec<Labelled>,
}

#[derive(Serialize)]
pub struct Labelled {
    pub word: String,
    pub probability: f32,
    /// None without a WordNet.
    pub relation: Option<Relation>,
}

impl Report {
    /// Of the occurrence's candidates if it has any, and of the vocabulary if not.
    pub fn new(occurrence: &Occurrence, ranking: Ranking, wordnet: Option<&Wordnet>) -> Self {
        let Occurrence { id, lemma, pos, .. } = occurrence;
        let labelled = |Substitute { word, probability }| {
            let relation = wordnet.map(|wordnet| Relation::of(wordnet, lemma, *pos, &word.to_lowercase()));
            Labelled { word, probability, relation }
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
            substitutes: substitutes.into_iter().map(labelled).collect(),
        }
    }
}
