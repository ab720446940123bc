use std::ops::Range;

use sensemill_base::{Interner, Result, Scored, Strings};
use sensemill_text::{Language, Pos, folded};

use crate::graph::{Graph, RowsBuilder};

/// A synset keeps its nearest ancestors only, so that a degenerate hierarchy cannot take quadratic room.
pub(super) const MAX_ANCESTORS: usize = 256;
/// How likely a name is to mean a lemma in lower case, or a common word one with a capital.
const OTHER_CASE: f32 = 0.1;

/// A word in a synset.
#[derive(Clone, Copy, Debug)]
pub struct Sense {
    pub synset: u32,
    /// Among `Wordnet::words`.
    pub word: u32,
    /// The place among the word's senses of this part of speech, from 1; 0 if the resource gives none.
    pub rank: u32,
    /// Its occurrences in a sense-tagged corpus.
    pub count: u32,
}

/// A relation between two synsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pointer {
    pub source: u32,
    /// Among `Wordnet::relations`.
    pub relation: u32,
    pub target: u32,
}

/// A WordNet, or any resource of that shape. Synsets are numbered in the byte order of their ids.
pub struct Wordnet {
    pub ids: Interner,
    /// For each synset: `Noun`, `Verb`, `Adj`, `Adv`, or `X` for anything else.
    pub pos: Vec<Pos>,
    pub glosses: Strings,
    /// The lemmas, spelled as the lexicon spells words.
    pub words: Interner,
    /// By synset, then in the resource's own order.
    pub senses: Vec<Sense>,
    /// For each sense, its lemma as written and its sense key.
    pub forms: Strings,
    pub keys: Strings,
    pub relations: Interner,
    /// Sorted.
    pub pointers: Vec<Pointer>,
    /// For each synset, itself and then its ancestors, nearest first. The score is the number of hops.
    pub ancestors: Graph,
    /// For each synset, those one pointer away in either direction.
    pub neighbors: Graph,
    /// For each word, its senses.
    pub(super) by_word: Graph,
    pub(super) sense_starts: Vec<u32>,
}

/// A lemma as the lexicon spells it: in lower case and NFC, with spaces between its parts.
pub fn word_of(form: &str) -> String {
    folded(form).replace('_', " ")
}

impl Wordnet {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn synsets(&self) -> Range<u32> {
        0..self.len() as u32
    }

    pub fn sense(&self, sense: u32) -> Sense {
        self.senses[sense as usize]
    }

    pub fn senses_in(&self, synset: u32) -> Range<u32> {
        self.sense_starts[synset as usize]..self.sense_starts[synset as usize + 1]
    }

    /// The synset's lemmas as written.
    pub fn lemmas(&self, synset: u32) -> impl Iterator<Item = &str> {
        self.senses_in(synset).map(|sense| &self.forms[sense])
    }

    /// The senses that a word of the corpus with this tag may have, by rank, one for each synset.
    pub fn senses_of(&self, word: &str, tag: Pos) -> impl Iterator<Item = u32> + Clone + use<'_> {
        self.with_tag(self.words.id(word).map_or(&[][..], |word| &self.by_word[word]), tag)
    }

    /// The same, for one of `words`.
    pub fn senses_of_id(&self, word: u32, tag: Pos) -> impl Iterator<Item = u32> + Clone + use<'_> {
        self.with_tag(&self.by_word[word], tag)
    }

    fn with_tag<'a>(&'a self, senses: &'a [Scored], tag: Pos) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let wanted = if tag == Pos::Propn { Pos::Noun } else { tag };
        senses.iter().map(|sense| sense.id).filter(move |&sense| {
            let pos = self.pos[self.sense(sense).synset as usize];
            pos == wanted || pos == Pos::X || wanted == Pos::X
        })
    }

    pub fn synsets_of(&self, word: &str, tag: Pos) -> impl Iterator<Item = u32> + Clone + use<'_> {
        self.senses_of(word, tag).map(|sense| self.sense(sense).synset)
    }

    /// 1 if the sense's lemma has a capital exactly when a word with this tag would; less otherwise.
    pub fn case_fit(&self, sense: u32, tag: Pos) -> f32 {
        if self.fits_case(sense, tag) { 1.0 } else { OTHER_CASE }
    }

    fn fits_case(&self, sense: u32, tag: Pos) -> bool {
        tag == Pos::X || self.forms[sense].starts_with(char::is_uppercase) == (tag == Pos::Propn)
    }

    /// The word's senses that are names if it is one, and otherwise those that are not.
    pub fn senses_in_case(&self, word: &str, tag: Pos) -> impl Iterator<Item = u32> + Clone {
        self.senses_of(word, tag).filter(move |&sense| self.fits_case(sense, tag))
    }

    /// The share of their ancestors that two synsets have in common.
    pub fn shared_lineage(&self, one: u32, other: u32) -> f32 {
        let both = self.ancestors[one].len() + self.ancestors[other].len();
        (2 * self.common_ancestors(one, other).count()) as f32 / both as f32
    }

    /// The first of the word and its English singulars that `is_known` accepts.
    pub fn singular<T>(word: &str, known: impl Fn(&str) -> Option<T>) -> Option<T> {
        known(word).or_else(|| Language::english().plurals.singulars(word).find_map(|singular| known(&singular)))
    }

    /// The hops up from `synset` to `ancestor`: 0 for the synset itself.
    pub fn hops_up(&self, synset: u32, ancestor: u32) -> Option<u32> {
        hops_to(&self.ancestors[synset], ancestor)
    }

    /// The ancestors that two synsets share, each with the length of the path between the two through it.
    pub fn common_ancestors(&self, one: u32, other: u32) -> impl Iterator<Item = (u32, u32)> {
        shared(&self.ancestors[one], &self.ancestors[other])
    }

    /// A synset's direct hypernyms, those of an instance too.
    pub fn parents(&self, synset: u32) -> impl Iterator<Item = u32> + Clone {
        self.ancestors[synset][1..].iter().take_while(|above| above.score == 1.0).map(|above| above.id)
    }

    /// The edges on the shortest path through a common ancestor.
    pub fn distance(&self, one: u32, other: u32) -> Option<u32> {
        self.common_ancestors(one, other).map(|(_, length)| length).min()
    }

    pub fn pointers_from(&self, synset: u32) -> &[Pointer] {
        let start = |synset| self.pointers.partition_point(|pointer| pointer.source < synset);
        &self.pointers[start(synset)..start(synset + 1)]
    }
}

#[inline]
fn hops_to(ancestors: &[Scored], ancestor: u32) -> Option<u32> {
    ancestors.iter().find(|above| above.id == ancestor).map(|above| above.score as u32)
}

/// The ancestors that are in both rows of a closure, each with the sum of its hops.
#[inline]
pub(super) fn shared(one: &[Scored], other: &[Scored]) -> impl Iterator<Item = (u32, u32)> {
    one.iter().filter_map(move |above| Some((above.id, above.score as u32 + hops_to(other, above.id)?)))
}

/// A breadth-first walk up from each synset. It visits no synset twice, so cycles end it.
pub(super) fn closure(parents: &Graph) -> Result<Graph> {
    let mut seen_from = vec![u32::MAX; parents.len()];
    let mut rows = RowsBuilder::default();
    let mut found = Vec::new();
    for synset in parents.nodes() {
        found.clear();
        found.push(Scored::new(synset, 0.0));
        seen_from[synset as usize] = synset;
        let mut next = 0;
        while next < found.len() && found.len() < MAX_ANCESTORS {
            let Scored { id, score: hops } = found[next];
            for parent in &parents[id] {
                if std::mem::replace(&mut seen_from[parent.id as usize], synset) != synset {
                    found.push(Scored::new(parent.id, hops + 1.0));
                }
            }
            next += 1;
        }
        rows.push(found.iter().copied().take(MAX_ANCESTORS));
    }
    rows.finish()
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{resource, synset};
    use super::*;

    #[test]
    fn ancestors_come_at_their_shortest_distance() {
        let wordnet = resource("top;top;; middle;middle;top; low;low;middle top; apart;apart;;");
        let [top, middle, low, apart] = ["top", "middle", "low", "apart"].map(|id| synset(&wordnet, id));
        assert_eq!((wordnet.hops_up(low, top), wordnet.hops_up(top, low)), (Some(1), None));
        assert_eq!((wordnet.distance(low, middle), wordnet.distance(middle, low)), (Some(1), Some(1)));
        assert_eq!((wordnet.distance(low, low), wordnet.distance(low, apart)), (Some(0), None));
    }

    #[test]
    fn cycles_end() {
        let wordnet = resource("a;a;b; b;b;a; c;c;c;");
        let lengths: Vec<usize> = wordnet.synsets().map(|synset| wordnet.ancestors[synset].len()).collect();
        assert_eq!(lengths, [2, 2, 1]);
    }

    #[test]
    fn a_removed_synset_takes_its_senses_and_pointers_along() {
        let wordnet = resource("a;fish;; b;bass;a; c;bass;b;");
        let rest = wordnet.without(&[synset(&wordnet, "b")].into_iter().collect()).unwrap();
        assert_eq!(rest.synsets_of("bass", Pos::Noun).map(|synset| &rest.ids[synset]).collect::<Vec<_>>(), ["c"]);
        assert!(rest.pointers.is_empty());
    }
}
