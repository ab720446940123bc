//! Hypernym pairs, against labelled pairs or against WordNet.

use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result};

use super::similarity::read_answers;
use super::statistics::{average_precision, ratio, share};
use super::{Scores, discovery, gold_wordnet, has_table, nouns};
use crate::build::Build;
use crate::formats::gold::{Pair, read_labelled_pairs};
use crate::formats::resource::is_resource;
use crate::formats::taxonomies::terms_beside;
use crate::wordnet::Wordnet;

/// Each pair's best score.
type Pairs = Map<[String; 2], f64>;

/// A projection is scored by its predictions, on pairs alone. With no `gold`, the build's own WordNet is the judge.
pub fn score(build: &Build, gold: Option<&Path>) -> Result<Scores> {
    match (gold, has_table(build, "projection")) {
        (Some(pairs), true) => discovery::score(build, pairs),
        (None, true) => Err(Error::Usage("give the pairs to score a projection on, with --gold PATH".into())),
        (Some(pairs), false) if !is_resource(pairs)? => score_on_pairs(build, pairs),
        _ => score_against_wordnet(build, &gold_wordnet(gold, Some(build))?),
    }
}

/// Ranks the gold pairs by their scores in `hypernyms`, and by their counts in `noisy_hypernyms`.
fn score_on_pairs(build: &Build, gold: &Path) -> Result<Scores> {
    let gold = read_labelled_pairs(gold)?;
    let mut tables = read_tables(build)?.into_iter();
    let mut scores = tables.next().map(|(_, best)| rank(&gold, &best)).unwrap_or_default().count("pairs", gold.len());
    tables.for_each(|(name, pairs)| scores.add_all(name, rank(&gold, &pairs)));
    Ok(scores)
}

pub fn score_answers(answers: &Path, gold: &Path) -> Result<Scores> {
    if let Some(terms) = terms_beside(gold) {
        return discovery::score_answers(answers, &terms, gold);
    }
    let gold = read_labelled_pairs(gold)?;
    Ok(rank(&gold, &read_answers(answers)?).count("pairs", gold.len()))
}

/// Judges the pairs of two WordNet nouns, but for vacuous hypernyms and compounds under their own last word.
pub(super) fn score_against_wordnet(build: &Build, wordnet: &Wordnet) -> Result<Scores> {
    let mut scores = Scores::default();
    for (name, pairs) in read_tables(build)? {
        let is_judged = |[narrow, broad]: &&[String; 2]| {
            let is_head = narrow.strip_suffix(broad.as_str()).is_some_and(|rest| rest.ends_with(' '));
            nouns::is_noun(wordnet, narrow) && nouns::is_noun(wordnet, broad) && !is_head && !nouns::is_vacuous(broad)
        };
        let judged: Vec<_> = pairs.keys().filter(is_judged).collect();
        let right = judged.par_iter().filter(|[narrow, broad]| nouns::is_a(wordnet, narrow, broad)).count();
        scores.add_all(name, Scores::default().measure("precision", ratio(right, judged.len())).count("right", right));
    }
    Ok(scores)
}

fn rank(gold: &[Pair<bool>], found: &Pairs) -> Scores {
    let ranked = gold.iter().map(|pair| (found.get(&pair.words).copied().unwrap_or(f64::MIN), pair.value));
    let is_found = |pair: &&Pair<bool>| found.contains_key(&pair.words);
    Scores::default()
        .measure("average_precision", average_precision(ranked.collect()))
        .measure("precision", share(gold.iter().filter(is_found).map(|pair| pair.value)))
        .measure("recall", share(gold.iter().filter(|pair| pair.value).map(|pair| is_found(&pair))))
}

/// The denoised pairs and then the noisy ones, as far as the build has them. It must have one of the two.
fn read_tables(build: &Build) -> Result<Vec<(&'static str, Pairs)>> {
    let mut tables = Vec::new();
    if has_table(build, "hypernyms") {
        tables.push(("denoised", read_pairs(build, "hypernyms", "score")?));
    }
    if has_table(build, "noisy_hypernyms") || tables.is_empty() {
        tables.push(("noisy", read_pairs(build, "noisy_hypernyms", "count")?));
    }
    Ok(tables)
}

fn read_pairs(build: &Build, table: &str, column: &str) -> Result<Pairs> {
    let mut pairs = Pairs::default();
    for batch in build.table(table)?.batches(&["hyponym", "hypernym", column]) {
        let batch = batch?;
        let scores: Vec<f64> = match column {
            "count" => batch.int64(column).iter().map(|&count| count as f64).collect(),
            _ => batch.float32(column).iter().map(|&score| score.into()).collect(),
        };
        for ((narrow, broad), score) in batch.text("hyponym").iter().zip(batch.text("hypernym").iter()).zip(scores) {
            pairs.entry([narrow.into(), broad.into()]).and_modify(|best| *best = best.max(score)).or_insert(score);
        }
    }
    Ok(pairs)
}
