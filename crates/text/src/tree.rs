//! A sentence of a treebank.

use super::{Pos, Relation};

const PART_MARKS: [char; 2] = ['_', '#'];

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

    /// The lemma as it is spelled. Some treebanks mark the parts of a compound, as in "verkiezing_campagne" for
    /// "verkiezingscampagne", and give a verb its particle wherever that stands, as in "op_bellen" for "belt".
    pub fn plain_lemma(&self) -> Option<String> {
        let (lemma, form) = (self.lemma.as_deref()?, self.form.to_lowercase());
        let is_marked =
            |(first, last): &(&str, &str)| !first.is_empty() && !last.is_empty() && !form.contains(PART_MARKS);
        let Some((first, last)) = lemma.rsplit_once(PART_MARKS).filter(is_marked) else { return Some(lemma.into()) };
        let first = first.replace(PART_MARKS, "");
        if self.pos == Pos::Verb {
            return Some(if form.starts_with(&first) { first + last } else { last.into() });
        }
        // The last part starts where most of it is found.
        let mut starts = (2..=last.len()).rev().filter_map(|len| form.rfind(last.get(..len)?));
        Some([starts.next().map_or(&*first, |start| &form[..start]), last].concat())
    }
}

pub type Tree = Vec<TreeWord>;
