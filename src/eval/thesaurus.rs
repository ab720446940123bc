//! How near, in WordNet, nouns are to their best neighbours.

use super::statistics::mean;
use super::{Sample, Scores, nouns};
use crate::base::{Map, Result, Set};
use crate::pipeline::Build;
use crate::table::{Batch, Table};
use crate::text::Pos;
use crate::wordnet::Wordnet;

const NEIGHBORS: usize = 10;

/// For each band, the mean path similarity of a noun and its best neighbours. One that is missing scores 0.
pub fn score(build: &Build, wordnet: &Wordnet, sample: &Sample) -> Result<Scores> {
    let entries = read_entries(&build.table("thesaurus")?, &sample.words().collect())?;
    let similarity = |word: &String| {
        let mut seen: Set<String> = ["", "s", "es"].iter().map(|ending| format!("{word}{ending}")).collect();
        let entries = entries.get(word).into_iter().flatten().filter(|entry| nouns::is_common_noun(entry.pos));
        let others = entries.flat_map(|entry| &entry.neighbors).filter(|(other, _)| seen.insert(other.clone()));
        let synsets = nouns::synsets(wordnet, word);
        let distances = others.take(NEIGHBORS).filter_map(|(other, _)| nouns::distance(wordnet, &synsets, other));
        distances.map(|edges| 1.0 / f64::from(1 + edges)).sum::<f64>() / NEIGHBORS as f64
    };
    let bands = sample.0.iter().filter(|(_, words)| !words.is_empty());
    let scores =
        bands.fold(Scores::default(), |scores, (band, words)| scores.measure(band, mean(words.iter().map(similarity))));
    Ok(scores.count("words", sample.words().count()))
}

/// A word's neighbours under one tag, best first.
pub(super) struct Entry {
    pub pos: Pos,
    pub neighbors: Vec<(String, f32)>,
}

/// The entries of the wanted words.
pub(super) fn read_entries(thesaurus: &Table, wanted: &Set<&str>) -> Result<Map<String, Vec<Entry>>> {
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
