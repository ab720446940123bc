//! A field's terms against a list, and its synonyms against a lexical resource.

use sensemill_base::{Result, Set};
use sensemill_text::{Pos, folded};

use super::Scores;
use super::statistics::{Agreement, ratio};
use crate::build::Build;
use crate::build::claims::{shown_rows, with_shown};
use crate::build::terms::read_terminology;
use crate::wordnet::Wordnet;

/// Takes the written variants of the best terms, in lower case, until there are as many as the gold list has.
pub fn score(build: &Build, gold: &[String]) -> Result<Scores> {
    let gold = Set::from_iter(gold.iter().map(|term| folded(term)));
    let (terms, mut seen) =
        (read_terminology(&build.table("terminology")?, &build.table("term_variants")?)?, Set::default());
    let variants = terms.iter().flat_map(|term| &term.variants).map(|variant| folded(&variant.text));
    let is_right =
        Vec::from_iter(variants.filter(|variant| seen.insert(variant.clone())).map(|variant| gold.contains(&variant)));
    let right_among = |first: usize| is_right.iter().take(first).filter(|&&is_right| is_right).count();
    let agreement = Agreement::of(right_among(gold.len()) as f64, is_right.len().min(gold.len()), gold.len());
    Ok(Scores::default()
        .measure("f1", agreement.f())
        .measure("precision", agreement.precision)
        .measure("recall", agreement.recall)
        .measure("precision_at_100", ratio(right_among(100), is_right.len().min(100)))
        .measure("coverage", ratio(right_among(is_right.len()), gold.len()))
        .count("terms", gold.len()))
}

/// Judges the shown pairs whose words the resource has both. Right ones name one concept.
pub fn score_synonyms(build: &Build, wordnet: &Wordnet) -> Result<Scores> {
    let (table, mut pairs) = (build.table("synonyms")?, Set::default());
    for batch in table.batches(&with_shown(&table, &["word", "synonym"])) {
        let batch = batch?;
        let shown = shown_rows(&table, &batch).map(|row| ["word", "synonym"].map(|name| batch.text(name).get(row)));
        pairs.extend(shown.map(|[a, b]| [a.min(b), a.max(b)].map(String::from)));
    }
    let verdict = |pair: &[String; 2]| {
        let [ours, theirs] = pair.each_ref().map(|word| Set::from_iter(wordnet.synsets_of(word, Pos::X)));
        (!ours.is_empty() && !theirs.is_empty()).then(|| !ours.is_disjoint(&theirs))
    };
    let verdicts = Vec::from_iter(pairs.iter().filter_map(verdict));
    let right = verdicts.iter().filter(|&&is_right| is_right).count();
    Ok(Scores::default()
        .measure("precision", ratio(right, verdicts.len()))
        .count("right", right)
        .count("pairs", pairs.len()))
}
