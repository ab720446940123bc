//! TWSI: each induced sense stands for the gold sense whose substitutes are most like its members.

use std::collections::BTreeMap;

use sensemill_text::Language;

use super::{System, best};
use crate::eval::Scores;
use crate::eval::statistics::{Agreement, ratio};
use crate::formats::contexts::{Dataset, Instance, Related};

/// Where the system gave no words for any sense, its senses are taken for the gold's own.
pub fn score(dataset: &Dataset, system: System, related: &Related) -> Scores {
    let (mut answered, mut right, mut reachable, mut of_answered_words) = (0, 0, 0, 0);
    let (mut right_by_commonest, mut right_by_one, mut right_by_chance) = (0, 0, 0.0);
    for item in dataset.items() {
        let (labels, word) = (system(item), &item[0].word);
        let senses: Vec<&str> = labels.iter().filter_map(best).collect();
        let mapped = mapping(word, related, &dataset.substitutes);
        let gold_of = |sense| if related.is_empty() { Some(sense) } else { mapped.get(sense).copied() };
        let fits =
            |instance: &Instance, gold: Option<&str>| instance.gold.iter().any(|label| Some(label.0.as_str()) == gold);
        let count = |gold| item.iter().filter(|instance| fits(instance, gold)).count();
        answered += senses.len();
        of_answered_words += if senses.is_empty() { 0 } else { item.len() };
        right += item
            .iter()
            .zip(&labels)
            .filter(|(instance, labels)| fits(instance, best(labels).and_then(gold_of)))
            .count();
        reachable += item.iter().filter(|instance| senses.iter().any(|sense| fits(instance, gold_of(sense)))).count();
        let commonest = senses.iter().max_by_key(|sense| senses.iter().filter(|other| other == sense).count());
        right_by_commonest += count(commonest.and_then(|sense| gold_of(sense)));
        right_by_one += item.iter().map(|instance| count(best(&instance.gold))).max().unwrap_or(0);
        let gold_senses = dataset.substitutes.get(word).map_or(1, |senses| senses.len().max(1));
        right_by_chance += item.len() as f64 / gold_senses as f64;
    }
    let all = dataset.instances.len();
    let agreement = Agreement::of(right as f64, answered, all);
    Scores::default()
        .measure("f1", agreement.f())
        .measure("precision", agreement.precision)
        .measure("recall", agreement.recall)
        .measure("upper_bound.f1", Agreement::of(reachable as f64, answered.max(reachable), all).f())
        .measure("one_sense.f1", Agreement::of(right_by_commonest as f64, of_answered_words, all).f())
        .measure("most_frequent_gold.f1", ratio(right_by_one, all))
        .measure("random_gold.f1", right_by_chance / all as f64)
}

/// For each of the word's induced senses that shares a word with a gold sense, the one of greatest cosine.
fn mapping<'a>(word: &str, induced: &'a Related, gold: &'a Related) -> BTreeMap<&'a str, &'a str> {
    let bags: Vec<_> =
        gold.get(word).into_iter().flatten().map(|(sense, words)| (sense.as_str(), unit_bag(words, word))).collect();
    let nearest = |(sense, members): (&'a String, &Vec<(String, f64)>)| {
        let dot = |bag: &BTreeMap<&str, f64>| {
            members.iter().filter_map(|(member, weight)| Some(bag.get(member.as_str())? * weight)).sum::<f64>()
        };
        let products = bags.iter().rev().map(|(gold, bag)| (dot(bag), *gold)).filter(|product| product.0 > 0.0);
        Some((sense.as_str(), products.max_by(|a, b| a.0.total_cmp(&b.0))?.1))
    };
    induced.get(word).into_iter().flatten().filter_map(nearest).collect()
}

fn unit_bag<'a>(substitutes: &'a [(String, f64)], target: &str) -> BTreeMap<&'a str, f64> {
    let mut bag = BTreeMap::<&str, f64>::new();
    for (substitute, count) in substitutes {
        let parts = substitute
            .split(' ')
            .filter(|part| part != substitute && *part != target && !Language::english().function_words.contains(part));
        parts.chain([substitute.as_str()]).for_each(|word| *bag.entry(word).or_default() += count);
    }
    let length = bag.values().map(|count| count * count).sum::<f64>().sqrt();
    bag.values_mut().for_each(|count| *count /= length);
    bag
}
