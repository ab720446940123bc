//! Weighted graphs and their clustering.

mod csr;
mod dense;
mod ego;
mod whispers;

pub use csr::Graph;
pub use dense::DenseGraph;
pub use ego::EgoNetwork;
pub use whispers::{SparseVotes, Votes, Whispers, clusters_of};
