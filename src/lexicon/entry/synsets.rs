//! A word in a build whose senses are WordNet's own, as those of `eds-membed` and `path2vec` are.

use sensemill_base::Result;
use sensemill_text::Pos;

use super::{Entry, SHOWN, SenseEntry, Synset};
use crate::build::nearest;
use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::lexicon::Lookups;
use crate::lexicon::synsets::{Method, read_node_vectors};
use crate::wordnet::{NodeVectors, Wordnet, word_of};

pub struct Synsets {
    wordnet: Wordnet,
    vectors: Option<NodeVectors>,
}

impl Synsets {
    /// None for any other build.
    pub fn read(lookups: &Lookups) -> Result<Option<Self>> {
        if Method::own_of(lookups).is_none() || !lookups.has(WORDNET_TABLES[0]) {
            return Ok(None);
        }
        let wordnet = read_wordnet(|name| lookups.table(name))?;
        let table = lookups.optional_table("sense_vectors")?.or(lookups.optional_table("node_vectors")?);
        let vectors = table.map(|table| read_node_vectors(&table, &wordnet.ids)).transpose()?;
        Ok(Some(Self { wordnet, vectors }))
    }

    pub(super) fn entry(&self, typed: &str) -> Option<Entry> {
        let wordnet = &self.wordnet;
        let word = Wordnet::singular(&word_of(typed), |word| wordnet.words.id(word))?;
        let senses = wordnet.senses_of_id(word, Pos::X).map(|sense| self.sense(wordnet.sense(sense).synset)).collect();
        Some(Entry { word: wordnet.words[word].to_owned(), uses: Vec::new(), senses })
    }

    fn sense(&self, synset: u32) -> SenseEntry {
        let wordnet = &self.wordnet;
        let near = self.vectors.iter().flat_map(|vectors| {
            nearest(wordnet.len(), SHOWN, |other| vectors.cosine(synset, other).filter(|_| other != synset))
        });
        SenseEntry {
            sense: wordnet.name(synset),
            pos: wordnet.pos[synset as usize].name().into(),
            members: wordnet.lemmas(synset).map(String::from).collect(),
            hypernyms: wordnet.parents(synset).flat_map(|parent| wordnet.lemmas(parent)).map(String::from).collect(),
            nearest: near.map(|other| wordnet.name(other)).collect(),
            link: Some(Synset::of_wordnet(wordnet, synset)),
            ..SenseEntry::default()
        }
    }
}
