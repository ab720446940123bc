//! The semantic classes, which are few enough to hold in memory.

use std::collections::BTreeMap;
use std::ops::Range;

use sensemill_base::{Interner, Result};
use sensemill_table::Table;

use crate::senses::SenseName;

#[derive(Default)]
pub struct Classes {
    /// Class by class.
    senses: Interner,
    /// For each of `senses`.
    numbers: Vec<i32>,
    labels: BTreeMap<i32, Vec<String>>,
}

impl Classes {
    pub fn read(members: Option<Table>, labels: Option<Table>) -> Result<Self> {
        let mut classes = Self::default();
        for batch in members.iter().flat_map(|table| table.batches(&["class", "sense"])) {
            let batch = batch?;
            for (sense, &class) in batch.text("sense").iter().zip(batch.int32("class")) {
                classes.senses.intern(sense);
                classes.numbers.resize(classes.senses.len(), class);
            }
        }
        for batch in labels.iter().flat_map(|table| table.batches(&["class", "hypernym"])) {
            let batch = batch?;
            for (label, &class) in batch.text("hypernym").iter().zip(batch.int32("class")) {
                classes.labels.entry(class).or_default().push(label.to_owned());
            }
        }
        Ok(classes)
    }

    /// Every class, rising.
    pub fn all(&self) -> impl Iterator<Item = i32> {
        self.numbers.chunk_by(|a, b| a == b).map(|same| same[0])
    }

    pub fn class_of(&self, sense: &str) -> Option<i32> {
        self.senses.id(sense).map(|id| self.numbers[id as usize])
    }

    pub fn size(&self, class: i32) -> usize {
        self.ids(class).len()
    }

    pub fn senses(&self, class: i32) -> impl Iterator<Item = SenseName<'_>> {
        self.ids(class).filter_map(|id| SenseName::parse(&self.senses[id]))
    }

    /// The best first.
    pub fn labels(&self, class: i32) -> &[String] {
        self.labels.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The class's first `limit` words, those that are in `related` first and in its order.
    pub fn words_near(&self, class: i32, related: &[String], limit: usize) -> Vec<String> {
        let mut words: Vec<&str> = self.senses(class).map(|sense| sense.word).collect();
        words.dedup();
        words.sort_by_cached_key(|word| related.iter().position(|near| near == word).unwrap_or(usize::MAX));
        words.into_iter().take(limit).map(String::from).collect()
    }

    fn ids(&self, class: i32) -> Range<u32> {
        self.numbers.partition_point(|&it| it < class) as u32..self.numbers.partition_point(|&it| it <= class) as u32
    }
}
