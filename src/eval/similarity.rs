//! Agreement with people's judgements of how similar two words are.

use std::path::Path;

use sensemill_base::{Map, Result};
use sensemill_text::Pos;

use super::Scores;
use super::statistics::{ratio, spearman};
use crate::formats::gold::{Pair, read_scored_pairs};
use crate::lexicon::Lexicon;
use crate::lexicon::similarity::{Comparer, Measure, Mention};
use crate::named::Named;

/// Scores the build by `measure`. Without one: by its best, and then by each measure of its sense vectors.
pub fn score(lexicon: &Lexicon, gold: &Path, measure: Option<Measure>, pos: Option<Pos>) -> Result<Scores> {
    let gold = read_gold(gold, pos)?;
    let main = measure.unwrap_or_else(|| Measure::best_for(lexicon.tables()));
    let mut comparer = lexicon.comparer(main, gold.iter().flat_map(mentions))?;
    let mut scores = correlate(&gold, |pair| comparer.between(mentions(pair)));
    let has_contexts = gold.iter().any(|pair| !pair.contexts[0].is_empty());
    let others = Measure::ALL.iter().filter_map(|other| other.of_senses());
    for other in others.filter(|other| has_contexts || !other.needs_contexts()) {
        if measure.is_none() && lexicon.has_table("sense_vectors") {
            comparer.compare_senses_by(other);
            let covered = gold.iter().filter_map(|pair| Some((pair.value, comparer.between(mentions(pair))?)));
            scores = scores.measure(&format!("{other:?}").to_lowercase(), spearman(&covered.collect::<Vec<_>>()));
        }
    }
    Ok(scores)
}

/// Scores an exact measure on a lexical resource that is in no build.
pub fn score_resource(resource: &Path, gold: &Path, measure: Measure, pos: Option<Pos>) -> Result<Scores> {
    let (gold, comparer) = (read_gold(gold, pos)?, Comparer::of_resource(resource, measure)?);
    Ok(correlate(&gold, |pair| comparer.between(mentions(pair))))
}

/// Words that have no tag get `pos`.
fn read_gold(path: &Path, pos: Option<Pos>) -> Result<Vec<Pair<f64>>> {
    let mut gold = read_scored_pairs(path)?;
    gold.iter_mut().flat_map(|pair| &mut pair.pos).for_each(|tag| *tag = tag.or(pos));
    Ok(gold)
}

fn mentions(pair: &Pair<f64>) -> [Mention<'_>; 2] {
    [0, 1].map(|side| Mention { word: &pair.words[side], pos: pair.pos[side], context: &pair.contexts[side] })
}

/// Scores another system's answers, which may give a pair in either order.
pub fn score_answers(answers: &Path, gold: &Path) -> Result<Scores> {
    let answers = read_answers(answers)?;
    Ok(correlate(&read_scored_pairs(gold)?, |Pair { words, .. }| {
        answers.get(words).or_else(|| answers.get(&[words[1].clone(), words[0].clone()])).copied()
    }))
}

pub(super) fn read_answers(path: &Path) -> Result<Map<[String; 2], f64>> {
    Ok(read_scored_pairs(path)?.into_iter().map(|pair| (pair.words, pair.value)).collect())
}

fn correlate(gold: &[Pair<f64>], answer: impl Fn(&Pair<f64>) -> Option<f64>) -> Scores {
    let answers: Vec<(f64, Option<f64>)> = gold.iter().map(|pair| (pair.value, answer(pair))).collect();
    let covered: Vec<_> = answers.iter().filter_map(|&(gold, answer)| Some((gold, answer?))).collect();
    let all: Vec<_> = answers.iter().map(|&(gold, answer)| (gold, answer.unwrap_or(f64::MIN))).collect();
    Scores::default()
        .measure("spearman", spearman(&covered))
        .measure("coverage", ratio(covered.len(), gold.len()))
        .measure("spearman_all", spearman(&all))
        .count("pairs", gold.len())
}
