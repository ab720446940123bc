//! What is compared, and what comparing it with all others gives.

use sensemill_base::keep_best;
use sensemill_text::Pos;

/// A word, a synset or a node, perhaps with its tag and the words around it.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub word: &'a str,
    pub pos: Option<Pos>,
    pub context: &'a [String],
}

/// The similarity of one item to many.
pub struct Ranking<'a> {
    /// In the byte order of the others' ids. NaN for the item itself, and for one that the measure does not know.
    pub(super) scores: Vec<f64>,
    pub(super) name: Box<dyn Fn(u32) -> String + 'a>,
}

impl Ranking<'_> {
    /// The most similar others with their scores, the best first.
    pub fn best(&self, count: usize) -> Vec<(String, f64)> {
        let mut known: Vec<(u32, f64)> = (0..).zip(self.scores.iter().copied()).filter(|it| !it.1.is_nan()).collect();
        keep_best(&mut known, count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        known.into_iter().map(|(other, score)| ((self.name)(other), score)).collect()
    }
}
