//! How similar two words are by a thesaurus: the cosine of their lists, as most pairs are not neighbours themselves.

use sensemill_base::{Map, Result, Set};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::mention::{Mention, Ranking};
use crate::build::neighbors::{NeighborList, read_lists};

pub struct Lists {
    thesaurus: Table,
    entries: Map<String, Vec<NeighborList>>,
}

impl Lists {
    /// For comparing these words.
    pub fn open(thesaurus: Table, words: &Set<&str>) -> Result<Self> {
        Ok(Self { entries: read_lists(&thesaurus, words)?, thesaurus })
    }

    pub fn between(&self, mentions: [Mention; 2]) -> Option<f64> {
        let [first, second] = mentions
            .map(|mention| self.entries_of(mention).map(|entry| vector(mention.word, entry)).collect::<Vec<_>>());
        first.iter().flat_map(|one| second.iter().map(move |other| cosine(one, other))).max_by(f64::total_cmp)
    }

    pub fn against_neighbors(&self, mention: Mention) -> Result<Ranking<'_>> {
        let mut words: Vec<&str> =
            self.entries_of(mention).flat_map(|entry| &entry.neighbors).map(|it| &*it.0).collect();
        words.retain(|&word| word != mention.word);
        words.sort_unstable();
        words.dedup();
        let lists = Self::open(self.thesaurus.clone(), &words.iter().copied().chain([mention.word]).collect())?;
        let score = |&word: &&str| lists.between([mention, Mention { word, ..mention }]).unwrap_or(f64::NAN);
        let scores = words.iter().map(score).collect();
        Ok(Ranking { scores, name: Box::new(move |place| words[place as usize].to_owned()) })
    }

    /// Those of the word's tag, or all if it has none of that.
    fn entries_of(&self, Mention { word, pos, .. }: Mention) -> impl Iterator<Item = &NeighborList> + use<'_> {
        let fits = move |entry: &NeighborList| pos.is_none_or(|tag| entry.pos == tag || entry.pos == Pos::X);
        let all = self.entries.get(word).map_or(&[][..], Vec::as_slice);
        let any_fits = all.iter().any(fits);
        all.iter().filter(move |entry| !any_fits || fits(entry))
    }
}

/// The neighbours in byte order, with the word itself as good as its best.
fn vector<'a>(word: &'a str, entry: &'a NeighborList) -> Vec<(&'a str, f64)> {
    let neighbors = entry.neighbors.iter().map(|(neighbor, score)| (neighbor.as_str(), f64::from(*score)));
    let mut vector: Vec<_> = [(word, f64::from(entry.neighbors[0].1))].into_iter().chain(neighbors).collect();
    vector.sort_by_key(|&(word, _)| word);
    vector.dedup_by_key(|&mut (word, _)| word);
    vector
}

fn cosine(one: &[(&str, f64)], other: &[(&str, f64)]) -> f64 {
    let dot = |one: &[(&str, f64)], other: &[(&str, f64)]| {
        let weight = |word| other.binary_search_by_key(&word, |&(word, _)| word).map_or(0.0, |at| other[at].1);
        one.iter().map(|&(word, score)| score * weight(word)).sum::<f64>()
    };
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(f64::MIN_POSITIVE)
}
