//! Lesk's algorithm: a sense scores by the overlap of its gloss with the glosses of the words around it.

use sensemill_base::Result;

use super::{Candidates, by_word, log_priors};
use crate::graph::Graph;
use crate::wordnet::Wordnet;
use crate::wordnet::profiles::profiles;

/// The parts of the overlap that ancestors, pointers and the words of lemmas and definition make up.
const SHARES: [f32; 3] = [0.0, 0.4, 0.6];

pub struct Lesk {
    /// For each synset, a sparse vector of unit length.
    signatures: Graph,
    features: usize,
    overlap_weight: f32,
}

impl Lesk {
    /// Of the overlap, against the logarithm of a sense's prior probability.
    pub const OVERLAP_WEIGHT: f32 = 14.0;

    pub fn new(wordnet: &Wordnet, overlap_weight: f32) -> Result<Self> {
        let (mut signatures, features) = profiles(wordnet, SHARES)?;
        signatures.retain_edges(|_, feature| feature.score > 0.0);
        Ok(Self { signatures, features, overlap_weight })
    }

    /// `context` is room to work in, which starts empty and is worth keeping.
    pub fn score(&self, sentence: &[Candidates], context: &mut Vec<f32>) -> Vec<Vec<f32>> {
        context.resize(self.features, 0.0);
        sentence.iter().for_each(|word| self.add(word, 1.0, context));
        let mut scores: Vec<Vec<f32>> = sentence.iter().map(log_priors).collect();
        for places in by_word(sentence).iter().filter(|places| places.iter().any(|&at| sentence[at].is_open())) {
            places.iter().for_each(|&at| self.add(&sentence[at], -1.0, context));
            for &at in places {
                for (score, reading) in scores[at].iter_mut().zip(&sentence[at].readings) {
                    let shared = self.signatures[reading.id].iter().map(|part| part.score * context[part.id as usize]);
                    *score += self.overlap_weight * shared.sum::<f32>();
                }
            }
            places.iter().for_each(|&at| self.add(&sentence[at], 1.0, context));
        }
        let used = sentence.iter().flat_map(|word| &word.readings).flat_map(|reading| &self.signatures[reading.id]);
        used.for_each(|feature| context[feature.id as usize] = 0.0);
        scores
    }

    fn add(&self, word: &Candidates, weight: f32, context: &mut [f32]) {
        for reading in &word.readings {
            for feature in &self.signatures[reading.id] {
                context[feature.id as usize] += weight * reading.score * feature.score;
            }
        }
    }
}
