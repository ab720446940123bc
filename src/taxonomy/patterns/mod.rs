//! Lexico-syntactic patterns over tagged or untagged sentences.

mod matcher;
mod phrases;

pub use matcher::{Match, Matcher};
pub use phrases::Phrase;
