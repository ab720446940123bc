//! Text to sentences, tokens, lemmas, tags and dependencies.

mod acronyms;
mod agreement;
mod analysis;
mod annotate;
mod base_form;
mod contractions;
mod cuts;
mod dictionary;
mod fine_tag;
mod footnotes;
pub mod language;
mod lemmatizer;
mod lexeme;
mod line_breaks;
mod model;
mod network;
mod normal;
mod parser;
mod periods;
mod prepared;
mod shard;
mod splitter;
mod string_map;
mod tagger;
mod tags;
mod term_parts;
#[cfg(test)]
mod tests;
mod tokenizer;
mod train;
mod tree;
mod unsegmented;
mod visible;
mod word_lists;

pub use annotate::{annotate, annotate_untagged, byte_ranges};
pub use language::Language;
pub use model::Model;
pub use normal::{folded, normal};
pub use shard::{Link, Sentence, SentenceSpan, Shard, TokenTypes};
pub use tags::{Pos, Relation};
pub use term_parts::term_parts;
pub use train::{TRAINING_STEPS, train};
pub use tree::{Tree, TreeWord};
pub use unsegmented::{HOW_TO_SEGMENT, is_unsegmented, is_unsegmented_language};
pub use word_lists::{WordClass, WordLists};

/// Rises whenever `annotate` or the shipped model gives a different result, so that old parses are not reused.
pub const VERSION: u32 = 5;
