use sensemill_base::{Interner, Result, Scored, Set, Strings};
use sensemill_text::Pos;

use super::graph::closure;
use super::{Pointer, Sense, Wordnet, word_of};
use crate::graph::Graph;

pub const HYPERNYM: &str = "hypernym";
const INSTANCE_HYPERNYM: &str = "instance_hypernym";

/// What a resource says of a word in a synset. Only `form` is needed.
#[derive(Clone, Copy, Default)]
pub struct SenseEntry<'a> {
    pub form: &'a str,
    pub key: &'a str,
    pub rank: u32,
    pub count: u32,
}

/// What pointed to a synset that the resource never defines.
#[derive(Debug, Default, PartialEq)]
pub struct LeftOut {
    pub senses: usize,
    pub relations: usize,
    /// The id of one such synset.
    pub example: Option<String>,
}

/// A resource while it is being read. A synset may be mentioned before it is defined.
#[derive(Default)]
pub struct Draft {
    ids: Interner,
    /// For each id, once defined, its part of speech and its place in `glosses`.
    definitions: Vec<Option<(Pos, u32)>>,
    glosses: Strings,
    words: Interner,
    senses: Vec<Sense>,
    forms: Strings,
    keys: Strings,
    relations: Interner,
    pointers: Vec<Pointer>,
}

impl Draft {
    pub fn mention(&mut self, id: &str) -> u32 {
        let synset = self.ids.intern(id);
        self.definitions.resize(self.ids.len(), None);
        synset
    }

    /// The synset of this id, if it has been defined.
    pub fn defined(&self, id: &str) -> Option<u32> {
        self.ids.id(id).filter(|&synset| self.is_defined(synset))
    }

    pub fn is_defined(&self, synset: u32) -> bool {
        self.definitions[synset as usize].is_some()
    }

    pub fn define(&mut self, synset: u32, pos: Pos, gloss: &str) -> Result<(), String> {
        if self.is_defined(synset) {
            return Err(format!("the synset `{}` is defined twice", &self.ids[synset]));
        }
        self.definitions[synset as usize] = Some((pos, self.glosses.push(gloss)));
        Ok(())
    }

    pub fn add_sense(&mut self, synset: u32, SenseEntry { form, key, rank, count }: SenseEntry) {
        self.senses.push(Sense { synset, word: self.words.intern(&word_of(form)), rank, count });
        self.forms.push(form);
        self.keys.push(key);
    }

    /// Relations have their WN-LMF names. A hyponym is kept as the hypernym that it implies.
    pub fn relate(&mut self, source: u32, relation: &str, target: u32) {
        let (source, relation, target) = match relation {
            "hyponym" => (target, HYPERNYM, source),
            "instance_hyponym" => (target, INSTANCE_HYPERNYM, source),
            _ => (source, relation, target),
        };
        self.pointers.push(Pointer { source, relation: self.relations.intern(relation), target });
    }

    pub fn finish(self) -> Result<(Wordnet, LeftOut)> {
        let (mut ids, mut pos, mut glosses) = (Interner::default(), Vec::new(), Strings::default());
        let (mut new_ids, mut left_out) = (vec![None; self.ids.len()], LeftOut::default());
        for old in self.ids.sorted_ids() {
            if let Some((tag, gloss)) = self.definitions[old as usize] {
                new_ids[old as usize] = Some(ids.intern(&self.ids[old]));
                pos.push(tag);
                glosses.push(&self.glosses[gloss]);
            } else {
                left_out.example.get_or_insert_with(|| self.ids[old].to_owned());
            }
        }

        let renumber = |(sense, old): (&Sense, u32)| Some((new_ids[sense.synset as usize]?, old));
        let mut order: Vec<(u32, u32)> = self.senses.iter().zip(0..).filter_map(renumber).collect();
        left_out.senses = self.senses.len() - order.len();
        order.sort_unstable();
        let senses: Vec<Sense> =
            order.iter().map(|&(synset, old)| Sense { synset, ..self.senses[old as usize] }).collect();
        let start = |synset| senses.partition_point(|sense| sense.synset < synset) as u32;

        let (relations, new_relations) = self.relations.sorted();
        let renumber = |pointer: &Pointer| {
            let (source, target) = (new_ids[pointer.source as usize]?, new_ids[pointer.target as usize]?);
            Some(Pointer { source, relation: new_relations[pointer.relation as usize], target })
        };
        let mut pointers: Vec<Pointer> = self.pointers.iter().filter_map(renumber).collect();
        left_out.relations = self.pointers.len() - pointers.len();
        pointers.sort_unstable();
        pointers.dedup();

        let upward = [HYPERNYM, INSTANCE_HYPERNYM].map(|name| relations.id(name));
        let parents = pointers.iter().filter(|pointer| upward.contains(&Some(pointer.relation)));
        let parents = Graph::from_edges(ids.len(), parents.map(|up| (up.source, Scored::new(up.target, 1.0))))?;
        let wordnet = Wordnet {
            forms: order.iter().map(|&(_, old)| &self.forms[old]).collect(),
            keys: order.iter().map(|&(_, old)| &self.keys[old]).collect(),
            sense_starts: (0..=ids.len() as u32).map(start).collect(),
            by_word: senses_by_word(&senses, self.words.len())?,
            ancestors: closure(&parents)?,
            neighbors: undirected(&pointers, ids.len())?,
            words: self.words,
            ids,
            pos,
            glosses,
            senses,
            relations,
            pointers,
        };
        Ok((wordnet, left_out))
    }
}

/// A word that a synset writes in two ways, as `Earth` and `earth`, has one sense there.
fn senses_by_word(senses: &[Sense], words: usize) -> Result<Graph> {
    let mut keyed: Vec<_> = senses.iter().zip(0..).map(|(sense, id)| (sense.word, sense.synset, id)).collect();
    keyed.sort_unstable();
    keyed.dedup_by_key(|&mut (word, synset, _)| (word, synset));
    for senses_of_word in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
        senses_of_word.sort_by_key(|&(.., id)| senses[id as usize].rank);
    }
    Graph::from_edges(words, keyed.iter().map(|&(word, _, id)| (word, Scored::new(id, 1.0))))
}

fn undirected(pointers: &[Pointer], synsets: usize) -> Result<Graph> {
    let ends = |pointer: &Pointer| (pointer.source.min(pointer.target), pointer.source.max(pointer.target));
    let mut pairs: Vec<(u32, u32)> = pointers.iter().map(ends).filter(|(low, high)| low != high).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let both_ways = |&(low, high): &(u32, u32)| [(low, Scored::new(high, 1.0)), (high, Scored::new(low, 1.0))];
    Graph::from_edges(synsets, pairs.iter().flat_map(both_ways))
}

impl Wordnet {
    /// The resource as if these synsets had never been in it.
    pub fn without(&self, removed: &Set<u32>) -> Result<Self> {
        let mut draft = Draft::default();
        for synset in self.synsets() {
            draft.mention(&self.ids[synset]);
        }
        for synset in self.synsets().filter(|synset| !removed.contains(synset)) {
            draft.define(synset, self.pos[synset as usize], &self.glosses[synset]).expect("ids are distinct");
        }
        for (&Sense { synset, rank, count, .. }, sense) in self.senses.iter().zip(0..) {
            draft.add_sense(synset, SenseEntry { form: &self.forms[sense], key: &self.keys[sense], rank, count });
        }
        for pointer in &self.pointers {
            draft.relate(pointer.source, &self.relations[pointer.relation], pointer.target);
        }
        Ok(draft.finish()?.0)
    }
}
