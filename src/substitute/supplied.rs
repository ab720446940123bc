//! The probabilities that some other model gave, as an estimator.

use sensemill_base::{Error, Interner, Map, Result};

use super::{Entries, Estimate, Estimator, Occurrence};

/// What the model said of one word in one occurrence.
pub struct Guess {
    /// Among the words that come with it.
    pub word: u32,
    pub probability: f32,
    pub similarity: f32,
    /// Its place by frequency, from 0.
    pub rank: u32,
}

pub struct Supplied {
    entries: Entries,
    /// By the occurrence's id.
    guesses: Map<String, Vec<Guess>>,
    with_nearness: bool,
}

impl Supplied {
    pub fn new(words: &Interner, mut guesses: Map<String, Vec<Guess>>, with_nearness: bool) -> Self {
        let (words, new_ids) = words.sorted();
        let mut ranks = vec![0; words.len()];
        for guess in guesses.values_mut().flatten() {
            guess.word = new_ids[guess.word as usize];
            ranks[guess.word as usize] = guess.rank.max(ranks[guess.word as usize]);
        }
        Self { entries: Entries { forms: words.into_strings(), ranks, are_lemmas: false }, guesses, with_nearness }
    }

    fn estimate_one(&self, Occurrence { id, .. }: &Occurrence) -> Result<Estimate> {
        let lacking = || Error::Failed(format!("the file of probabilities has no row with the id `{id}`"));
        let count = self.entries.forms.len();
        let (mut fit, mut nearness) = (vec![f32::NEG_INFINITY; count], vec![0.0; count]);
        for guess in self.guesses.get(id).ok_or_else(lacking)? {
            (fit[guess.word as usize], nearness[guess.word as usize]) = (guess.probability.ln(), guess.similarity);
        }
        Ok(Estimate { fit, nearness: if self.with_nearness { nearness } else { Vec::new() } })
    }
}

impl Estimator for Supplied {
    fn entries(&self) -> &Entries {
        &self.entries
    }

    fn estimate(&self, occurrences: &[Occurrence]) -> Result<Vec<Estimate>> {
        occurrences.iter().map(|occurrence| self.estimate_one(occurrence)).collect()
    }
}
