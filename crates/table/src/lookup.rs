use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use sensemill_base::Result;

use super::{Batch, Table};

/// Row groups beyond this many rows in all are decoded again for each key.
const KEPT_ROWS: usize = 32 << 20;

/// Finds rows by a table's first column, which must be text. Only the row groups that hold them are read, and those are
/// kept for later keys.
pub struct Lookup {
    table: Table,
    /// The first is the key.
    columns: Vec<String>,
    decoded: Vec<Mutex<Option<Batch>>>,
    kept_rows: AtomicUsize,
}

impl Table {
    /// The rows whose first column, which must be text, is `key`.
    pub fn lookup(&self, key: &str, columns: &[&str]) -> Result<Vec<Batch>> {
        Lookup::new(self.clone(), columns).get(key)
    }

    /// The rows whose first column, which must be text, lies in `keys`. Only the row groups that hold them are read.
    pub fn between(&self, keys: Range<&str>, columns: &[&str]) -> Result<Vec<Batch>> {
        Lookup::new(self.clone(), columns).between(keys)
    }
}

impl Lookup {
    pub fn new(table: Table, columns: &[&str]) -> Self {
        let columns = table.first_column().into_iter().chain(columns.iter().copied()).map(String::from).collect();
        let decoded = table.group_rows().map(|_| Mutex::default()).collect();
        Self { table, columns, decoded, kept_rows: AtomicUsize::new(0) }
    }

    pub fn get(&self, key: &str) -> Result<Vec<Batch>> {
        self.between(key..&format!("{key}\0"))
    }

    pub fn between(&self, keys: Range<&str>) -> Result<Vec<Batch>> {
        let mut found = Vec::new();
        for group in self.table.groups_between(&keys) {
            let batch = self.group(group)?;
            let [start, end] = [keys.start, keys.end].map(|key| self.rows_below(&batch, key));
            if start < end {
                found.push(Batch(batch.0.slice(start, end - start)));
            }
        }
        Ok(found)
    }

    fn group(&self, index: usize) -> Result<Batch> {
        let mut kept = self.decoded[index].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(batch) = &*kept {
            return Ok(batch.clone());
        }
        let batch = self.table.look_in_group(index, &self.columns.iter().map(String::as_str).collect::<Vec<_>>())?;
        if self.kept_rows.fetch_add(batch.len(), Relaxed) < KEPT_ROWS {
            *kept = Some(batch.clone());
        }
        Ok(batch)
    }

    fn rows_below(&self, batch: &Batch, key: &str) -> usize {
        let (keys, mut rows) = (batch.text(&self.columns[0]), 0..batch.len());
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            if keys.get(middle) < key { rows.start = middle + 1 } else { rows.end = middle }
        }
        rows.start
    }
}
