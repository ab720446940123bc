//! The queries that a finished build answers.

mod lookups;

pub mod difference;
pub mod entry;
pub mod evidence;
pub mod similarity;
#[cfg(feature = "sql")]
pub mod sql;
pub mod substitution;
pub mod synsets;
pub mod wsd;

pub use lookups::{Lookups, once};
