//! Weighted graphs and their clustering.

mod clusters;
mod components;
mod csr;
mod dense;
mod ego;
#[cfg(test)]
mod fixtures;
mod markov;
mod maxmax;
mod method;
mod method_names;
mod watset;
mod whispers;

pub use clusters::{Clusters, clusters_of};
pub use components::Components;
pub use csr::{Graph, Repeats, RowsBuilder};
pub use dense::DenseGraph;
pub use ego::EgoNetwork;
pub use markov::Markov;
pub use method::{EgoClusterer, Method};
pub use watset::{NodeSenses, Similarity, Watset};
pub use whispers::{Mode, SparseVotes, Votes, Whispers};
