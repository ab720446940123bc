//! Each synset's bag of words: its lemmas and the content words of its definition.

use sensemill_base::{Interner, Result, Scored};

use super::Wordnet;
use crate::graph::{Graph, RowsBuilder};

/// A word in more than this share of the bags is a function word, in whatever language.
const COMMON_SHARE: f32 = 0.02;
/// Below this many bags the share says nothing.
const COMMON_BAGS: f32 = 50.0;

pub(super) struct Bags {
    /// The resource's words under their own ids, then those found only in glosses.
    pub words: Interner,
    /// For each synset, its distinct words.
    pub of_synset: Graph,
}

impl Bags {
    pub fn new(wordnet: &Wordnet) -> Result<Self> {
        let mut words = wordnet.words.clone();
        // Each distinct token is reduced to its word once.
        let (mut tokens, mut word_of_token) = (Interner::default(), Vec::new());
        let (mut rows, mut bag) = (RowsBuilder::default(), Vec::new());
        for synset in wordnet.synsets() {
            bag.clear();
            bag.extend(wordnet.senses_in(synset).map(|sense| wordnet.sense(sense).word));
            let text = definition(&wordnet.glosses[synset]);
            for token in text.split(|letter: char| !letter.is_alphanumeric()).filter(|token| token.len() > 1) {
                let id = tokens.intern(token) as usize;
                if id == word_of_token.len() {
                    let token = token.to_lowercase();
                    let known = Wordnet::singular(&token, |word| wordnet.words.id(word));
                    word_of_token.push(known.unwrap_or_else(|| words.intern(&token)));
                }
                bag.push(word_of_token[id]);
            }
            bag.sort_unstable();
            bag.dedup();
            rows.push(bag.iter().map(|&word| Scored::new(word, 1.0)));
        }
        let all = rows.finish()?;
        let (spread, most) = (spread(&all, words.len()), COMMON_BAGS.max(COMMON_SHARE * all.len() as f32));
        let mut rows = RowsBuilder::default();
        for synset in all.nodes() {
            rows.push(all[synset].iter().copied().filter(|word| spread[word.id as usize] as f32 <= most));
        }
        Ok(Self { words, of_synset: rows.finish()? })
    }
}

/// A gloss without the quoted examples that follow it.
pub(super) fn definition(gloss: &str) -> &str {
    gloss.split_once("; \"").map_or(gloss, |(definition, _)| definition)
}

/// For each of `columns`, the rows that hold it.
pub(super) fn spread(rows: &Graph, columns: usize) -> Vec<u32> {
    let mut counts = vec![0; columns];
    rows.edges().for_each(|(_, column)| counts[column.id as usize] += 1);
    counts
}
