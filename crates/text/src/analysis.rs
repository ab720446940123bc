//! One sentence that comes tokenized.

use sensemill_base::Strings;

use super::model::Model;
use super::prepared::Prepared;
use super::tags::{Pos, Relation};

/// What a model says of one word in a sentence.
#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub lemma: String,
    pub pos: Pos,
    /// The head's position, from 0; `None` for the root.
    pub head: Option<usize>,
    pub relation: Relation,
}

impl Model {
    /// Annotates one sentence that is already tokenized. For running text, `annotate` is much faster.
    pub fn analyze(&self, forms: &[&str]) -> Vec<Analysis> {
        let tokens: Vec<u32> = (0..forms.len() as u32).collect();
        let mut arcs = Vec::new();
        let strings: Strings = forms.iter().collect();
        let prepared = Prepared::new(self, &strings);
        let tags = prepared.tag_and_parse(&[&tokens], |_, head, relation| arcs.push((head, relation)));
        let words = forms.iter().zip(tags).zip(arcs);
        words
            .map(|((form, tag), (head, relation))| Analysis {
                lemma: self.lemma(form, tag),
                pos: tag.pos(),
                head,
                relation,
            })
            .collect()
    }
}
