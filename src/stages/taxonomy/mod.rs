//! The stages of the `taxonomy` pipeline.

mod headings;
pub mod poincare_vectors;
pub mod term_pairs;
pub mod terms;
pub mod tree;
