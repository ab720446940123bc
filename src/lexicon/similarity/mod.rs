//! How similar two words, synsets or nodes are, by whatever a build has.

mod comparer;
mod comparison;
mod lists;
mod measure;
mod mention;
mod nodes;
mod vectors;

pub use comparer::{Comparer, NodeEngines};
pub use comparison::{Comparison, Similarity, SimilarityOptions};
pub use measure::Measure;
pub use mention::{Mention, Ranking};
