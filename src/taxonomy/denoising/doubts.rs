//! What the spelling of a pair says against it. Gold resources have few such pairs, so the networks cannot learn this.

use super::Grounds;
use super::subjects::{Subject, Subjects};

/// What is left of a pair's chance if the hypernym only modifies the term: "heart valve", "heart".
const MODIFIER: f32 = 0.4;
/// If it is a sibling that no sentence puts above the term: "attrition rate", "response rate".
const UNSTATED_SIBLING: f32 = 0.5;
/// If it is a last word that names nothing alone: "angina pectoris", "pectoris".
const BOUND_HEAD: f32 = 0.4;
/// A last word of so few letters is a label, and the words before it are the kind: "hemophilia B".
const LABEL_LETTERS: usize = 2;

impl Subjects {
    /// `chance` is what a network makes of `grounds`.
    pub(super) fn doubted(&self, chance: f32, subject: &Subject, hypernym: u32, grounds: &Grounds) -> f32 {
        let (word, spelling, likeness) = (self.word(subject), &self.hypernyms()[hypernym], &grounds.likeness);
        let (before, is_stated) = (word.strip_suffix(spelling), grounds.found.weight > 0.0);
        let prefix = before.and_then(|it| it.trim_end_matches('-').rsplit([' ', '-']).next());
        if prefix.is_some_and(|prefix| self.negations.contains(prefix)) {
            return 0.0;
        }
        // "Young woman" ends in "man", and is one only as far as a woman is.
        if likeness.cuts_term > 0.0 && !is_stated {
            return chance.min(grounds.votes.above_head.powi(2));
        }
        let is_labelled = || word.rsplit(' ').next().is_some_and(|last| last.chars().count() <= LABEL_LETTERS);
        let is_head = likeness.is_head > 0.0;
        let doubts = [
            (likeness.is_modifier > 0.0 && !is_head && !subject.is_name && !is_labelled(), MODIFIER),
            (likeness.same_head > 0.0 && !is_stated, UNSTATED_SIBLING),
            (is_head && before.is_some() && self.sources.bound_words[hypernym as usize], BOUND_HEAD),
        ];
        doubts.iter().filter(|doubt| doubt.0).fold(chance, |chance, doubt| chance * doubt.1)
    }
}
