//! The pairs that patterns state, that are each other's near neighbours, or that are spelled alike.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Map;
use sensemill_text::{Language, Pos};

use super::Candidate;
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::taxonomy::spelling::{Alternation, Likeness, is_identifier, letters, likeness, respellings};

/// A neighbour is looked for this far down a list, and counts as twice as far if it is not there.
pub(super) const NEIGHBORS: usize = 50;
/// Words that are this near to each other are candidates without any pattern.
const MUTUAL_RANK: usize = 10;
/// An alternation is a rule of spelling once this many pairs show it.
const REGULAR_PAIRS: u32 = 4;
/// A pattern of this weight says outright that two words are one.
const OUTRIGHT: f32 = 0.9;
/// A rarer spelling may be a slip, and shorter words that differ in a break are mostly two words.
const LEAST_SPELLING_COUNT: u64 = 2;
const LEAST_SPELLING_LETTERS: usize = 4;

/// What one pattern found for a pair.
pub struct Stated<'a> {
    pub words: [&'a str; 2],
    pub pos: Pos,
    /// The pattern's own, and that of all its mentions.
    pub pattern_weight: f32,
    pub weight: f32,
}

pub struct Sources<'a> {
    pub language: &'a Language,
    /// The thesaurus.
    pub words: &'a Vocabulary,
    pub neighbors: &'a Graph,
    /// The words of the corpus, with a count for each.
    pub counted: &'a Vocabulary,
    pub counts: &'a [u64],
    pub stated: &'a [Stated<'a>],
    /// The weight of each hyponym and hypernym.
    pub subordinate: &'a Map<[&'a str; 2], f32>,
}

impl<'a> Sources<'a> {
    /// In the order of their words. Two words are one pair, under the tag that suits both best.
    pub fn candidates(&self) -> Vec<Candidate> {
        let sorted = |[a, b]: [&'a str; 2]| [a.min(b), a.max(b)];
        let mut pairs = BTreeMap::<[&str; 2], (Pos, [f32; 2])>::new();
        // Any two names may stand around a bracket, so those must be neighbours too.
        let is_telling =
            |stated: &&Stated| stated.weight > 0.0 || self.rank(stated.words[0], stated.words[1]) <= NEIGHBORS;
        for stated in self.stated.iter().filter(is_telling) {
            let (_, weights) = pairs.entry(sorted(stated.words)).or_insert((stated.pos, [0.0; 2]));
            weights[usize::from(stated.pattern_weight < OUTRIGHT)] += stated.weight.max(f32::MIN_POSITIVE);
        }
        let by_rule = BTreeSet::from_iter(self.respelled().map(sorted));
        for pair in self.mutual().chain(self.spaced()).chain(by_rule.iter().copied()) {
            pairs.entry(sorted(pair)).or_insert((Pos::X, [0.0; 2]));
        }
        pairs.retain(|[a, b], _| a != b && !is_identifier(a) && !is_identifier(b));
        let tokens = self.counts.iter().sum();
        let describe = |(words @ [a, b], (pos, stated)): ([&'a str; 2], (Pos, [f32; 2]))| Candidate {
            words: words.map(String::from),
            pos: self.shared_tag(words).unwrap_or(pos),
            likeness: likeness(a, b),
            by_rule: by_rule.contains(&words),
            is_regular: false,
            stated,
            tokens,
            subordinate: [[a, b], [b, a]].iter().filter_map(|pair| self.subordinate.get(pair)).sum(),
            ranks: [self.rank(a, b), self.rank(b, a)],
            counts: words.map(|word| self.counted.spelled(word).map(|id| self.counts[id as usize]).sum()),
        };
        let mut candidates = Vec::from_iter(pairs.into_iter().map(describe));
        mark_regular(&mut candidates);
        candidates
    }

    fn rank(&self, word: &str, other: &str) -> usize {
        let others = self.words.spelled(other);
        let place = |id| self.neighbors.first(id, NEIGHBORS).iter().position(|near| others.contains(&near.id));
        self.words.spelled(word).filter_map(place).min().map_or(2 * NEIGHBORS, |at| at + 1)
    }

    fn shared_tag(&self, [a, b]: [&str; 2]) -> Option<Pos> {
        let shared = |words: &Vocabulary, count: &dyn Fn(u32) -> u64| {
            let tagged = words
                .spelled(a)
                .filter_map(|id| Some((count(id).min(count(words.id(b, words.pos(id))?)), words.pos(id))));
            tagged.max().map(|(_, pos)| pos)
        };
        shared(self.counted, &|id| self.counts[id as usize]).or_else(|| shared(self.words, &|_| 0))
    }

    fn mutual(&self) -> impl Iterator<Item = [&'a str; 2]> {
        let (words, neighbors) = (self.words, self.neighbors);
        let nearest = move |word: u32| neighbors.first(word, MUTUAL_RANK).iter().map(|near| near.id);
        neighbors.nodes().flat_map(move |word| {
            let is_mutual = move |&other: &u32| {
                other > word && words.pos(other) == words.pos(word) && nearest(other).any(|back| back == word)
            };
            nearest(word).filter(is_mutual).map(move |other| [words.word(word), words.word(other)])
        })
    }

    fn frequent(&self) -> impl Iterator<Item = u32> {
        let is_frequent =
            |&id: &u32| self.counts[id as usize] >= LEAST_SPELLING_COUNT && self.counted.pos(id).is_content();
        (0..self.counted.len() as u32).filter(is_frequent)
    }

    /// Words of one tag that differ in their spaces and hyphens.
    fn spaced(&self) -> impl Iterator<Item = [&'a str; 2]> {
        let (words, mut alike) = (self.counted, Map::<(String, Pos), Vec<&str>>::default());
        for id in self.frequent().filter(|&id| words.word(id).contains([' ', '-'])) {
            let (solid, pos) = (String::from_iter(letters(words.word(id))), words.pos(id));
            let is_frequent = |&id: &u32| self.counts[id as usize] >= LEAST_SPELLING_COUNT;
            let whole = words.id(&solid, pos).filter(is_frequent).map(|id| words.word(id));
            if solid.chars().count() >= LEAST_SPELLING_LETTERS {
                alike.entry((solid, pos)).or_insert_with(|| Vec::from_iter(whole)).push(words.word(id));
            }
        }
        let pairs = |same: Vec<&'a str>| {
            Vec::from_iter((0..same.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| [same[a], same[b]]))
        };
        alike.into_values().flat_map(pairs)
    }

    /// Names that a rule joins are different people.
    fn respelled(&self) -> impl Iterator<Item = [&'a str; 2]> {
        let words = self.counted;
        self.frequent().filter(move |&id| words.pos(id) != Pos::Propn).flat_map(move |id| {
            let others =
                respellings(words.word(id), self.language).filter_map(move |other| words.id(&other, words.pos(id)));
            others.map(move |other| [words.word(id), words.word(other)])
        })
    }
}

/// Where the language's file has no rule, the neighbours may show one.
fn mark_regular(candidates: &mut [Candidate]) {
    let alternation = |candidate: &Candidate| match candidate.likeness {
        Likeness::Letter(alternation)
            if candidate.pos != Pos::Propn && candidate.ranks.iter().all(|&rank| rank <= MUTUAL_RANK) =>
        {
            Some(alternation)
        }
        _ => None,
    };
    let mut counts = Map::<Alternation, u32>::default();
    candidates.iter().filter_map(alternation).for_each(|it| *counts.entry(it).or_default() += 1);
    for candidate in candidates {
        candidate.is_regular = alternation(candidate).is_some_and(|it| counts[&it] >= REGULAR_PAIRS);
    }
}
