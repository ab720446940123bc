//! Word senses and semantic classes, induced from a thesaurus.

mod clues;
mod disambiguator;
mod induction;
mod inventory;
mod sense_graph;

pub use clues::CluePooler;
pub use disambiguator::Disambiguator;
pub use induction::{Granularity, Inducer, Sense};
pub use inventory::{Inventory, SenseName};
pub use sense_graph::{NetworkFilter, SenseEdges};
