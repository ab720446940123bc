use std::collections::BTreeMap;

use sensemill_base::Map;
use sensemill_table::Schema;

use super::names::Names;
use super::row::{Columns, Row};
use super::store::Store;

/// The rows read so far.
pub(super) struct Collector {
    pub columns: Columns,
    pub names: Names,
    pub rows: Store,
    /// JoBimText's totals of words and features, by their names and tags.
    pub totals: Map<(u32, u32), u64>,
    pub left_out: BTreeMap<&'static str, u64>,
}

impl Collector {
    pub fn new(schema: &'static Schema) -> Self {
        let (columns, rows) = (Columns::of(schema), Store::new(schema));
        Self { columns, names: Names::new(), rows, totals: Map::default(), left_out: BTreeMap::new() }
    }

    pub fn leave_out(&mut self, reason: &'static str) {
        *self.left_out.entry(reason).or_default() += 1;
    }

    pub fn push(&mut self, mut row: Row) -> Result<(), String> {
        self.names.complete(&self.columns, &mut row)?;
        if self.columns.is_loop(&row) {
            self.leave_out("rows that join a word or sense to itself");
            return Ok(());
        }
        self.rows.push(&row).map_err(|cause| cause.to_string())
    }
}
