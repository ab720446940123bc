//! The semantic classes, which are few enough to hold in memory.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use sensemill_base::{Interner, Result};
use sensemill_table::Table;
use serde::Serialize;

use crate::senses::SenseName;

/// A semantic class.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClassEntry {
    /// Its number in the table `classes`.
    pub class: i32,
    /// Unlike the number, it lasts from build to build. Supplied classes have only their numbers.
    pub class_id: i64,
    /// How many senses it has.
    pub size: usize,
    /// Its hypernyms, the best first.
    pub labels: Vec<String>,
    /// Some of its words.
    pub members: Vec<String>,
}

#[derive(Default)]
pub struct Classes {
    /// Class by class.
    senses: Interner,
    /// For each of `senses`.
    numbers: Vec<i32>,
    lasting_ids: BTreeMap<i32, i64>,
    labels: BTreeMap<i32, Vec<String>>,
}

impl Classes {
    pub fn read(members: Option<Table>, labels: Option<Table>) -> Result<Self> {
        let mut classes = Self::default();
        let has_ids = members.as_ref().is_some_and(|table| table.has_column("class_id"));
        let columns = &["class", "sense", "class_id"][..2 + usize::from(has_ids)];
        for batch in members.iter().flat_map(|table| table.batches(columns)) {
            let batch = batch?;
            if has_ids {
                let mut ids: Vec<_> =
                    batch.int32("class").iter().copied().zip(batch.int64("class_id").iter().copied()).collect();
                ids.dedup();
                classes.lasting_ids.extend(ids);
            }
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

    /// A sense's class, shown by `limit` of its words: those that are in `related` first and in its order.
    pub fn of_sense(&self, sense: &str, related: &[String], limit: usize) -> Option<ClassEntry> {
        let class = self.numbers[self.senses.id(sense)? as usize];
        Some(self.entry(class, if limit == 0 { Vec::new() } else { self.words_near(class, related, limit) }))
    }

    pub fn entry(&self, class: i32, members: Vec<String>) -> ClassEntry {
        let class_id = self.lasting_ids.get(&class).copied().unwrap_or(class.into());
        ClassEntry { class, class_id, size: self.size(class), labels: self.labels(class).to_vec(), members }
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

    fn words_near(&self, class: i32, related: &[String], limit: usize) -> Vec<String> {
        let mut words: Vec<&str> = self.senses(class).map(|sense| sense.word).collect();
        words.dedup();
        words.sort_by_cached_key(|word| related.iter().position(|near| near == word).unwrap_or(usize::MAX));
        words.into_iter().take(limit).map(String::from).collect()
    }

    fn ids(&self, class: i32) -> Range<u32> {
        self.numbers.partition_point(|&it| it < class) as u32..self.numbers.partition_point(|&it| it <= class) as u32
    }
}
