//! word2vec over a text of synsets.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::rows::{read_text, write_vectors};
use super::{RELATIONS, SENSES, SYNSETS, TEXT};
use crate::vectors::{Architecture, SENTENCE_END, Word2Vec};
use crate::wordnet::smoothing::smooth;
use crate::wordnet::text::{synset_counts, synsets};

settings! {
    pub struct Stage {
        /// `skipgram`, which predicts a synset from each synset near it, or `cbow`, from their mean.
        model: Architecture = Architecture::Cbow,
        /// The length of a vector.
        dimensions: usize = 200 => 1..=4096,
        /// The most synsets on each side that count as context.
        window: usize = 15 => 1..=100,
        /// The random synsets that each true one is set against.
        negatives: usize = 5 => 1..=100,
        /// Synsets with a greater share of the tokens are thinned out; 0 for none.
        sample: f64 = 3e-4 => 0.0..=1.0,
        /// The passes over the text.
        epochs: usize = 15 => 1..=10_000,
        /// The learning rate at the start.
        rate: f32 = 0.15 => 1e-4..=1.0,
        /// Add to each vector those of the lines that its synset occurs in. `false` is as published.
        smooth: bool = true,
    }
}

impl OneTask for Stage {
    const NAME: &str = "synset_vectors";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[SYNSETS, SENSES, RELATIONS, Input::table(TEXT)];
    const OUTPUTS: &[&str] = &["synset_vectors"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (wordnet, mut lines) = read_text(job)?;
        // WordNet lists related synsets together, which would make gradient descent dwell on one topic after another.
        fastrand::Rng::with_seed(job.seed()).shuffle(&mut lines);
        let counts = synset_counts(&lines, &wordnet);
        let text: Vec<u32> = lines.iter().flat_map(|line| synsets(line).chain([SENTENCE_END])).collect();
        job.expect_work((text.len() * self.epochs) as u64);
        let &Self { model: architecture, dimensions, window, negatives, sample, epochs, rate, .. } = self;
        let trainer = Word2Vec { architecture, dimensions, window, negatives, sample, epochs, rate, seed: job.seed() };
        let vectors = trainer.train(&counts, &[text], &|work| job.advance(work))?.words;
        let vectors = if self.smooth { smooth(vectors, &lines, &counts)? } else { vectors };
        write_vectors(&vectors, &counts, &wordnet, part)
    }
}
