//! Lexical substitution: estimators of what could stand in a word's place, their ranking, and senses from them.

mod estimator;
mod induction;
mod injection;
mod lemmas;
mod occurrence;
mod query;
mod ranking;
mod reader;
mod relation;
mod supplied;
#[cfg(feature = "transformers")]
pub mod transformer;

pub use estimator::{Entries, Estimate, Estimator, Kinship, Precision, log_prior};
pub use induction::{BAG_SIZE, InducedSense, Induction};
pub use injection::{Injection, Pattern, View};
pub use occurrence::{Occurrence, byte_of};
pub use query::{Query, Token, locate, tag};
pub use ranking::{Ranker, Ranking, Substitute, Weights};
pub use reader::Reader;
pub use relation::Relation;
pub use supplied::{Guess, Supplied};
