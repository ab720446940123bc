//! Hypernyms: found by patterns, given to senses and classes, and denoised.

pub mod patterns;

mod extraction;
mod pattern_set;

pub use extraction::{Extractor, Mention};
pub use pattern_set::PatternSet;
