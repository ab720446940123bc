//! A word in a build whose senses are WordNet's own, as those of `eds-membed` and `path2vec` are.

use std::sync::Arc;

use sensemill_base::Result;
use sensemill_text::{Pos, normal};

use super::spelling::Word;
use super::word::{Entry, SHOWN, SenseEntry};
use crate::build::senses::Sense;
use crate::build::synsets::read_node_vectors;
use crate::build::{Tables, nearest};
use crate::lexicon::wsd::Method;
use crate::wordnet::{NodeVectors, Wordnet, word_of};

pub struct Synsets {
    wordnet: Arc<Wordnet>,
    vectors: Option<NodeVectors>,
}

impl Synsets {
    /// None for any other build.
    pub fn read(tables: &Tables) -> Result<Option<Self>> {
        if Method::for_synsets(tables).is_none() || !tables.has_wordnet() {
            return Ok(None);
        }
        let wordnet = tables.wordnet()?;
        let table = tables.optional_table("sense_vectors")?.or(tables.optional_table("node_vectors")?);
        let vectors = table.map(|table| read_node_vectors(&table, &wordnet.ids)).transpose()?;
        Ok(Some(Self { wordnet, vectors }))
    }

    pub fn entry(&self, word: Word) -> Option<Entry> {
        let (wordnet, typed) = (&self.wordnet, normal(word.text).split_whitespace().collect::<Vec<_>>().join(" "));
        let id = Wordnet::singular(&word_of(&typed), |word| wordnet.words.id(word))?;
        let senses = wordnet.senses_of_id(id, word.pos.unwrap_or(Pos::X));
        let senses = senses.map(|sense| self.sense(id, wordnet.sense(sense).synset)).collect();
        Some(Entry {
            word: wordnet.words[id].to_owned(),
            uses: Vec::new(),
            senses,
            hypernyms: Vec::new(),
            synonyms: Vec::new(),
            others: Vec::new(),
        })
    }

    fn sense(&self, word: u32, synset: u32) -> SenseEntry {
        let wordnet = &self.wordnet;
        let near = self.vectors.iter().flat_map(|vectors| {
            nearest(wordnet.len(), SHOWN, |other| vectors.cosine(synset, other).filter(|_| other != synset))
        });
        SenseEntry::new(Sense::of_synset(wordnet, word, synset), near.map(|other| wordnet.name(other)).collect())
    }
}
