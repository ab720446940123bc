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

impl TreeWord {
    /// A word between spaces, with no lemma or features.
    pub fn new(form: &str, pos: Pos, head: Option<usize>, relation: Relation) -> Self {
        let (form, written) = (form.to_owned(), form.to_owned());
        Self { form, written, lemma: None, pos, features: String::new(), head, relation, space_after: true }
    }
}

pub type Tree = Vec<TreeWord>;
