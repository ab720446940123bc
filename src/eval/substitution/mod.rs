//! Lexical substitution: GAP over the given candidates, precision and recall over the whole vocabulary, and how
//! WordNet relates the substitutes to their targets.

mod induction;

use std::collections::BTreeMap;
use std::path::Path;

use sensemill_base::{Error, Result};

pub use self::induction::induce;
use super::Scores;
use super::statistics::mean;
use crate::formats::substitutes::answers;
use crate::formats::substitutes::gold::Item;
use crate::lexicon::substitution::{SubstituteProgress, Substituter};
use crate::substitute::{Ranking, Relation};
use crate::wordnet::Wordnet;

/// The substitutes that recall and the relations are measured on.
const TOP: usize = 10;

pub fn predict(
    substituter: &Substituter,
    items: &[Item],
    progress: &dyn SubstituteProgress,
) -> Result<Vec<Vec<String>>> {
    let occurrences: Vec<_> = items.iter().map(|item| item.occurrence.clone()).collect();
    Ok(substituter.rank(&occurrences, TOP, progress)?.into_iter().map(answer).collect())
}

/// An item that the file lacks has no substitutes.
pub fn read_answers(file: &Path, items: &[Item]) -> Result<Vec<Vec<String>>> {
    let mut all = answers::read(file)?;
    let of_item = |item: &Item| all.remove(&answers::key(&item.target, &item.occurrence.id)).unwrap_or_default();
    let answers: Vec<Vec<String>> = items.iter().map(of_item).collect();
    if answers.iter().all(Vec::is_empty) {
        return Err(Error::bad_file(file, "it answers no item of the gold set"));
    }
    Ok(answers)
}

/// One list that serves every measure: the best of the vocabulary, then the other candidates in their order.
fn answer(Ranking { vocabulary, candidates }: Ranking) -> Vec<String> {
    let mut words: Vec<String> = vocabulary.into_iter().map(|substitute| substitute.word).collect();
    let others: Vec<String> = candidates.into_iter().map(|it| it.word).filter(|word| !words.contains(word)).collect();
    words.extend(others);
    words
}

/// `answers` has each item's substitutes, best first.
pub fn score(items: &[Item], answers: &[Vec<String>], wordnet: Option<&Wordnet>) -> Scores {
    let pairs = || items.iter().zip(answers);
    let gaps: Vec<f64> = pairs().filter_map(|(item, answer)| gap(item, answer)).collect();
    let mut scores = Scores::default()
        .measure("gap", mean(gaps.iter().copied()))
        .measure("p_at_1", mean(pairs().map(|(item, answer)| hits(item, answer, 1))))
        .measure("p_at_3", mean(pairs().map(|(item, answer)| hits(item, answer, 3) / 3.0)))
        .measure("recall_at_10", mean(pairs().map(|(item, answer)| hits(item, answer, TOP) / item.gold.len() as f64)))
        .count("items", items.len())
        .count("gap_items", gaps.len());
    if let Some(wordnet) = wordnet {
        let predicted = pairs().flat_map(|(item, answer)| answer.iter().take(TOP).map(move |word| (item, word)));
        let gold = items.iter().flat_map(|item| item.gold.iter().map(move |(word, _)| (item, word)));
        scores.add_all("relations", relation_shares(predicted, wordnet));
        scores.add_all("gold_relations", relation_shares(gold, wordnet));
    }
    scores
}

/// The gold substitutes among the first `count`.
fn hits(item: &Item, answer: &[String], count: usize) -> f64 {
    item.gold.iter().filter(|(word, _)| answer[..count.min(answer.len())].contains(word)).count() as f64
}

/// Generalised average precision. As in published figures only words of letters count, and some items have none.
fn gap(item: &Item, answer: &[String]) -> Option<f64> {
    let counts = |word: &String| word.chars().all(char::is_alphabetic);
    let mut ideal: Vec<u32> = item.gold.iter().filter(|(word, _)| counts(word)).map(|gold| gold.1).collect();
    ideal.sort_unstable_by(|a, b| b.cmp(a));
    let is_ranked = |&(at, word): &(usize, &String)| {
        counts(word) && item.occurrence.candidates.contains(word) && !answer[..at].contains(word)
    };
    let votes = |(_, word): (usize, &String)| item.gold.iter().find(|gold| gold.0 == *word).map_or(0, |gold| gold.1);
    let found: Vec<u32> = answer.iter().enumerate().filter(is_ranked).map(votes).collect();
    Some(precision_sum(&ideal)).filter(|&best| best > 0.0).map(|best| precision_sum(&found) / best)
}

fn precision_sum(votes: &[u32]) -> f64 {
    let (mut so_far, mut sum) = (0.0, 0.0);
    for (&votes, rank) in votes.iter().zip(1..).filter(|&(&votes, _)| votes > 0) {
        so_far += f64::from(votes);
        sum += so_far / f64::from(rank);
    }
    sum
}

/// Each relation's share of the substitutes: of all targets, then of each part of speech, as in `NOUN.synonym`.
fn relation_shares<'a>(substitutes: impl Iterator<Item = (&'a Item, &'a String)>, wordnet: &Wordnet) -> Scores {
    let mut counts = BTreeMap::<String, BTreeMap<Relation, u32>>::new();
    for (Item { occurrence: target, .. }, word) in substitutes {
        let relation = Relation::of(wordnet, &target.lemma, target.pos, word);
        for group in [String::new(), format!("{}.", target.pos)] {
            *counts.entry(group).or_default().entry(relation).or_default() += 1;
        }
    }
    let mut scores = Scores::default();
    for (group, counts) in counts {
        let total = f64::from(counts.values().sum::<u32>());
        for (relation, count) in counts {
            scores = scores.measure(&format!("{group}{}", relation.name()), f64::from(count) / total);
        }
    }
    scores
}
