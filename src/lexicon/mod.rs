//! The questions that a finished build answers, and the one type through which they are asked.

pub mod difference;
pub mod doubts;
mod engines;
pub mod entry;
pub mod evidence;
mod facade;
pub mod glossary;
pub mod lines;
pub mod similarity;
#[cfg(feature = "sql")]
pub mod sql;
pub mod substitution;
pub mod table;
pub mod wsd;

pub use facade::Lexicon;
