//! A supplied table in its schema's order. Rows are grouped by their first column here, and each range of groups is
//! finished apart from the others.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Buffer, Error, Map, Result, Strings, lasting_id};
use sensemill_table::ColumnType;

use super::names::EMPTY;
use super::row::Columns;
use super::scores::FeatureTotals;
use super::store::Store;
use super::{Collector, Row};

const RANGE_ROWS: usize = 1 << 18;
/// A list that says nothing of its labels' support still trusts the first ones most.
const FIRST_LABEL_SHARE: f32 = 0.2;

/// A column to sort by, and whether it falls.
type SortKey = (usize, bool);

pub struct Sorted {
    pub strings: Strings,
    /// What was left out, and how much of it.
    pub left_out: BTreeMap<&'static str, u64>,
    columns: Columns,
    rows: Store,
    /// Each string's place in byte order.
    places: Vec<u32>,
    /// A row's group above its index.
    grouped: Buffer<u64>,
    key: Vec<SortKey>,
    order: Vec<SortKey>,
    /// The leading columns of `order` within which ranks count.
    ranked_within: usize,
    features: Option<FeatureTotals>,
}

impl Sorted {
    pub(super) fn new(Collector { columns, names, rows, totals, left_out }: Collector) -> Result<Self> {
        let strings = names.strings.into_strings();
        let mut places = vec![0; strings.len()];
        let sorted_ids = strings.sorted_ids();
        sorted_ids.iter().zip(0..).for_each(|(&id, place)| places[id as usize] = place);
        let features = FeatureTotals::count(&columns, &rows, &sorted_ids, totals);

        let schema = columns.schema;
        let sort_key = |name: &str| columns.at(name.trim_start_matches('-')).map(|at| (at, name.starts_with('-')));
        let key: Vec<SortKey> = schema.key.iter().filter_map(|name| sort_key(name)).collect();
        // Rows that came without their ranks are ranked by their weights.
        let order = schema.order.iter().flat_map(|name| match name.as_str() {
            "rank" => vec!["rank", "-score", "-weight"],
            name => vec![name],
        });
        let heavier = ["-score", "-weight"].into_iter().filter_map(sort_key);
        let order: Vec<SortKey> = order.filter_map(sort_key).chain(key.clone()).chain(heavier).collect();
        let ranked_within = schema.order.iter().take_while(|name| *name != "rank" && !name.starts_with('-')).count();

        let mut grouped = Buffer::<u64>::zeroed(rows.len())?;
        let is_text = schema.columns[order[0].0].kind == ColumnType::Text;
        grouped.par_iter_mut().enumerate().for_each(|(index, entry)| {
            let first = rows.get(index).id(order[0].0);
            *entry = u64::from(if is_text { places[first as usize] } else { first }) << 32 | index as u64;
        });
        grouped.par_sort_unstable();
        let sorted = Self { strings, left_out, columns, rows, places, grouped, key, order, ranked_within, features };
        sorted.check_one_group_each()?;
        Ok(sorted)
    }

    /// Where the key alone decides the group, as a sense does its class, two groups would contradict each other.
    fn check_one_group_each(&self) -> Result<()> {
        let (&[(key, _)], (first, _)) = (&self.key[..], self.order[0]) else { return Ok(()) };
        let mut groups = Map::default();
        let rows = (0..self.rows.len()).map(|index| self.rows.get(index));
        match rows
            .filter(|_| key != first)
            .find(|row| *groups.entry(row.0[key]).or_insert(row.0[first]) != row.0[first])
        {
            Some(row) => {
                let (name, column) = (&self.strings[row.id(key)], &self.columns.schema.columns[first].name);
                Err(Error::Failed(format!("`{name}` has more than one `{column}` in the supplied table")))
            }
            None => Ok(()),
        }
    }

    /// Whole groups, in pieces of a good size for one task.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        let (mut ranges, mut start) = (Vec::new(), 0);
        while start < self.grouped.len() {
            let last_group = self.grouped[(start + RANGE_ROWS).min(self.grouped.len()) - 1] >> 32;
            let end = self.grouped.partition_point(|entry| entry >> 32 <= last_group);
            ranges.push(std::mem::replace(&mut start, end)..end);
        }
        ranges
    }

    /// The finished rows of one of `ranges`. They are fewer if some shared a key.
    pub fn rows(&self, range: Range<usize>) -> Vec<Row> {
        let (mut rows, mut group) = (Vec::with_capacity(range.len()), Vec::new());
        // A table that is ordered by its key has ranks among all its rows, which are kept.
        let rank = self.columns.at("rank").filter(|_| !self.columns.schema.order.is_empty());
        let schema = &self.columns.schema.columns;
        let optional: Vec<usize> = (0..schema.len()).filter(|&at| schema[at].optional).collect();
        for entries in self.grouped[range].chunk_by(|a, b| a >> 32 == b >> 32) {
            group.clear();
            group.extend(entries.iter().map(|&entry| self.rows.get(entry as u32 as usize)));
            self.sort(&mut group, &self.key);
            group.dedup_by(|later, kept| self.merge(later, kept));
            self.features.iter().for_each(|features| features.score(&mut group));
            self.sort(&mut group, &self.order);
            if let Some(rank) = rank {
                for list in group.chunk_by_mut(|a, b| self.compare(a, b, &self.order[..self.ranked_within]).is_eq()) {
                    list.iter_mut().zip(1u32..).for_each(|(row, place)| row.set(rank, place));
                }
            }
            for &at in &optional {
                group.iter_mut().filter(|row| !row.has(at)).for_each(|row| row.set(at, self.default_cell(row, at)));
            }
            rows.extend_from_slice(&group);
        }
        rows
    }

    /// For an optional column that the user's table lacks.
    fn default_cell(&self, row: &Row, at: usize) -> u64 {
        let column = &self.columns.schema.columns[at];
        let whole = |name| self.columns.at(name).map(|at| row.whole(at));
        let float = |value: f32| value.to_bits().into();
        match (column.name.as_str(), column.kind) {
            ("sense_id", _) => self.columns.sense.map_or(0, |sense| lasting_id(&self.strings[row.id(sense)]) as u64),
            ("class_id", _) => whole("class").map_or(0, |class| lasting_id(&class.to_string()) as u64),
            ("weight", _) => float(whole("count").unwrap_or(1) as f32),
            ("shown", _) => 1,
            ("name_share", _) => float(0.5),
            (_, ColumnType::Float32) => float(whole("rank").map_or(0.0, |rank| FIRST_LABEL_SHARE / rank as f32)),
            (_, ColumnType::Text) => EMPTY.into(),
            _ => 0,
        }
    }

    /// Merges rows that share a key: counts add up, and the other cells are those of the row that sorts first.
    fn merge(&self, later: &Row, kept: &mut Row) -> bool {
        if self.compare(later, kept, &self.key).is_ne() {
            return false;
        }
        let total = self.columns.at("count").map(|at| (at, kept.whole(at).saturating_add(later.whole(at))));
        if self.compare(later, kept, &self.order).is_lt() {
            *kept = *later;
        }
        total.into_iter().for_each(|(at, total)| kept.set(at, total as u64));
        true
    }

    /// Rows are wide, so references to them are sorted.
    fn sort(&self, group: &mut Vec<Row>, by: &[SortKey]) {
        let mut sorted: Vec<&Row> = group.iter().collect();
        sorted.sort_by(|a, b| self.compare(a, b, by));
        *group = sorted.into_iter().copied().collect();
    }

    fn compare(&self, a: &Row, b: &Row, by: &[SortKey]) -> Ordering {
        let differing = by.iter().find(|&&(at, _)| a.0[at] != b.0[at]);
        differing.map_or(Ordering::Equal, |&key| self.sortable(a, key).cmp(&self.sortable(b, key)))
    }

    /// An integer that rises as the cell moves down the table.
    fn sortable(&self, row: &Row, (at, falling): SortKey) -> u64 {
        let rising = match self.columns.schema.columns[at].kind {
            ColumnType::Text => self.places[row.id(at) as usize].into(),
            ColumnType::Float32 => (if row.id(at) >> 31 == 0 { row.id(at) | 1 << 31 } else { !row.id(at) }).into(),
            _ => row.0[at],
        };
        if falling { !rising } else { rising }
    }
}
