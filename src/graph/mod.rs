//! Weighted graphs and their clustering.

mod csr;

pub use csr::Graph;
