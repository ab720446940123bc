//! The stages of `eds-membed` and `path2vec`.

pub mod clean_text;
pub mod enriched_text;
pub mod lesk_text;
pub mod node_similarities;
pub mod node_vectors;
pub mod nodes;
pub mod retagged_text;
mod rows;
pub mod synset_vectors;

use sensemill_runner::Input;

use crate::build::resource::WORDNET_TABLES;

const SYNSETS: Input = Input::table(WORDNET_TABLES[0]);
const SENSES: Input = Input::table(WORDNET_TABLES[1]);
const RELATIONS: Input = Input::table(WORDNET_TABLES[2]);
/// The schema of each step's text.
const TEXT: &str = "tagged_text";
