//! How similar two words are by a thesaurus: the cosine of their lists, as most pairs are not neighbours themselves.

use sensemill_base::{Map, Result, Set};
use sensemill_table::{Batch, Table};
use sensemill_text::Pos;

use super::{Mention, Ranking};

pub struct Lists {
    thesaurus: Table,
    entries: Map<String, Vec<Entry>>,
}

impl Lists {
    /// For comparing these words.
    pub fn open(thesaurus: Table, words: &Set<&str>) -> Result<Self> {
        Ok(Self { entries: read_entries(&thesaurus, words)?, thesaurus })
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
    fn entries_of(&self, Mention { word, pos, .. }: Mention) -> impl Iterator<Item = &Entry> + use<'_> {
        let fits = move |entry: &Entry| pos.is_none_or(|tag| entry.pos == tag || entry.pos == Pos::X);
        let all = self.entries.get(word).map_or(&[][..], Vec::as_slice);
        let any_fits = all.iter().any(fits);
        all.iter().filter(move |entry| !any_fits || fits(entry))
    }
}

/// A word's neighbours under one tag, best first.
pub struct Entry {
    pub pos: Pos,
    pub neighbors: Vec<(String, f32)>,
}

/// The entries of the wanted words.
pub fn read_entries(thesaurus: &Table, wanted: &Set<&str>) -> Result<Map<String, Vec<Entry>>> {
    let rows = thesaurus.scan(&["word", "pos", "neighbor", "score"], |batch: Batch| {
        let (words, tags, neighbors) = (batch.text("word"), batch.text("pos"), batch.text("neighbor"));
        let rows = words.map(|word| wanted.get(word).copied()).into_iter().zip(batch.float32("score")).enumerate();
        let row = |(row, (word, &score)): (usize, (Option<_>, _))| {
            Some((word?, Pos::from_name_or_x(tags.get(row)), (neighbors.get(row).to_owned(), score)))
        };
        Ok(rows.filter_map(row).collect::<Vec<(&str, _, _)>>())
    })?;
    let mut entries: Map<String, Vec<Entry>> = Map::default();
    for (word, pos, neighbor) in rows.into_iter().flatten() {
        let entries = entries.entry(word.to_owned()).or_default();
        match entries.last_mut() {
            Some(entry) if entry.pos == pos => entry.neighbors.push(neighbor),
            _ => entries.push(Entry { pos, neighbors: vec![neighbor] }),
        }
    }
    Ok(entries)
}

/// The neighbours in byte order, with the word itself as good as its best.
fn vector<'a>(word: &'a str, entry: &'a Entry) -> Vec<(&'a str, f64)> {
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
