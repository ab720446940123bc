//! The gender, number, case and person that a form's ending suggests, so that the parser sees which words agree.
//!
//! It takes the place of WordNet's topics, which only English has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::TreeWord;
use super::normal::{model_key, normal};
use super::string_map::StringMap;

/// Classes are numbered from here, above every topic.
pub const FIRST_CLASS: u8 = 128;
const FEATURES: [&str; 4] = ["Case=", "Gender=", "Number=", "Person="];
const MAX_ENDING_CHARS: usize = 4;
/// A rarer ending would give away the treebank's own words, and say nothing of new ones.
const MIN_COUNT: u32 = 8;

/// By ending.
#[derive(Default, Serialize, Deserialize)]
pub struct Agreement(StringMap<u8>);

impl Agreement {
    pub fn learn<'a>(words: impl Iterator<Item = &'a TreeWord>) -> Self {
        let (mut votes, mut totals) =
            (BTreeMap::<String, BTreeMap<String, u32>>::new(), BTreeMap::<String, u32>::new());
        for word in words {
            let agrees = |feature: &&str| FEATURES.iter().any(|name| feature.starts_with(name));
            let class: String = word.features.split('|').filter(agrees).collect();
            for ending in endings(&model_key(&normal(&word.form))).filter(|_| !class.is_empty()) {
                *votes.entry(ending.into()).or_default().entry(class.clone()).or_default() += 1;
            }
            *totals.entry(class).or_default() += 1;
        }
        let mut classes = Vec::from_iter(totals.keys());
        classes.sort_by_key(|&class| Reverse(totals[class]));
        let commonest = |(ending, votes): (&'_ String, &BTreeMap<String, u32>)| {
            let (class, _) = votes.iter().filter(|(_, count)| **count >= MIN_COUNT).max_by_key(|(_, count)| **count)?;
            let (number, _) = (FIRST_CLASS..=u8::MAX).zip(&classes).find(|(_, other)| **other == class)?;
            Some((ending.clone(), number))
        };
        Self(votes.iter().filter_map(commonest).collect())
    }

    /// That of the longest known ending.
    pub fn class(&self, key: &str) -> Option<u8> {
        (self.0.iter().len() > 0).then(|| endings(key).find_map(|ending| self.0.get(ending).copied()))?
    }
}

fn endings(key: &str) -> impl Iterator<Item = &str> {
    key.char_indices().skip(key.chars().count().saturating_sub(MAX_ENDING_CHARS)).map(|(at, _)| &key[at..])
}
