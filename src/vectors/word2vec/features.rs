//! Dependency features as further contexts (Levy and Goldberg 2014). They draw together words that can stand in for
//! each other, where a window draws together words of one topic.

use sensemill_base::{Result, Scored};

use crate::graph::Graph;
use crate::vectors::Sampler;

/// The words that are drawn for a feature at once, and so share its negatives.
const WORDS_PER_STEP: usize = 6;
/// A feature of fewer words would cost a vector and teach next to nothing.
const LEAST_WORDS: usize = 8;

/// Draws pairs by the root of their counts, so that a word's minor uses are learnt too.
pub struct Features {
    /// For each feature, its words, each as often as it should be drawn. They are shuffled, so any few in a row will do.
    words: Graph,
    pairs: Sampler,
    pub(super) noise: Sampler,
    steps_per_token: f32,
}

impl Features {
    /// `counts` has each word's features, which are ids below `features`. None if there is nothing to learn.
    pub fn new(counts: &Graph, features: usize, steps_per_token: f32) -> Result<Option<Self>> {
        let mut sizes = vec![0; features];
        counts.edges().for_each(|(_, feature)| sizes[feature.id as usize] += usize::from(feature.score >= 1.0));
        let mut kept = 0..;
        let ids: Vec<Option<u32>> =
            sizes.iter().map(|&size| (size >= LEAST_WORDS).then(|| kept.next()).flatten()).collect();
        let repeated = |(word, it): (u32, Scored)| {
            ids[it.id as usize]
                .map(|id| std::iter::repeat_n((id, Scored::new(word, 1.0)), it.score.sqrt().round() as usize))
        };
        let mut words = Graph::from_edges(kept.start as usize, counts.edges().filter_map(repeated).flatten())?;
        let (mut rng, mut totals) = (fastrand::Rng::with_seed(0), Vec::new());
        words.retain_rows(|_, row| {
            rng.shuffle(row);
            totals.push(row.len() as f64);
            row.len()
        });
        let noise = Sampler::new(totals.iter().map(|total| total.powf(super::NOISE_EXPONENT)));
        Ok((!words.is_empty()).then(|| Self { words, pairs: Sampler::new(totals), noise, steps_per_token }))
    }

    pub(super) fn count(&self) -> usize {
        self.words.len()
    }

    pub(super) fn steps_for(&self, tokens: usize) -> usize {
        (tokens as f32 * self.steps_per_token) as usize
    }

    pub(super) fn draw(&self, rng: &mut fastrand::Rng) -> (u32, [u32; WORDS_PER_STEP]) {
        let feature = self.pairs.draw(rng);
        let words = &self.words[feature];
        let start = rng.usize(..words.len());
        (feature, std::array::from_fn(|at| words[(start + at) % words.len()].id))
    }
}
