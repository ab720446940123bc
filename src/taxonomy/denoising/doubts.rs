//! What speaks against a pair that gold resources cannot teach the networks: its spelling, and errors such as
//! "the uterus is an abnormality", whose two words no resource has together.

use super::Grounds;
use super::subjects::{Subject, Subjects};
use crate::vectors::{Fitted, Network, with_odds_times};

/// The log-odds that a pair loses because readers would often not grant one like it.
static READERS: Fitted<Network<Grounds>> = Fitted::new(include_str!("../../../models/weights/hypernym_doubts.toml"));
/// Below this chance no pair is shown, so none was read.
const LEAST_READ: f32 = 0.1;

/// What is left of a pair's chance if the hypernym only modifies the term: "heart valve", "heart".
const MODIFIER: f32 = 0.35;
/// If it is a sibling that no sentence puts above the term: "attrition rate", "response rate".
const UNSTATED_SIBLING: f32 = 0.43;
/// If it is a last word that names nothing alone: "angina pectoris", "pectoris".
const BOUND_HEAD: f32 = 0.35;
/// A last word of so few letters is a label, and the words before it are the kind: "hemophilia B".
const LABEL_LETTERS: usize = 2;

/// A hypernym may be believed of more words than it is stated of, by so many doublings.
const FREE_SPREAD: f32 = 2.0;
/// Or by so many, if all the senses that are like its hyponyms have it too.
const COHERENT_SPREAD: f32 = 7.0;
/// What each further doubling leaves of an inferred pair's odds.
const OVERSPREAD: f32 = 0.25;

impl Subjects {
    /// `chance` is what a network makes of `grounds`.
    pub(super) fn doubted(&self, chance: f32, subject: &Subject, hypernym: u32, grounds: &Grounds) -> f32 {
        let chance = within_reach(as_read(chance, grounds), grounds);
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
        let is_bound = |before: &str| {
            let previous = before.split_whitespace().next_back().unwrap_or_default();
            self.sources.bound_words[hypernym as usize] || is_tag(spelling, previous)
        };
        let doubts = [
            (likeness.is_modifier > 0.0 && !is_head && !subject.is_name && !is_labelled(), MODIFIER),
            (likeness.same_head > 0.0 && !is_stated, UNSTATED_SIBLING),
            (is_head && before.is_some_and(is_bound), BOUND_HEAD),
        ];
        doubts.iter().filter(|doubt| doubt.0).fold(chance, |chance, doubt| chance * doubt.1)
    }
}

/// Whether a last word only tags the one before: "table S3", "matrix mat".
fn is_tag(last: &str, previous: &str) -> bool {
    let number = last.strip_prefix(char::is_alphabetic).unwrap_or_default();
    number.parse::<u32>().is_ok() || previous.len() > last.len() && previous.starts_with(last)
}

/// Only pairs from whole builds were read, and none of a term and its head.
fn as_read(chance: f32, grounds @ Grounds { subject, likeness, .. }: &Grounds) -> f32 {
    if chance < LEAST_READ || subject.no_mentions + subject.no_senses + likeness.is_head > 0.0 {
        return chance;
    }
    with_odds_times(chance, READERS.log_odds(grounds).exp())
}

/// Where senses are noisy, their votes can carry a hypernym from a few words to hundreds that have nothing in common.
fn within_reach(chance: f32, Grounds { subject, hypernym, found, likeness, .. }: &Grounds) -> f32 {
    let excess = hypernym.breadth - hypernym.found - FREE_SPREAD.max(COHERENT_SPREAD * hypernym.coherence);
    let is_voted = subject.no_senses + found.word_weight + likeness.is_head == 0.0;
    if is_voted && excess > 0.0 { with_odds_times(chance, OVERSPREAD.powf(excess)) } else { chance }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hypernym_that_has_spread_to_unlike_words_is_doubted_where_it_is_not_stated() {
        let mut spread = Grounds::default();
        (spread.hypernym.found, spread.hypernym.breadth) = (2.0, 5.0);
        let (mut coherent, mut stated) = (spread, spread);
        (coherent.hypernym.coherence, stated.found.word_weight) = (0.6, 1.0);
        assert_eq!([spread, coherent, stated].map(|it| within_reach(0.5, &it)), [0.2, 0.5, 0.5]);
    }

    #[test]
    fn a_numbered_letter_or_a_clipping_is_a_tag() {
        let terms = [("table", "s3"), ("matrix", "mat"), ("door", "mat"), ("serum", "il-6"), ("labour", "mp")];
        assert_eq!(terms.map(|(previous, last)| is_tag(last, previous)), [true, true, false, false, false]);
    }

    #[test]
    fn readers_only_lower_a_chance_and_least_for_a_pair_that_the_text_states() {
        let inferred = Grounds::default();
        let (mut stated, mut head, mut listed) = (inferred, inferred, inferred);
        (stated.found.word_weight, stated.found.of_related) = (1.0, 0.3);
        (head.likeness.is_head, listed.subject.no_mentions) = (1.0, 1.0);
        let [inferred, stated, head, listed] = [inferred, stated, head, listed].map(|it| as_read(0.8, &it));
        assert!(inferred < stated && stated <= 0.8 && [head, listed] == [0.8; 2], "{inferred} {stated}");
    }
}
