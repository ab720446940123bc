//! Word senses and semantic classes, induced from a thesaurus.

mod classes;
mod clues;
mod cluster;
mod egvi;
mod induction;
mod inventory;
mod matcher;
mod refinement;
mod sense_graph;

pub use classes::classes;
pub use clues::CluePooler;
pub use cluster::{Cluster, label, spelled};
pub use egvi::AntiEdgeInducer;
pub use induction::{EgoNetworks, Granularity, Inducer, close_neighbors};
pub use inventory::{Inventory, SenseName};
pub use matcher::SenseMatcher;
pub use refinement::{Refiner, SenseTests};
pub use sense_graph::SenseEdges;
