//! Hypernym pairs, against labelled pairs or against WordNet.

use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result};

use super::similarity::read_answers;
use super::statistics::{average_precision, lot, ratio, share};
use super::{Scores, discovery, gold_wordnet, has_table, nouns};
use crate::build::Build;
use crate::build::claims::{shown_rows, with_shown};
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
    let mut tables = read_tables(build, false)?.into_iter();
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
/// `denoised` are the pairs that are shown.
pub(super) fn score_against_wordnet(build: &Build, wordnet: &Wordnet) -> Result<Scores> {
    let (mut scores, judge) = (Scores::default(), |pairs| judge(pairs, wordnet));
    let precision = |verdicts: &[Judged]| {
        let right = verdicts.iter().filter(|it| it.is_right).count();
        Scores::default().measure("precision", ratio(right, verdicts.len())).count("right", right)
    };
    for (name, pairs) in read_tables(build, true)? {
        scores.add_all(name, precision(&judge(pairs)));
    }
    if has_table(build, "hypernyms") && build.table("hypernyms")?.has_column("shown") {
        let all = judge(read_pairs(build, "hypernyms", "score", false)?);
        scores.add_all("with_doubtful", precision(&all));
        scores.add_all("calibration", calibration(&all));
    }
    Ok(scores)
}

struct Judged {
    score: f64,
    is_right: bool,
    /// The weights of `hypernyms` were not fitted on its hyponym.
    is_held_out: bool,
}

fn judge(pairs: Pairs, wordnet: &Wordnet) -> Vec<Judged> {
    let judged = pairs.par_iter().filter_map(|([narrow, broad], &score)| {
        let is_head = narrow.strip_suffix(broad.as_str()).is_some_and(|rest| rest.ends_with(' '));
        let is_judged = nouns::is_noun(wordnet, narrow) && nouns::is_noun(wordnet, broad) && !is_head;
        (is_judged && !nouns::is_vacuous(broad)).then(|| Judged {
            score,
            is_right: nouns::is_a(wordnet, narrow, broad),
            is_held_out: lot(narrow).is_multiple_of(3),
        })
    });
    judged.collect()
}

/// For each tenth of the range of chances, its pairs of words that were not fitted on, and how many are right.
fn calibration(pairs: &[Judged]) -> Scores {
    let mut scores = Scores::default();
    for tenth in (0..10).filter(|_| pairs.iter().all(|pair| pair.score <= 1.0)) {
        let within = pairs.iter().filter(|it| it.is_held_out && ((it.score * 10.0) as usize).min(9) == tenth);
        let (pairs, precision) = (within.clone().count(), share(within.map(|it| it.is_right)));
        if pairs > 0 {
            let range = format!("{}_to_{}", tenth * 10, tenth * 10 + 10);
            scores.add_all(&range, Scores::default().measure("precision", precision).count("pairs", pairs));
        }
    }
    scores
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
fn read_tables(build: &Build, only_shown: bool) -> Result<Vec<(&'static str, Pairs)>> {
    let mut tables = Vec::new();
    if has_table(build, "hypernyms") {
        tables.push(("denoised", read_pairs(build, "hypernyms", "score", only_shown)?));
    }
    if has_table(build, "noisy_hypernyms") || tables.is_empty() {
        tables.push(("noisy", read_pairs(build, "noisy_hypernyms", "count", only_shown)?));
    }
    Ok(tables)
}

fn read_pairs(build: &Build, table: &str, column: &str, only_shown: bool) -> Result<Pairs> {
    let (table, mut pairs) = (build.table(table)?, Pairs::default());
    for batch in table.batches(&with_shown(&table, &["hyponym", "hypernym", column])) {
        let batch = batch?;
        let scores: Vec<f64> = match column {
            "count" => batch.int64(column).iter().map(|&count| count as f64).collect(),
            _ => batch.float32(column).iter().map(|&score| score.into()).collect(),
        };
        let rows: Vec<usize> =
            if only_shown { shown_rows(&table, &batch).collect() } else { (0..batch.len()).collect() };
        for (row, score) in rows.into_iter().map(|row| (row, scores[row])) {
            let pair = ["hyponym", "hypernym"].map(|column| batch.text(column).get(row).to_owned());
            pairs.entry(pair).and_modify(|best| *best = best.max(score)).or_insert(score);
        }
    }
    Ok(pairs)
}
