//! Scores a model against a treebank.
