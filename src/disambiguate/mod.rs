//! Chooses among a word's senses by its context, and says why.

mod context;
mod decision;
mod examples;
mod nearness;
mod pooling;
mod profile;

pub use context::{Context, Target, feature_key, word_key};
pub use decision::{Candidate, Case, Reason, Scoring, Verdict, leaders};
pub use examples::{Example, Shortlist, readability};
pub use nearness::{Measure, Nearness};
pub use pooling::{Evidence, Pooler, Weighting};
pub use profile::{Draft, Profile};
