//! Lexico-syntactic patterns over tagged or untagged sentences.

mod grammar;
mod matcher;
mod phrases;
mod template;

pub use grammar::{Grammar, WordList};
pub use matcher::{Match, Matcher};
pub use phrases::Phrase;
pub use template::Template;
