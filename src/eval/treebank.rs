//! Scores a model's tags, lemmas and dependencies against a treebank, on the treebank's own tokens.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::base::Result;
use crate::formats::conllu;
use crate::text::{Model, Relation};

/// Shares of all words, punctuation included.
#[derive(Debug, Serialize)]
pub struct Scores {
    pub sentences: usize,
    pub words: usize,
    pub upos: f64,
    pub lemmas: f64,
    pub uas: f64,
    pub las: f64,
}

/// Counts as the CoNLL 2018 shared task does, without the subtypes of relations, but ignores the case of lemmas.
pub fn score(model: &Model, path: &Path) -> Result<Scores> {
    let trees = conllu::read_trees(path)?;
    let universal = |relation: Relation| relation.name().split(':').next();
    let mut right = [0; 4];
    for tree in &trees {
        let forms: Vec<&str> = tree.iter().map(|word| &*word.form).collect();
        for (gold, guess) in tree.iter().zip(model.analyze(&forms)) {
            let checks = [
                gold.pos == guess.pos,
                gold.lemma.as_ref().is_none_or(|lemma| *lemma == guess.lemma),
                gold.head == guess.head,
                gold.head == guess.head && universal(gold.relation) == universal(guess.relation),
            ];
            right.iter_mut().zip(checks).for_each(|(count, check)| *count += usize::from(check));
        }
    }
    let words = trees.iter().map(Vec::len).sum();
    let [upos, lemmas, uas, las] = right.map(|count| count as f64 / words as f64);
    Ok(Scores { sentences: trees.len(), words, upos, lemmas, uas, las })
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} words in {} sentences", self.words, self.sentences)?;
        [("UPOS", self.upos), ("lemmas", self.lemmas), ("UAS", self.uas), ("LAS", self.las)]
            .iter()
            .try_for_each(|(name, share)| writeln!(out, "{name:<7}{share:.4}"))
    }
}
