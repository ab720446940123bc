//! Finds rows by a table's first column, which must be text. Only the row groups that hold them are read.

use std::ops::Range;

use sensemill_base::Result;

use super::{Batch, Table};

impl Table {
    /// The rows whose first column is `key`.
    pub fn lookup(&self, key: &str, columns: &[&str]) -> Result<Vec<Batch>> {
        self.between(key..&format!("{key}\0"), columns)
    }

    /// The rows whose first column lies in `keys`.
    pub fn between(&self, keys: Range<&str>, columns: &[&str]) -> Result<Vec<Batch>> {
        let (first, mut found) = (self.first_column().unwrap_or_default(), Vec::new());
        for group in self.groups_between(&keys) {
            let batch = self.read_group(group, &[&[first], columns].concat())?;
            let rows = batch.rows_between(first, &keys);
            found.extend((!rows.is_empty()).then(|| Batch(batch.0.slice(rows.start, rows.len()))));
        }
        Ok(found)
    }
}

impl Batch {
    /// The rows whose cell in a sorted text column lies in `keys`.
    pub fn rows_between(&self, column: &str, keys: &Range<&str>) -> Range<usize> {
        let cells = self.text(column);
        let rows_below = |key| {
            let mut rows = 0..self.len();
            while !rows.is_empty() {
                let middle = rows.start.midpoint(rows.end);
                if cells.get(middle) < key { rows.start = middle + 1 } else { rows.end = middle }
            }
            rows.start
        };
        rows_below(keys.start)..rows_below(keys.end)
    }
}
