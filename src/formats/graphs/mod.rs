//! Edge lists, and the files in which clustering programs keep their results.

mod cluster_file;
mod columns;
mod edge_list;
mod parquet;
mod results;
mod share;
mod text;

pub use cluster_file::{NamedClusters, ROLES, read_clusters};
pub use edge_list::{EdgeList, read_edges};
pub use results::ResultWriter;
