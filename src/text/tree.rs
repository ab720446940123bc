//! A sentence of a treebank.

use super::{Pos, Relation};

/// A word with its annotation, by people or by a model.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeWord {
    pub form: String,
    /// Lower-cased; `None` where the treebank gives none.
    pub lemma: Option<String>,
    pub pos: Pos,
    /// The head's position, from 0; `None` for a root.
    pub head: Option<usize>,
    pub relation: Relation,
    pub space_after: bool,
}

pub type Tree = Vec<TreeWord>;
