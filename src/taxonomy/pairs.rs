//! The pairs that patterns found, indexed by hyponym.

use sensemill_base::{Interner, Result, Scored, keep_best};
use sensemill_text::Pos;

use super::Lists;
use crate::graph::Graph;

/// A word's hypernyms beyond its best few are mostly noise, and would slow every vote.
const PROFILE_SIZE: usize = 10;
/// Taggers confuse names and common nouns, so each gets this much of the other's evidence.
const LEAK: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub hypernym: u32,
    pub count: u64,
    pub weight: f32,
    /// The share of the weight that is about the hyponym as a name, if that is known.
    pub name_share: Option<f32>,
    /// The weight of the opposite pair.
    pub reverse: f32,
}

impl Pair {
    /// Among one hyponym's pairs.
    pub fn find(pairs: &[Self], hypernym: u32) -> Option<&Self> {
        pairs.binary_search_by_key(&hypernym, |pair| pair.hypernym).ok().map(|at| &pairs[at])
    }

    /// The evidence for the hyponym with this tag, less what the opposite pair takes back.
    pub fn strength(&self, pos: Pos) -> f32 {
        let share = match (self.name_share, pos) {
            (Some(names), Pos::Propn) => names + LEAK * (1.0 - names),
            (Some(names), Pos::Noun) => 1.0 - names + LEAK * names,
            _ => 1.0,
        };
        share * self.weight * self.weight / (self.weight + self.reverse).max(f32::MIN_POSITIVE)
    }
}

pub struct Pairs {
    /// Each hyponym's pairs, sorted by hypernym.
    pub lists: Lists<Pair>,
    /// In byte order.
    pub hypernyms: Interner,
    /// Each hypernym's id among the hyponyms.
    as_hyponym: Vec<Option<u32>>,
}

impl Pairs {
    /// Fills in each pair's `reverse`.
    pub fn new(mut lists: Lists<Pair>, hypernyms: Interner) -> Self {
        lists.ids().for_each(|hyponym| lists.list_mut(hyponym).sort_by_key(|pair| pair.hypernym));
        let as_hyponym = hypernyms.iter().map(|word| lists.names.id(word)).collect();
        let mut pairs = Self { lists, hypernyms, as_hyponym };
        for word in 0..pairs.hypernyms.len() as u32 {
            let Some(hyponym) = pairs.as_hyponym[word as usize] else { continue };
            for at in 0..pairs.lists[hyponym].len() {
                let opposite = pairs.between(pairs.lists[hyponym][at].hypernym, word).map_or(0.0, |pair| pair.weight);
                pairs.lists.list_mut(hyponym)[at].reverse = opposite;
            }
        }
        pairs
    }

    /// The pair of two words that are both given by their ids as hypernyms.
    pub fn between(&self, low: u32, high: u32) -> Option<&Pair> {
        Pair::find(self.lists.of(self.as_hyponym[low as usize]), high)
    }

    /// For each hypernym, about how many hyponyms it surely has.
    pub fn breadths(&self) -> Vec<f32> {
        let mut breadths = vec![0.0; self.hypernyms.len()];
        self.lists.all().iter().for_each(|pair| breadths[pair.hypernym as usize] += pair.weight / (pair.weight + 1.0));
        breadths
    }

    /// For each of `words`, its best hypernyms with their shares of its evidence.
    pub fn profiles<'a>(&'a self, words: impl Iterator<Item = (&'a [Pair], Pos)>) -> Result<Graph> {
        let (mut edges, mut nodes, mut best) = (Vec::new(), 0, Vec::new());
        for (pairs, pos) in words {
            best.clear();
            best.extend(shares(pairs, pos));
            keep_best(&mut best, PROFILE_SIZE, Scored::best_first);
            edges.extend(best.iter().map(|&edge| (nodes, edge)));
            nodes += 1;
        }
        Graph::from_edges(nodes as usize, edges.iter().copied())
    }

    /// Each hypernym's own profile, as a common noun.
    pub fn parents(&self) -> Result<Graph> {
        self.profiles(self.as_hyponym.iter().map(|&word| (self.lists.of(word), Pos::Noun)))
    }
}

/// Each pair's share of the word's evidence. They sum to less than 1, and to much less where evidence is thin.
pub fn shares(pairs: &[Pair], pos: Pos) -> impl Iterator<Item = Scored> {
    let total = 1.0 + pairs.iter().map(|pair| pair.strength(pos)).sum::<f32>();
    pairs.iter().map(move |pair| Scored::new(pair.hypernym, pair.strength(pos) / total))
}
