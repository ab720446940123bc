//! Gold resources mostly judge a word and not its sense, so the networks let a hypernym stray to a word's other
//! meanings: the cricket bat becomes a vertebrate.

use crate::vectors::with_odds_times;

/// A sense whose related senses give the hypernym less than this part of the vote that it gets in a likelier sense loses.
const FAIR_VOTE: f32 = 0.6;
/// It does not if it has a part of the word's mentions that is this large beside that sense's.
const FAIR_PART: f32 = 1.0 / 3.0;

/// What speaks for one hypernym in one sense.
#[derive(Clone, Copy)]
pub struct Support {
    pub score: f32,
    /// Of the related senses.
    pub vote: f32,
    /// Of the word's mentions with that hypernym.
    pub part: f32,
}

impl Support {
    /// Its score, given the same hypernym's support in all the word's senses.
    pub fn score_beside(self, senses: impl Iterator<Item = Self>) -> f32 {
        let owners = senses.filter(|other| other.score > self.score && self.part <= FAIR_PART * other.part);
        let fair = FAIR_VOTE * owners.map(|it| it.vote).fold(0.0, f32::max);
        if self.vote < fair { with_odds_times(self.score, (self.vote / fair).powi(2)) } else { self.score }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sense_loses_a_hypernym_that_a_likelier_one_has_the_votes_and_the_mentions_for() {
        let animal = Support { score: 0.9, vote: 0.5, part: 0.9 };
        let beside = |vote, part| Support { score: 0.8, vote, part }.score_beside([animal].into_iter());
        // A quarter of the fair vote leaves a sixteenth of the odds of 4.
        assert!((beside(0.075, 0.1) - 0.2).abs() < 1e-5);
        assert_eq!([beside(0.4, 0.1), beside(0.075, 0.5)], [0.8; 2]);
        assert_eq!(animal.score_beside([animal, Support { score: 0.5, vote: 1.0, part: 0.0 }].into_iter()), 0.9);
    }
}
