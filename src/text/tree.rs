//! A sentence of a treebank.

use super::{Pos, Relation};

/// A word with its annotation.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeWord {
    pub form: String,
    /// What the word adds to the text: its form, except that of "zu dem" the first has "zum" and the second nothing.
    pub written: String,
    /// Lower-cased; `None` where the treebank gives none.
    pub lemma: Option<String>,
    pub pos: Pos,
    /// Morphological features, such as `Number=Plur|Person=3`.
    pub features: String,
    /// The head's position, from 0; `None` for a root.
    pub head: Option<usize>,
    pub relation: Relation,
    pub space_after: bool,
}

pub type Tree = Vec<TreeWord>;
