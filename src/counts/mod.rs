//! From tokens to a thesaurus: terms, contexts, their counts and significance, and similarity.

mod term_merger;
mod vocabulary;

pub use term_merger::TermMerger;
pub use vocabulary::Vocabulary;
