//! The measures of a labelled sample. A label's weight is the system's confidence in it.
//!
//! Each induced sense stands for the gold sense that it answers most in a word's first, third and later odd rows, where
//! rare gold senses weigh more. The other rows are scored.

use std::collections::BTreeMap;

use super::hard::{adjusted_rand, sizes_of};
use super::{System, best};
use crate::eval::Scores;
use crate::eval::statistics::{Agreement, mean, quotient, ratio, share, sizes};
use crate::formats::contexts::{Dataset, Instance, Labels};

const SURE: f64 = 0.9;
/// Of a word's rows, which `used` counts the senses for.
const COVERED: f64 = 0.95;

struct OfWord {
    f1: f64,
    found: f64,
    ari: f64,
    used: f64,
    sure: f64,
    /// Of the sure answers and of the wrong ones among them, where every gold sense weighs the same.
    weights: [f64; 2],
}

pub fn score(dataset: &Dataset, system: System) -> Scores {
    let words: Vec<OfWord> = dataset.items().map(|item| of_word(item, &system(item))).collect();
    let over_words = |figure: fn(&OfWord) -> f64| mean(words.iter().map(figure));
    Scores::default()
        .measure("f1", over_words(|it| it.f1))
        .measure("found", over_words(|it| it.found))
        .measure("ari", over_words(|it| it.ari))
        .measure("used", over_words(|it| it.used))
        .measure("sure", over_words(|it| it.sure))
        .measure("sure_wrong", quotient(over_words(|it| it.weights[1]), over_words(|it| it.weights[0])))
}

fn of_word(item: &[Instance], labels: &[Labels]) -> OfWord {
    let (gold, ours): (Vec<_>, Vec<_>) = item.iter().zip(labels).map(|(it, own)| (best(&it.gold), best(own))).unzip();
    let mut gold_sizes = BTreeMap::<_, f64>::new();
    gold.iter().for_each(|sense| *gold_sizes.entry(sense).or_default() += 1.0);
    let mut votes = BTreeMap::<_, BTreeMap<_, f64>>::new();
    for (gold, ours) in gold.iter().zip(&ours).step_by(2) {
        *votes.entry(ours).or_default().entry(gold).or_default() += gold_sizes[gold].sqrt().recip();
    }
    let mapped = |ours| Some(*votes.get(ours)?.iter().rev().max_by(|a, b| a.1.total_cmp(b.1))?.0);
    let is_sure = |row: usize| labels[row].iter().any(|label| label.1 >= SURE);
    let test: Vec<_> = (1..item.len()).step_by(2).map(|row| (&gold[row], mapped(&ours[row]), is_sure(row))).collect();
    let f1 = |sense| {
        let asked = test.iter().filter(|row| row.0 == sense).count();
        let said = test.iter().filter(|row| row.1 == Some(sense));
        let right = said.clone().filter(|row| row.0 == sense).count();
        (asked > 0).then(|| Agreement::of(right as f64, said.count(), asked).f())
    };
    let f1s: Vec<f64> = gold_sizes.keys().filter_map(|&sense| f1(sense)).collect();
    let sure = || test.iter().filter(|row| row.2);
    let weight = |gold| 1.0 / (gold_sizes[gold] * gold_sizes.len() as f64);
    let wrong = sure().filter(|row| row.1 != Some(row.0));
    let mut answered = sizes(&ours);
    answered.sort_unstable_by(|a, b| b.cmp(a));
    let covers = |count: &usize| answered[..*count].iter().sum::<usize>() as f64 >= COVERED * item.len() as f64;
    OfWord {
        f1: mean(f1s.iter().copied()),
        found: share(f1s.iter().map(|&f1| f1 >= 0.5)),
        ari: adjusted_rand(&sizes_of(&ours, &gold)),
        used: (1..answered.len()).find(covers).unwrap_or(answered.len()) as f64,
        sure: ratio(sure().count(), test.len()),
        weights: [sure().map(|row| weight(row.0)).sum(), wrong.map(|row| weight(row.0)).sum()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        // The odd rows map x to a and y to b. Of the even ones, one a is called y, and surely.
        let rows =
            [("a", "x", 1.0), ("a", "x", 0.95), ("a", "x", 1.0), ("a", "y", 0.9), ("b", "y", 1.0), ("b", "y", 0.5)];
        let item = rows.map(|row| Instance { gold: vec![(row.0.into(), 1.0)], ..Instance::default() });
        let scores = of_word(&item, &rows.map(|row| vec![(row.1.into(), row.2)]));
        let found = [scores.f1, scores.used, scores.sure, scores.weights[0], scores.weights[1], scores.ari];
        let expected = [2.0 / 3.0, 2.0, 2.0 / 3.0, 0.25, 0.125, 1.2 / 3.7];
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9), "{found:?}");
    }
}
