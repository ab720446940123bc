//! Word sense disambiguation with any finished build.
//!
//! A new way to choose senses is a variant of `Method`, a type that implements `Model`, and an arm in `open.rs`.

mod answer;
mod catalog;
mod dense;
mod disambiguator;
mod inner_words;
mod json;
mod method;
mod model;
mod open;
mod parsed;
mod pool;
mod sparse;
mod synsets;
mod tagger;
mod uses;

pub use answer::{Answer, Clue};
pub use catalog::{Catalog, group_of};
pub use disambiguator::{Disambiguator, Marked, Questions};
pub use method::{FeatureKind, Inventory, Method, WsdOptions, has_centres};
pub use model::{Decision, Model, content_words, in_paragraphs};
pub use open::corpus_model;
pub use parsed::Passage;
pub use pool::Pool;
pub use tagger::Tagger;
pub use uses::Uses;
