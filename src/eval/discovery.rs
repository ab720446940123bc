//! Ranked lists of hypernyms, against each word's true ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sensemill_base::{Error, Result};

use super::Scores;
use super::statistics::{mean, ratio};
use crate::build::Build;
use crate::build::projection::{HypernymModel, read_training_pairs};
use crate::formats::taxonomies::{read_discovery, read_hypernym_pairs, terms_beside};

/// As in SemEval-2018 task 9.
const RANKED: usize = 15;

/// Each word's hypernyms.
type Lists = BTreeMap<String, Vec<String>>;

fn grouped(pairs: Vec<[String; 2]>) -> Lists {
    let mut lists = Lists::new();
    for [word, hypernym] in pairs {
        let list = lists.entry(word).or_default();
        list.extend((!list.contains(&hypernym)).then_some(hypernym));
    }
    lists
}

/// A file, with its terms if it is SemEval's, or every file under a folder.
fn read_gold(path: &Path) -> Result<Lists> {
    let files = walkdir::WalkDir::new(path).sort_by_file_name().follow_links(true).into_iter();
    let files =
        files.map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(|cause| Error::bad_file(path, cause)));
    let mut paths: Vec<_> = files.collect::<Result<_>>()?;
    paths.retain(|path| !path.is_dir());
    paths.extend(terms_beside(path));
    Ok(grouped(read_hypernym_pairs(&paths)?.hypernyms))
}

/// Scores the build's projection, beside the most frequent hypernyms of its training pairs. If those were the user's,
/// their hyponyms are left out of the gold.
pub fn score(build: &Build, path: &Path) -> Result<Scores> {
    let (mut gold, trained) = (read_gold(path)?, grouped(read_training_pairs(&build.table("pairs")?, "hypernym")?));
    let all_words = gold.len();
    gold.retain(|word, _| !build.manifest().inputs.contains_key("pairs") || !trained.contains_key(word));
    if gold.is_empty() {
        let how = "split the pairs by hyponym, or train with --set pairs.held_out=0.2";
        return Err(Error::bad_file(path, format!("the projection was trained on every hyponym of this file; {how}")));
    }
    let words: Vec<&str> = gold.keys().map(String::as_str).collect();
    let predictions = HypernymModel::read(|name| build.table(name))?.predict(&words, RANKED)?;
    let answered = words.iter().zip(predictions).filter_map(|(&word, best)| Some((word.to_owned(), best?)));
    let found: Lists = answered.map(|(word, best)| (word, best.into_iter().map(|it| it.hypernym).collect())).collect();
    let mut scores = measures(&gold, |word| found.get(word).map_or(&[], Vec::as_slice))
        .measure("coverage", ratio(found.len(), gold.len()))
        .count("words", gold.len())
        .count("trained_words", all_words - gold.len());
    let commonest = most_frequent(&trained);
    scores.add_all("baseline", measures(&gold, |_| &commonest));
    Ok(scores)
}

/// Scores a file with a line of hypernyms, best first, for each term of SemEval's.
pub fn score_answers(answers: &Path, terms: &Path, gold: &Path) -> Result<Scores> {
    let found = grouped(read_discovery(terms, answers)?);
    Ok(measures(&read_gold(gold)?, |word| found.get(word).map_or(&[], Vec::as_slice)))
}

fn most_frequent(lists: &Lists) -> Vec<String> {
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    lists.values().flatten().for_each(|hypernym| *counts.entry(hypernym).or_default() += 1);
    let ranked: BTreeSet<_> =
        counts.into_iter().map(|(hypernym, count)| (std::cmp::Reverse(count), hypernym)).collect();
    ranked.into_iter().take(RANKED).map(|(_, hypernym)| hypernym.clone()).collect()
}

/// Hits are shares of the pairs, and MAP and MRR are means over the words.
fn measures<'a>(gold: &Lists, found: impl Fn(&str) -> &'a [String]) -> Scores {
    let ranks = |(word, hypernyms): (&String, &Vec<String>)| {
        let ranked = found(word).iter().take(RANKED).zip(1..);
        (ranked.filter(|(found, _)| hypernyms.contains(found)).map(|(_, rank)| rank).collect(), hypernyms.len())
    };
    let ranks: Vec<(Vec<usize>, usize)> = gold.iter().map(ranks).collect();
    let within = |ranks: &[usize], limit: usize| ranks.partition_point(|&rank| rank <= limit);
    let pairs: usize = ranks.iter().map(|it| it.1).sum();
    let hit = |limit| ratio(ranks.iter().map(|it| within(&it.0, limit)).sum(), pairs);
    // The task's scorer averages over all fifteen ranks, and divides by no more than there is to find.
    let precision =
        |(ranks, wanted): &(Vec<usize>, usize)| mean((1..=RANKED).map(|k| ratio(within(ranks, k), k.min(*wanted))));
    Scores::default()
        .measure("hit_at_1", hit(1))
        .measure("hit_at_10", hit(10))
        .measure("auc", (1..10).map(|limit| (hit(limit) + hit(limit + 1)) / 2.0).sum())
        .measure("map", mean(ranks.iter().map(precision)))
        .measure("mrr", mean(ranks.iter().map(|it| it.0.first().map_or(0.0, |&rank| ratio(1, rank)))))
        .count("pairs", pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let gold = grouped(
            [["cat", "pet"], ["cat", "animal"], ["oak", "tree"], ["oak", "plant"]]
                .map(|it| it.map(String::from))
                .to_vec(),
        );
        let found = ["pet", "dog", "animal"].map(String::from);
        let scores = BTreeMap::from(measures(&gold, |_| &found));
        assert_eq!([scores["hit_at_1"], scores["hit_at_10"], scores["mrr"]], [0.25, 0.5, 0.5]);
        assert_eq!([scores["auc"], scores["map"]], [0.25 + 0.375 + 7.0 * 0.5, 14.5 / 15.0 / 2.0]);
    }
}
