//! The hpc-score of semantic classes: their hypernyms, the paths between their members, and WordNet's coverage.
//!
//! A class scores coverage × (h + 1) / (p + 1), or 0 if no two members are joined. p is the mean, over pairs of
//! members, of the shortest path between two different synsets of theirs.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sensemill_base::{Result, keep_best};
use sensemill_table::Table;
use sensemill_text::Pos;

use super::statistics::{lot, mean, ratio, share};
use super::{Scores, nouns};
use crate::build::Build;
use crate::wordnet::Wordnet;

/// Pairs are quadratic, so those of a larger class come from this many members, drawn by lot.
const PAIRED_MEMBERS: usize = 100;

/// The three parts of one class's score.
#[derive(Debug, PartialEq)]
struct Parts {
    /// The share of the labels that are a lowest common hypernym of two members.
    hypernyms: f64,
    /// The mean distance of two members, if any two are joined.
    path: Option<f64>,
    coverage: f64,
}

pub fn score(build: &Build, wordnet: &Wordnet) -> Result<Scores> {
    let members = read_by_class(&build.table("classes")?, "word")?;
    let labels = read_by_class(&build.table("class_labels")?, "hypernym")?;
    let parts =
        |(class, words): (&i32, &Vec<String>)| parts(wordnet, words, labels.get(class).map_or(&[], Vec::as_slice));
    let classes: Vec<Parts> = members.par_iter().map(parts).collect();
    let hpc = |class: &Parts| class.path.map_or(0.0, |path| class.coverage * (class.hypernyms + 1.0) / (path + 1.0));
    let sizes = members.values().map(Vec::len);
    Ok(Scores::default()
        .measure("hpc_score", mean(classes.iter().map(hpc)))
        .measure("h_score", mean(classes.iter().map(|class| class.hypernyms)))
        .measure("path", mean(classes.iter().filter_map(|class| class.path)))
        .measure("coverage", mean(classes.iter().map(|class| class.coverage)))
        .measure("largest", ratio(sizes.clone().max().unwrap_or(0), sizes.sum()))
        .count("classes", classes.len()))
}

fn read_by_class(table: &Table, column: &str) -> Result<BTreeMap<i32, Vec<String>>> {
    let mut classes: BTreeMap<i32, Vec<String>> = BTreeMap::new();
    for batch in table.batches(&["class", column]) {
        let batch = batch?;
        for (&class, word) in batch.int32("class").iter().zip(batch.text(column).iter()) {
            classes.entry(class).or_default().push(word.to_owned());
        }
    }
    Ok(classes)
}

fn parts(wordnet: &Wordnet, words: &[String], labels: &[String]) -> Parts {
    let mut words: Vec<&String> = words.iter().collect();
    words.sort_unstable();
    words.dedup();
    let all = words.len();
    words.retain(|word| wordnet.words.id(word).is_some());
    let coverage = ratio(words.len(), all);
    keep_best(&mut words, PAIRED_MEMBERS, |a, b| lot(a).cmp(&lot(b)));

    let members: Vec<Vec<u32>> = words.iter().map(|word| wordnet.synsets_of(word, Pos::X).collect()).collect();
    let labels: Vec<Vec<u32>> = labels.iter().map(|label| nouns::synsets(wordnet, label)).collect();
    let (mut paths, mut found, mut common) = (Vec::new(), vec![false; labels.len()], Vec::new());
    for (at, first) in members.iter().enumerate() {
        for second in &members[..at] {
            let mut shortest = u32::MAX;
            for (&one, &other) in first.iter().flat_map(|one| second.iter().map(move |other| (one, other))) {
                common.clear();
                common.extend(wordnet.common_ancestors(one, other));
                let lengths = common.iter().map(|&(_, length)| length).filter(|_| one != other);
                shortest = lengths.fold(shortest, u32::min);
                let is_above = |high: u32, low: u32| low != high && wordnet.hops_up(low, high).is_some();
                let is_lowest = |synset: u32| !common.iter().any(|&(low, _)| is_above(synset, low));
                for (label, found) in labels.iter().zip(&mut found).filter(|(_, found)| !**found) {
                    *found = common.iter().any(|(synset, _)| label.contains(synset) && is_lowest(*synset));
                }
            }
            paths.extend((shortest != u32::MAX).then_some(f64::from(shortest)));
        }
    }
    Parts { hypernyms: share(found), path: (!paths.is_empty()).then(|| mean(paths)), coverage }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wordnet::fixtures::animals_and_music;

    #[test]
    fn a_label_counts_only_where_it_is_the_lowest_common_hypernym() {
        let strings = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        let parts = |words| parts(&animals_and_music(), &strings(words), &strings("fish animal"));
        assert_eq!(parts("trout pike"), Parts { hypernyms: 0.5, path: Some(2.0), coverage: 1.0 });
        assert_eq!(parts("trout pike cobra zander"), Parts { hypernyms: 1.0, path: Some(10.0 / 3.0), coverage: 0.75 });
        assert_eq!(parts("trout piano").path, None);
    }
}
