//! The rows that a search of a table found.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use sensemill_table::Batch;

/// Some consecutive rows of a table, read column by column.
#[derive(Default)]
pub struct Rows(pub(super) Vec<Stretch>);

/// Those within one row group.
pub(super) struct Stretch {
    pub rows: Range<usize>,
    /// The table's first column.
    pub keys: Arc<Batch>,
    pub others: Vec<(&'static str, Arc<Batch>)>,
}

impl Stretch {
    fn batch(&self, column: &str) -> &Batch {
        self.others.iter().find(|(name, _)| *name == column).map_or(&self.keys, |(_, batch)| batch)
    }
}

/// Consecutive rows with one key.
pub struct Run<'a> {
    pub key: &'a str,
    pub rows: usize,
    /// The first few cells of some column, and their scores.
    pub cells: Vec<String>,
    pub scores: Vec<f32>,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The runs of the column `key`, each with up to `limit` cells of `column` and of `score`.
    pub fn runs(&self, [key, column, score]: [&str; 3], limit: usize) -> Vec<Run<'_>> {
        let mut runs = Vec::<Run>::new();
        for stretch in &self.0 {
            let [keys, cells] = [key, column].map(|name| stretch.batch(name).text(name));
            let scores = stretch.batch(score).float32(score);
            for (row, key) in stretch.rows.clone().map(|row| (row, keys.get(row))) {
                // Equal keys are mostly one entry of a dictionary.
                let run = match runs.last_mut() {
                    Some(run) if std::ptr::eq(run.key, key) || run.key == key => run,
                    _ => runs.push_mut(Run { key, rows: 0, cells: Vec::new(), scores: Vec::new() }),
                };
                run.rows += 1;
                if run.rows <= limit {
                    run.cells.push(cells.get(row).to_owned());
                    run.scores.push(scores[row]);
                }
            }
        }
        runs
    }

    pub fn text(&self, column: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(move |stretch| {
            let cells = stretch.batch(column).text(column);
            stretch.rows.clone().map(move |row| cells.get(row))
        })
    }

    pub fn int32(&self, column: &'static str) -> impl Iterator<Item = i32> {
        self.0.iter().flat_map(move |it| &it.batch(column).int32(column)[it.rows.clone()]).copied()
    }

    pub fn int64(&self, column: &'static str) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(move |it| &it.batch(column).int64(column)[it.rows.clone()]).copied()
    }

    pub fn float32(&self, column: &'static str) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(move |it| &it.batch(column).float32(column)[it.rows.clone()]).copied()
    }

    /// The cells share the memory of their row group.
    pub fn bytes(&self, column: &'static str) -> impl Iterator<Item = Bytes> {
        self.0.iter().flat_map(move |stretch| {
            let cells = stretch.batch(column).bytes(column);
            let all = Bytes::from(cells.values().clone());
            stretch.rows.clone().map(move |row| all.slice_ref(cells.value(row)))
        })
    }

    /// Those of `cells`, one for each row, whose row has `value` in the column `key`.
    pub fn matching<T>(
        &self,
        key: &'static str,
        value: &str,
        cells: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        self.text(key).zip(cells).filter(move |row| row.0 == value).map(|row| row.1)
    }
}
