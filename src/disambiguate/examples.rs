//! Picks short, clear and varied sentences to show a sense by.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use sensemill_base::Set;
use sensemill_text::{Pos, Sentence};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// What a name, a number, a mark or a pronoun costs, against a confidence of 1. Each needs something from outside.
const DISTRACTION_COST: f32 = 0.03;
/// What each token more or less than the middle length costs.
const LENGTH_COST: f32 = 0.004;
/// Two sentences that share more of their words than this are one to a reader.
const MOST_SHARED: f32 = 0.4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Example {
    pub score: f32,
    pub text: String,
    /// The word's characters in `text`.
    pub span: Range<usize>,
    /// The id of its document, and the word's start and end there, for whoever knows them to fill in.
    pub document: Box<str>,
    pub characters: [i64; 2],
    /// A hash of the words on either side of it. Formulaic text repeats them.
    frame: u64,
}

/// How well a sentence stands alone, 0 at best; none if it is no whole sentence of such a length.
pub fn readability(sentence: Sentence, lengths: &RangeInclusive<usize>) -> Option<f32> {
    let tags = || (0..sentence.len()).map(|at| sentence.pos(at));
    let is_whole = lengths.contains(&sentence.len())
        && tags().any(|pos| matches!(pos, Pos::Verb | Pos::Aux | Pos::X))
        && (sentence.links.is_empty()
            || !sentence.form(0).starts_with(char::is_lowercase) && sentence.pos(sentence.len() - 1) == Pos::Punct);
    let distractions =
        tags().filter(|pos| matches!(pos, Pos::Propn | Pos::Num | Pos::Punct | Pos::Sym | Pos::Pron)).count();
    let excess = sentence.len().abs_diff(lengths.start().midpoint(*lengths.end()));
    is_whole.then_some(-DISTRACTION_COST * distractions as f32 - LENGTH_COST * excess as f32)
}

impl Example {
    pub fn new(sentence: Sentence, at: usize, score: f32) -> Self {
        let neighbors = [at.wrapping_sub(1), at + 1].map(|at| if at < sentence.len() { sentence.word(at) } else { "" });
        let mut text = sentence.text(0..at + 1);
        let end = text.chars().count();
        let span = end - sentence.form(at).chars().count()..end;
        text.extend((at + 1 < sentence.len() && sentence.link(at).space_after).then_some(' '));
        text.push_str(&sentence.text(at + 1..sentence.len()));
        Self {
            score,
            text,
            span,
            document: "".into(),
            characters: [-1; 2],
            frame: xxh3_64(neighbors.join(" ").as_bytes()),
        }
    }

    fn best_first(&self, other: &Self) -> Ordering {
        other
            .score
            .total_cmp(&self.score)
            .then_with(|| (&self.text, self.span.start).cmp(&(&other.text, other.span.start)))
            .then_with(|| (&self.document, self.characters).cmp(&(&other.document, other.characters)))
    }

    fn resembles(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|example| example.text.split(' ').collect::<Set<_>>());
        own.intersection(&others).count() as f32 > MOST_SHARED * own.len().min(others.len()) as f32
    }
}

/// The best examples so far, one for each frame. The order in which they are offered does not matter.
#[derive(Clone, Default)]
pub struct Shortlist(Vec<Example>);

impl Shortlist {
    pub fn offer(&mut self, example: Example, room: usize) {
        match self.0.iter_mut().find(|kept| kept.frame == example.frame) {
            Some(rival) if example.best_first(rival).is_lt() => *rival = example,
            Some(_) => {}
            None => {
                // There is a list for every sense, so none takes more room than it may fill.
                self.0.reserve_exact(1);
                self.0.push(example);
            }
        }
        self.0.sort_by(Example::best_first);
        self.0.truncate(room);
    }

    /// The best `count` that do not resemble each other.
    pub fn varied(self, count: usize) -> Vec<Example> {
        let mut kept = Vec::<Example>::new();
        for example in self.0 {
            if kept.len() < count && !kept.iter().any(|earlier| earlier.resembles(&example)) {
                kept.push(example);
            }
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use sensemill_text::{Model, annotate};

    use super::*;

    #[test]
    fn examples_are_whole_plain_and_unlike_each_other() {
        let lines = [
            "The café bank in the town",
            "The café bank lends money to farmers.",
            "The café bank lends nothing at night, Smith said.",
            "The old bank gives money to farmers.",
            "A small bank failed in 1931, in Ohio.",
        ];
        let (shard, mut shortlist) = (annotate(&lines, Some(Model::english())), Shortlist::default());
        for sentence in shard.sentences() {
            readability(sentence, &(5..=11))
                .into_iter()
                .for_each(|it| shortlist.offer(Example::new(sentence, 2, it), 9));
        }
        let kept: Vec<_> = shortlist.varied(3).into_iter().map(|example| (example.text, example.span)).collect();
        assert_eq!(kept, [(lines[1].to_owned(), 9..13), (lines[4].to_owned(), 8..12)]);
    }
}
