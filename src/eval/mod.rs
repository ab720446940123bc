//! Every measure of quality.

pub mod treebank;
