//! Tells synonyms from the siblings and antonyms that are just as near in a thesaurus.

use std::collections::BTreeMap;

use sensemill_base::Map;
use sensemill_text::Pos;
use serde::Deserialize;

use super::spelling::{Alternation, Likeness, likeness};
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::vectors::Fitted;

/// A neighbour is looked for this far down a list, and counts as twice as far if it is not there.
const NEIGHBORS: usize = 50;
/// Words that are this near to each other are candidates without any pattern.
const MUTUAL_RANK: usize = 10;
/// An alternation is a rule of spelling once this many pairs show it.
const REGULAR_PAIRS: u32 = 4;
const ACRONYM_MENTIONS: u64 = 2;

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../models/weights/synonyms.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    bias: f32,
    distance: f32,
    stated: f32,
    coordinated: f32,
    spacing: f32,
    initials: f32,
    regular_letter: f32,
    letter: f32,
    clipping: f32,
    contrast: f32,
    names: f32,
}

/// What patterns such as "also known as" found for one pair, whose words are in byte order.
pub struct Stated<'a> {
    pub words: [&'a str; 2],
    pub pos: Pos,
    pub count: u64,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Acronym,
    Synonym,
    Variant,
}

impl Kind {
    /// The name of the kind `index`, which is `kind as u32`.
    pub fn name_at(index: u32) -> &'static str {
        ["acronym", "synonym", "variant"][index as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// In byte order.
    pub words: [&'a str; 2],
    pub pos: Pos,
    pub kind: Kind,
    log_odds: f32,
}

impl Candidate<'_> {
    /// From 0 to 1, for words that were coordinated so many times: "cats and dogs" are two things.
    pub fn score(&self, coordinations: u64) -> f32 {
        let against =
            if self.kind == Kind::Acronym { 0.0 } else { -WEIGHTS.coordinated * (coordinations as f32).ln_1p() };
        1.0 / (1.0 + (against - self.log_odds).exp())
    }
}

/// The pairs that patterns state, or that are each other's near neighbours. Sorted by words and tag.
pub fn candidates<'a>(words: &'a Vocabulary, neighbors: &Graph, stated: &[Stated<'a>]) -> Vec<Candidate<'a>> {
    let rank = |word: u32, other: u32| neighbors.first(word, NEIGHBORS).iter().position(|near| near.id == other);
    let mut pairs = BTreeMap::<([&str; 2], Pos), (u64, f32)>::new();
    for word in neighbors.nodes() {
        let later = neighbors.first(word, MUTUAL_RANK).iter().map(|near| near.id).filter(|&other| other > word);
        let mutual = later.filter(|&other| {
            words.pos(other) == words.pos(word) && rank(other, word).is_some_and(|at| at < MUTUAL_RANK)
        });
        pairs.extend(mutual.map(|other| (([words.word(word), words.word(other)], words.pos(word)), (0, 0.0))));
    }
    let mut expansions = Map::<&str, u64>::default();
    for pair in stated {
        let total = pairs.entry((pair.words, pair.pos)).or_default();
        *total = (total.0 + pair.count, total.1 + pair.weight);
        if likeness(pair.words[0], pair.words[1]) == Likeness::Initials {
            *expansions.entry(shorter(pair.words)).or_default() += pair.count;
        }
    }
    let likenesses: Vec<Likeness> = pairs.keys().map(|([a, b], _)| likeness(a, b)).collect();
    let mut alternations = Map::<Alternation, u32>::default();
    for ((_, pos), likeness) in pairs.keys().zip(&likenesses) {
        if let (Likeness::Letter(alternation), true) = (likeness, *pos != Pos::Propn) {
            *alternations.entry(*alternation).or_default() += 1;
        }
    }
    let judge = |pair: [&'a str; 2], pos: Pos, (count, weight): (u64, f32), likeness: Likeness| {
        if likeness == Likeness::Initials && count >= ACRONYM_MENTIONS {
            // The odds that the letters stand for these words, and not for others.
            let others = expansions[shorter(pair)] - count;
            return Some(Candidate {
                words: pair,
                pos,
                kind: Kind::Acronym,
                log_odds: (count as f32 / (others + 1) as f32).ln(),
            });
        }
        let [a, b] = pair.map(|word| words.id(word, pos));
        let ranks = [rank(a?, b?), rank(b?, a?)];
        ranks[0].or(ranks[1])?;
        let distance: f32 = ranks.iter().map(|rank| (rank.map_or(2 * NEIGHBORS, |at| at + 1) as f32).ln()).sum();
        // Names that differ by a letter are different people.
        let (kind, spelling) = match (likeness, pos == Pos::Propn) {
            (Likeness::Spacing, _) => (Kind::Variant, WEIGHTS.spacing),
            (Likeness::Initials, _) => (Kind::Acronym, WEIGHTS.initials),
            (Likeness::Letter(alternation), false) if alternations[&alternation] >= REGULAR_PAIRS => {
                (Kind::Variant, WEIGHTS.regular_letter)
            }
            (Likeness::Letter(_), false) => (Kind::Variant, WEIGHTS.letter),
            (Likeness::Clipping, false) if pos.is_nominal() => (Kind::Synonym, WEIGHTS.clipping),
            (Likeness::Contrast, _) => (Kind::Synonym, WEIGHTS.contrast),
            (_, true) => (Kind::Synonym, WEIGHTS.names),
            _ => (Kind::Synonym, 0.0),
        };
        let log_odds = WEIGHTS.bias + WEIGHTS.distance * distance + WEIGHTS.stated * weight.ln_1p() + spelling;
        Some(Candidate { words: pair, pos, kind, log_odds })
    };
    let described = pairs.into_iter().zip(likenesses);
    described.filter_map(|(((pair, pos), stated), likeness)| judge(pair, pos, stated, likeness)).collect()
}

fn shorter([a, b]: [&str; 2]) -> &str {
    if a.len() <= b.len() { a } else { b }
}
