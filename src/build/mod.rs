//! What a finished build is: its manifest, and a typed reader for each table. Stages and queries share them.

pub mod classes;
mod corpus;
mod features;
mod graphs;
mod inventory;
mod vectors;
mod vocabulary;

pub mod hypernyms;
pub mod projection;
pub mod resource;
pub mod shards;
pub mod taxonomy;

pub use corpus::{Corpus, read_terms};
pub use features::FeatureMatrix;
pub use graphs::{Thesaurus, read_graph, read_named_graph, read_names, read_texts, with_weights};
pub use inventory::{read_inventory, read_sense_ids};
pub use sensemill_runner::Build;
pub use vectors::{SenseVectors, Vectors, nearest};
pub use vocabulary::{WordColumns, count_tokens, read_counts, read_vocabulary, read_words};
