//! path2vec's disambiguation: the senses of nearby nouns form a graph, in which the best connected sense wins.

use sensemill_text::Pos;

use super::Candidates;
use crate::wordnet::{Exact, NodeVectors, Wordnet};

/// How many content words apart two nouns may stand.
const WINDOW: usize = 3;
/// The least similarity of two senses that an edge joins.
const THRESHOLD: f32 = 0.6;

/// What the weight of an edge is.
pub enum Edges {
    Exact(Exact),
    Learned(NodeVectors),
}

impl Edges {
    /// Each reading's weighted degree.
    pub fn score(&self, wordnet: &Wordnet, sentence: &[Candidates]) -> Vec<Vec<f32>> {
        let is_noun = |synset: u32| wordnet.pos[synset as usize] == Pos::Noun;
        let degree = |at: usize, synset: u32| {
            let near = &sentence[at.saturating_sub(WINDOW)..sentence.len().min(at + WINDOW + 1)];
            let others = near.iter().filter(|other| other.word != sentence[at].word).flat_map(|other| &other.readings);
            let nouns = others.filter(|other| is_noun(synset) && is_noun(other.id));
            let weights = nouns.map(|other| self.weight(synset, other.id));
            weights.filter(|&weight| weight >= THRESHOLD).fold(0.0, |sum, weight| sum + weight)
        };
        let degrees = |(at, word): (usize, &Candidates)| word.readings.iter().map(|one| degree(at, one.id)).collect();
        sentence.iter().enumerate().map(degrees).collect()
    }

    fn weight(&self, one: u32, other: u32) -> f32 {
        match self {
            Self::Exact(exact) => exact.scaled(one, other),
            Self::Learned(vectors) => vectors.cosine(one, other).unwrap_or(0.0),
        }
    }
}
