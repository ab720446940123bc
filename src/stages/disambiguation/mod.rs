//! The stages that prepare disambiguation, and those that apply it to the corpus.

pub mod definitions;
pub mod feature_thesaurus;
pub(super) mod model;
pub(super) mod placed;
pub mod sense_examples;
pub mod sense_profiles;
pub mod sense_tags;
