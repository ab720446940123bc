//! What a finished build is: its manifest, and a typed reader for each table. Stages and queries share them.

mod cache;
mod corpus;
mod features;
mod graphs;
mod inventory;
mod lazy;
mod reader;
mod rows;
mod tables;
mod vectors;
mod vocabulary;

pub mod claims;
pub mod classes;
pub mod documents;
pub mod forms;
pub mod hypernyms;
pub mod index;
pub mod linked;
pub mod neighbors;
pub mod network;
pub mod projection;
pub mod resource;
pub mod sense_tags;
pub mod senses;
pub mod shards;
pub mod stages;
pub mod subjects;
pub mod substitutes;
pub mod synsets;
pub mod taxonomy;
pub mod terms;
pub mod topics;
pub mod uses;

pub use cache::{Cache, Key};
pub use corpus::Corpus;
pub use features::FeatureMatrix;
pub use graphs::{Thesaurus, read_graph, read_named_graph, read_names, read_texts, with_weights};
pub use inventory::{read_inventory, read_sense_ids};
pub use lazy::Lazy;
pub use rows::Rows;
pub use sensemill_runner::Build;
pub use tables::Tables;
pub use vectors::{SenseVectors, Vectors, nearest};
pub use vocabulary::{WordColumns, count_tokens, read_counts, read_vocabulary, read_words};
