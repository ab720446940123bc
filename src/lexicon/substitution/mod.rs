//! Lexical substitution: the choice of an estimator, and the two that are made of a build's tables.

mod report;
mod sources;
mod substituter;
mod thesaurus;
mod vectors;

pub use report::{Substitute, Substitutes};
pub use sources::{Sources, THESAURUS, VECTORS};
pub use substituter::{SubstituteOptions, SubstituteProgress, Substituter};
