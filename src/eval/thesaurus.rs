//! How near, in WordNet, nouns are to their best neighbours.

use sensemill_base::{Result, Set};
use sensemill_text::Language;

use super::statistics::mean;
use super::{Sample, Scores, nouns};
use crate::build::Build;
use crate::build::neighbors::read_lists;
use crate::wordnet::Wordnet;

const NEIGHBORS: usize = 10;

/// For each band, the mean path similarity of a noun and its best neighbours. One that is missing scores 0.
pub fn score(build: &Build, wordnet: &Wordnet, sample: &Sample) -> Result<Scores> {
    let entries = read_lists(&build.table("thesaurus")?, &sample.words().collect())?;
    let similarity = |word: &String| {
        let mut seen: Set<String> = Language::english().plurals.of(word).chain([word.clone()]).collect();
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
