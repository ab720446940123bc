//! Word senses and semantic classes, induced from a thesaurus.

mod inventory;

pub use inventory::{Inventory, SenseName};
