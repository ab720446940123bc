//! Scores a model's tags, lemmas and dependencies against a treebank, on the treebank's own tokens.

use std::path::Path;

use sensemill_base::Result;
use sensemill_text::{Model, Relation};

use super::Scores;
use super::statistics::ratio;
use crate::formats::conllu;

/// Each measure is a share of all words, punctuation included.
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
    let counts = Scores::default().count("sentences", trees.len()).count("words", words);
    let measures = ["upos", "lemmas", "uas", "las"].into_iter().zip(right);
    Ok(measures.fold(counts, |scores, (name, right)| scores.measure(name, ratio(right, words))))
}
