//! The hypernym tables, read back.

use sensemill_base::{Error, Interner, Result, Strings};
use sensemill_table::{Batch, Table};

use super::read_names;
use crate::taxonomy::{Labels, Lists, Pair, Pairs, StoredLabel, discount_repeats};

/// The weight of a mention in a list that gives only counts: that of a typical pattern.
const PLAIN_WEIGHT: f32 = 0.6;

fn ids(batch: &Batch, column: &str, names: &Interner) -> Vec<u32> {
    batch.text(column).map(|name| names.id(name).unwrap_or(0))
}

pub(super) fn push<T>(lists: &mut Lists<T>, name: &str, item: T) -> Result<()> {
    let unsorted = || Error::Failed(format!("a table is not sorted at `{name}`; run its stage again with --force"));
    lists.push(name, item).then_some(()).ok_or_else(unsorted)
}

/// The corpus's language, from `shards`.
pub fn read_language(shards: &Table) -> Result<String> {
    let first = shards.batches(&["language"]).next().transpose()?;
    Ok(first.map(|batch| batch.text("language").get(0).to_owned()).unwrap_or_default())
}

/// The words in the tables' `hypernym` columns, numbered in byte order. The other readers take their ids from these.
pub fn read_hypernym_names<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Result<Interner> {
    let names = tables.into_iter().map(|table| read_names(table, &["hypernym"])).collect::<Result<Vec<_>>>()?;
    Ok(names.iter().flat_map(|names| names.iter()).collect::<Interner>().sorted().0)
}

/// Loads `noisy_hypernyms`.
pub fn read_pairs(table: &Table, hypernyms: Interner) -> Result<Pairs> {
    let mut lists = Lists::default();
    for batch in table.batches(&["hyponym", "hypernym", "count", "weight", "name_share"]) {
        let batch = batch?;
        let (hyponyms, counts) = (batch.text("hyponym"), batch.int64("count"));
        let (weights, name_shares) = (batch.float32("weight"), batch.float32("name_share"));
        for (row, hypernym) in ids(&batch, "hypernym", &hypernyms).into_iter().enumerate() {
            let count = counts[row].max(0) as u64;
            let (weight, name_share) = match weights[row] > 0.0 {
                true => (weights[row], Some(name_shares[row].clamp(0.0, 1.0))),
                false => (discount_repeats(count as f32 * PLAIN_WEIGHT, count as usize), None),
            };
            push(&mut lists, hyponyms.get(row), Pair { hypernym, count, weight, name_share, reverse: 0.0 })?;
        }
    }
    Ok(Pairs::new(lists, hypernyms))
}

/// Loads the best `count` labels of each sense in `sense_hypernyms`.
pub fn read_sense_labels(table: &Table, hypernyms: &Interner, count: usize) -> Result<Labels> {
    read_labels(table, hypernyms, ["sense", "weight", "support"], count, |batch| batch.text("sense").iter().collect())
}

/// Loads `class_labels`. A class is named by its number.
pub fn read_class_labels(table: &Table, hypernyms: &Interner) -> Result<Labels> {
    read_labels(table, hypernyms, ["class", "score", "share"], usize::MAX, |batch| {
        batch.int32("class").iter().map(i32::to_string).collect()
    })
}

fn read_labels(
    table: &Table,
    hypernyms: &Interner,
    [owner, weight, support]: [&str; 3],
    count: usize,
    spell_owners: impl Fn(&Batch) -> Strings,
) -> Result<Labels> {
    let senses = read_names(table, &["hypernym_sense"])?;
    let hypernym_senses: Interner = [""].into_iter().chain(senses.iter()).collect();
    let mut lists = Lists::default();
    for batch in table.batches(&[owner, "hypernym", "hypernym_sense", weight, "rank", support]) {
        let batch = batch?;
        let (words, senses) = (ids(&batch, "hypernym", hypernyms), ids(&batch, "hypernym_sense", &hypernym_senses));
        let (weights, supports) = (batch.float32(weight), batch.float32(support));
        let gives_support = supports.iter().any(|&support| support > 0.0);
        let owners = spell_owners(&batch);
        for (row, &rank) in batch.int32("rank").iter().enumerate() {
            // A list that says nothing of support still trusts its first labels most.
            let support = if gives_support { supports[row] } else { 0.2 / rank.max(1) as f32 };
            let label =
                StoredLabel { hypernym: words[row], hypernym_sense: senses[row], weight: weights[row], support };
            if rank as usize <= count {
                push(&mut lists, &owners[row as u32], label)?;
            }
        }
    }
    Ok(Labels { lists, hypernym_senses })
}

/// Loads `classes`: each class's senses, under the class's number.
pub fn read_classes(table: &Table) -> Result<Vec<(i32, Vec<String>)>> {
    let mut classes: Vec<(i32, Vec<String>)> = Vec::new();
    for batch in table.batches(&["class", "sense"]) {
        let batch = batch?;
        for (&class, sense) in batch.int32("class").iter().zip(batch.text("sense").iter()) {
            match classes.last_mut() {
                Some((last, senses)) if *last == class => senses.push(sense.into()),
                _ => classes.push((class, vec![sense.into()])),
            }
        }
    }
    Ok(classes)
}
