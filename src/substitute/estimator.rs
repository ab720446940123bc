//! The one interface behind which every source of substitutes stands.

use sensemill_base::{Result, Strings};

use super::Occurrence;
use crate::named::named;

pub trait Estimator: Send + Sync {
    fn entries(&self) -> &Entries;

    /// One estimate for each occurrence, which does not depend on the others.
    fn estimate(&self, occurrences: &[Occurrence]) -> Result<Vec<Estimate>>;

    /// The entries that together spell a word or phrase that is no entry itself; none if it cannot be spelled.
    fn pieces(&self, _phrase: &str) -> Vec<u32> {
        Vec::new()
    }
}

/// A P(s|T) that knows lemmas, and so can be joined to any estimator.
pub trait Kinship: Send + Sync {
    /// Some lemmas, each once, with the log of the factor that it earns by being related to the target.
    fn kin(&self, occurrence: &Occurrence) -> Result<Vec<(String, f32)>>;
}

/// log P(s) from a place by frequency, after Zipf and Mandelbrot.
pub fn log_prior(rank: u32) -> f32 {
    -1.05 * (rank as f32 + 4.0).ln()
}

/// What an estimator chooses among.
pub struct Entries {
    pub forms: Strings,
    /// Each entry's place by frequency, from 0.
    pub ranks: Vec<u32>,
    /// Otherwise they are written forms, and may be parts of words.
    pub are_lemmas: bool,
}

/// Two numbers for each entry.
pub struct Estimate {
    /// log P(s|C), give or take a constant. It is minus infinity for an entry that is ruled out.
    pub fit: Vec<f32>,
    /// The similarity to the target, from which P(s|T) is made. It is empty if it was not asked for.
    pub nearness: Vec<f32>,
}

named! {
    /// Of a language model's products.
    pub enum Precision {
        /// In 8 bits
        Int8 "int8",
        /// Exact, and slower
        Float "float",
    }
}
