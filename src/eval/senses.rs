//! Whether the senses of nouns hold together and are rightly labelled.

use std::collections::BTreeMap;

use sensemill_base::{Result, Set};
use sensemill_table::Table;

use super::statistics::{ratio, share};
use super::{Sample, Scores, nouns};
use crate::build::Build;
use crate::senses::SenseName;
use crate::wordnet::Wordnet;

/// A sense is coherent if `NEAR_MEMBERS` of its `MEMBERS` best lie within `NEAR_EDGES` of one synset of its word.
const MEMBERS: usize = 10;
const NEAR_MEMBERS: usize = 3;
const NEAR_EDGES: u32 = 3;
const LABELS: usize = 3;

pub fn score(build: &Build, wordnet: &Wordnet, sample: &Sample) -> Result<Scores> {
    let words: Set<&str> = sample.words().collect();
    let senses = read_best(&build.table("senses")?, "member", MEMBERS, &words)?;
    let is_coherent = |((word, _), members): (&(&str, String), &Vec<String>)| {
        nouns::synsets(wordnet, word).into_iter().any(|synset| {
            let distances = members.iter().filter_map(|member| nouns::distance(wordnet, &[synset], member));
            distances.filter(|&edges| edges <= NEAR_EDGES).count() >= NEAR_MEMBERS
        })
    };
    let covered: Set<&str> = senses.keys().map(|&(word, _)| word).collect();
    let mut scores = Scores::default()
        .measure("covered", ratio(covered.len(), words.len()))
        .measure("per_word", ratio(senses.len(), words.len()))
        .measure("coherent", share(senses.iter().map(is_coherent)));
    if let Some(labels) = build.optional_table("sense_hypernyms")? {
        let labels = read_best(&labels, "hypernym", LABELS, &words)?;
        let is_labelled = |sense: &(&str, String)| {
            labels.get(sense).is_some_and(|labels| labels.iter().any(|label| nouns::is_a(wordnet, sense.0, label)))
        };
        scores = scores.measure("labelled", share(senses.keys().map(is_labelled)));
    }
    Ok(scores.count("words", words.len()))
}

/// The first values of a column for each noun sense of `words`, by the word and the sense.
fn read_best<'a>(
    table: &Table,
    column: &str,
    most: usize,
    words: &Set<&'a str>,
) -> Result<BTreeMap<(&'a str, String), Vec<String>>> {
    let wanted = |sense: &str| {
        SenseName::parse(sense)
            .filter(|name| nouns::is_common_noun(name.pos))
            .and_then(|name| words.get(name.word).copied())
    };
    let mut best: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for batch in table.batches(&["sense", column]) {
        let batch = batch?;
        let (senses, values) = (batch.text("sense"), batch.text(column));
        for (row, word) in senses.map(wanted).into_iter().enumerate() {
            let Some(word) = word else { continue };
            let kept = best.entry((word, senses.get(row).to_owned())).or_default();
            if kept.len() < most {
                kept.push(values.get(row).to_owned());
            }
        }
    }
    Ok(best)
}
