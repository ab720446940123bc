//! Every measure of quality. Each task is a file whose `score` gives named figures.
//!
//! A task is also a variant of `Task` in `cli/eval.rs`. One that needs only a build and a WordNet belongs in
//! `score_build`, so that `sweep` reports it.

mod classes;
mod clusters;
mod discovery;
mod hypernymy;
mod links;
mod senses;
mod similarity;
mod substitution;
mod taxonomy;
mod terms;
mod thesaurus;
mod treebank;
mod wsd;
mod wsi;

mod gold;
mod nouns;
pub mod score;
mod scores;
mod statistics;
mod whole;

use gold::{gold_wordnet, has_table};
use nouns::Sample;
pub use scores::Scores;
pub use whole::score_build;
