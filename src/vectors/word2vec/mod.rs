//! Skip-gram and CBOW with negative sampling (Mikolov et al. 2013).
//!
//! The words of one window share their negatives (Ji et al. 2016). A window is then a small matrix product, and the
//! negatives, which are what misses the cache, are fetched once for it.

mod features;
mod step;

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rten_simd::SimdOp;
use sensemill_base::{Buffer, Error, Result};
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

pub use self::features::Features;
use self::step::{GROUP, Outputs, Step, add_row};
use super::hogwild::{LANES, Row, share};
use super::{Advance, Hogwild, Sampler};

/// Stands between two sentences of a text. No window crosses it.
pub const SENTENCE_END: u32 = u32::MAX;
/// The sentences of about this many tokens stay together when the text is shuffled.
const RUN_TOKENS: usize = 5000;
const LAST_RATE: f32 = 1e-4;
const NOISE_EXPONENT: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    #[serde(alias = "skip-gram")]
    Skipgram,
    Cbow,
}

#[derive(Clone, Copy, Debug)]
pub struct Word2Vec {
    pub architecture: Architecture,
    pub dimensions: usize,
    /// The most words on each side; each window draws its own width.
    pub window: usize,
    pub negatives: usize,
    /// Words with a greater share of the tokens are thinned out; 0 for none.
    pub sample: f64,
    pub epochs: usize,
    /// At the start. It falls in a line to next to nothing.
    pub rate: f32,
    pub seed: u64,
}

/// A row for each id, in both.
pub struct Embeddings {
    pub words: Matrix,
    pub contexts: Matrix,
}

struct Model<'a> {
    settings: Word2Vec,
    words: Hogwild<'a>,
    contexts: Hogwild<'a>,
    features: Hogwild<'a>,
    noise: Sampler,
    /// For each id, how many of 2^32 of its tokens are kept.
    kept: Vec<u32>,
}

impl Word2Vec {
    /// `text` is pieces of ids below `counts.len()`, with `SENTENCE_END` between sentences, and `counts` says how
    /// often each id occurs. `advance` is told of the pieces' lengths times the epochs, in all.
    pub fn train(self, counts: &[u64], text: &[impl Deref<Target = [u32]>], advance: Advance) -> Result<Embeddings> {
        self.train_with(counts, text, None, advance)
    }

    /// The same, with steps on features strewn among those on the text.
    pub fn train_with(
        self,
        counts: &[u64],
        text: &[impl Deref<Target = [u32]>],
        features: Option<&Features>,
        advance: Advance,
    ) -> Result<Embeddings> {
        let (width, mut rng) = (self.dimensions.next_multiple_of(LANES), fastrand::Rng::with_seed(self.seed));
        let (mut words, mut contexts) = (Buffer::zeroed(counts.len() * width)?, Buffer::zeroed(counts.len() * width)?);
        let mut feature_vectors = Buffer::zeroed(features.map_or(0, Features::count) * width)?;
        for row in words.chunks_exact_mut(width) {
            row[..self.dimensions].fill_with(|| (2.0 * rng.f32() - 1.0) / self.dimensions as f32);
        }
        let model = Model {
            settings: self,
            words: Hogwild::new(&mut words, width),
            contexts: Hogwild::new(&mut contexts, width),
            features: Hogwild::new(&mut feature_vectors, width),
            noise: Sampler::new(counts.iter().map(|&count| (count as f64).powf(NOISE_EXPONENT))),
            kept: self.kept_shares(counts),
        };
        let mut runs: Vec<&[u32]> = text.iter().flat_map(|piece| runs_of(piece)).collect();
        let (work, done) = (runs.iter().map(|run| run.len()).sum::<usize>() * self.epochs, AtomicU64::new(0));
        for _ in 0..self.epochs {
            rng.shuffle(&mut runs);
            let seeded: Vec<(&[u32], u64)> = runs.iter().map(|&run| (run, rng.u64(..))).collect();
            seeded.into_par_iter().try_for_each(|(run, seed)| {
                let progress = done.fetch_add(run.len() as u64, Relaxed) as f32 / work as f32;
                let (rate, mut rng) = ((self.rate * (1.0 - progress)).max(LAST_RATE), fastrand::Rng::with_seed(seed));
                model.train_on(run, rate, &mut rng);
                features.into_iter().for_each(|features| model.train_on_features(features, run.len(), rate, &mut rng));
                advance(run.len() as u64)
            })?;
        }
        Ok(Embeddings { words: self.unpadded(words)?, contexts: self.unpadded(contexts)? })
    }

    fn kept_shares(self, counts: &[u64]) -> Vec<u32> {
        let limit = self.sample * counts.iter().sum::<u64>() as f64;
        let share = |ratio: f64| if self.sample > 0.0 { ratio.sqrt() + ratio } else { 1.0 };
        counts.iter().map(|&count| (share(limit / count as f64) * f64::from(u32::MAX)) as u32).collect()
    }

    fn unpadded(self, padded: Buffer<f32>) -> Result<Matrix> {
        let rows = padded.chunks_exact(self.dimensions.next_multiple_of(LANES));
        let matrix = Matrix::from_rows(self.dimensions, rows.map(|row| &row[..self.dimensions]))?;
        if matrix.each_row().all(|row| super::norm(row).is_finite()) {
            return Ok(matrix);
        }
        Err(Error::Failed(format!("the vectors grew without bound at a rate of {}; lower it", self.rate)))
    }
}

fn runs_of(mut piece: &[u32]) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || {
        let end = piece.iter().skip(RUN_TOKENS).position(|&id| id == SENTENCE_END);
        piece.split_off(..end.map_or(piece.len(), |end| RUN_TOKENS + end)).filter(|run| !run.is_empty())
    })
}

/// One thread's working space.
#[derive(Default)]
struct Scratch {
    gradients: Vec<[f32; GROUP]>,
    mean: Vec<f32>,
    change: Vec<f32>,
}

impl Model<'_> {
    fn train_on(&self, run: &[u32], rate: f32, rng: &mut fastrand::Rng) {
        let Word2Vec { window, negatives, architecture, .. } = self.settings;
        let is_kept = |&id: &u32| id == SENTENCE_END || rng.u32(..) <= self.kept[id as usize];
        let tokens: Vec<u32> = run.iter().copied().filter(is_kept).collect();
        // Drawn beforehand, so that the next window's rows can be on their way while this one is learnt.
        let words = tokens.iter().filter(|&&id| id != SENTENCE_END).count();
        let noise: Vec<u32> = (0..words * negatives).map(|_| self.noise.draw(rng)).collect();
        let (mut noise, mut inputs, mut scratch) = (noise.chunks(negatives).peekable(), Vec::new(), Scratch::default());
        for sentence in tokens.split(|&id| id == SENTENCE_END) {
            sentence.iter().take(window + 1).for_each(|&id| self.words.prefetch(id));
            for (at, &word) in sentence.iter().enumerate() {
                let negatives = noise.next().expect("each word has its negatives");
                let next = noise.peek().copied().unwrap_or_default().iter().chain(sentence.get(at + 1));
                next.for_each(|&id| self.contexts.prefetch(id));
                sentence.get(at + window + 1).into_iter().for_each(|&id| self.words.prefetch(id));
                let reach = rng.usize(1..=window);
                let around = sentence[at.saturating_sub(reach)..at].iter().chain(sentence[at + 1..].iter().take(reach));
                inputs.clear();
                inputs.extend(around.map(|&id| self.words.row(id)));
                match architecture {
                    Architecture::Skipgram => {
                        predict(&inputs, &self.contexts, word, negatives, rate, &mut scratch.gradients)
                    }
                    Architecture::Cbow => self.predict_from_mean(&inputs, word, negatives, rate, &mut scratch),
                }
            }
        }
    }

    fn train_on_features(&self, features: &Features, tokens: usize, rate: f32, rng: &mut fastrand::Rng) {
        let (steps, negatives) = (features.steps_for(tokens), self.settings.negatives);
        let drawn: Vec<_> = (0..steps).map(|_| features.draw(rng)).collect();
        let noise: Vec<u32> = (0..steps * negatives).map(|_| features.noise.draw(rng)).collect();
        let (mut steps, mut gradients) = (drawn.iter().zip(noise.chunks(negatives)).peekable(), Vec::new());
        while let Some((&(feature, words), negatives)) = steps.next() {
            if let Some(((feature, words), negatives)) = steps.peek() {
                words.iter().for_each(|&word| self.words.prefetch(word));
                negatives.iter().chain([feature]).for_each(|&feature| self.features.prefetch(feature));
            }
            predict(&words.map(|word| self.words.row(word)), &self.features, feature, negatives, rate, &mut gradients);
        }
    }

    /// Each input gains all that their mean does, as in word2vec.
    fn predict_from_mean(&self, inputs: &[Row], word: u32, negatives: &[u32], rate: f32, scratch: &mut Scratch) {
        let Scratch { gradients, mean, change } = scratch;
        let Some(first) = inputs.first() else { return };
        mean.clear();
        mean.resize(first.len(), 0.0);
        change.clear();
        change.resize(mean.len(), 0.0);
        let (mean, change) = (share(mean), share(change));
        inputs.iter().for_each(|input| add_row(mean, 1.0 / inputs.len() as f32, input));
        add_row(change, 1.0, mean);
        predict(&[change], &self.contexts, word, negatives, rate, gradients);
        add_row(change, -1.0, mean);
        inputs.iter().for_each(|input| add_row(input, 1.0, change));
    }
}

/// Teaches the inputs to tell the target from the negatives, all of which are rows of `vectors`.
fn predict(
    inputs: &[Row],
    vectors: &Hogwild,
    target: u32,
    negatives: &[u32],
    rate: f32,
    gradients: &mut Vec<[f32; GROUP]>,
) {
    let negatives = negatives.iter().filter(|&&id| id != target).map(|&id| (id, 0.0));
    let mut labelled = std::iter::once((target, 1.0)).chain(negatives).peekable();
    while labelled.peek().is_some() {
        let mut outputs = Outputs { rows: [vectors.row(target); GROUP], labels: [0.0; GROUP], rates: [0.0; GROUP] };
        for (at, (id, label)) in (0..GROUP).zip(&mut labelled) {
            (outputs.rows[at], outputs.labels[at], outputs.rates[at]) = (vectors.row(id), label, rate);
        }
        Step { inputs, outputs, gradients }.dispatch();
    }
}

#[cfg(test)]
mod tests {
    use sensemill_base::Scored;

    use super::*;
    use crate::graph::Graph;
    use crate::vectors::cosine;

    /// Sentences of the ids 0 to 4 or of 5 to 9.
    fn train(architecture: Architecture, rate: f32) -> Result<Embeddings> {
        let mut rng = fastrand::Rng::with_seed(1);
        let sentence = |topic: u32| [(); 6].map(|()| topic % 2 * 5 + rng.u32(..5)).into_iter().chain([SENTENCE_END]);
        let text: Vec<u32> = (0..400).flat_map(sentence).collect();
        let settings =
            Word2Vec { architecture, dimensions: 20, window: 3, negatives: 7, sample: 0.0, epochs: 2, rate, seed: 0 };
        settings.train(&[240; 10], &[text], &|_| Ok(()))
    }

    #[test]
    fn words_of_one_topic_end_up_together() {
        for architecture in [Architecture::Skipgram, Architecture::Cbow] {
            let Embeddings { words, contexts } = train(architecture, 0.05).unwrap();
            for (a, b) in (0..10).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(cosine(words.row(a), words.row(b)) > 0.8, a / 5 == b / 5, "{architecture:?} {a} {b}");
            }
            assert!(cosine(words.row(0), contexts.row(1)) > cosine(words.row(0), contexts.row(6)));
        }
    }

    #[test]
    fn features_part_words_that_the_text_does_not() {
        let (mut rng, words) = (fastrand::Rng::with_seed(1), 0..16);
        let text: Vec<u32> = (0..3000).map(|_| rng.u32(words.clone())).collect();
        let pairs = words.clone().flat_map(|word| (0..3).map(move |at| (word, Scored::new(word % 2 * 3 + at, 4.0))));
        let features = Features::new(&Graph::from_edges(16, pairs).unwrap(), 6, 1.0).unwrap();
        let settings = Word2Vec {
            architecture: Architecture::Skipgram,
            dimensions: 8,
            window: 1,
            negatives: 2,
            sample: 0.0,
            epochs: 1,
            rate: 0.05,
            seed: 0,
        };
        let vectors = settings.train_with(&[200; 16], &[text], features.as_ref(), &|_| Ok(())).unwrap().words;
        assert!(words.into_iter().all(|word| (cosine(vectors.row(0), vectors.row(word)) > 0.8) == (word % 2 == 0)));
    }

    #[test]
    fn a_wild_rate_is_an_error() {
        assert!(train(Architecture::Skipgram, 1e6).is_err());
    }

    #[test]
    fn runs_end_with_sentences_and_lose_nothing() {
        let text: Vec<u32> = (1..20_000).map(|at| if at % 7000 == 0 { SENTENCE_END } else { at }).collect();
        assert_eq!(runs_of(&text).map(<[u32]>::len).collect::<Vec<_>>(), [6999, 7000, 6000]);
    }
}
