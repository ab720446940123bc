//! Tables that users supply: Parquet, CSV or TSV with a header, or the original tools' files.
//!
//! Each reader gives rows in the schema's columns, with gaps. `names` fills the gaps that other cells imply, `store`
//! holds the rows, and `sorted` merges, scores, orders and ranks them.

mod headed;
mod item_lists;
mod names;
mod original;
pub mod original_writer;
mod row;
mod scores;
mod sorted;
mod store;

use std::collections::BTreeMap;
use std::path::Path;

use sensemill_base::{Error, Map, Result};
use sensemill_table::{ColumnType, Schema};

use self::names::Names;
use self::row::Columns;
pub use self::row::Row;
pub use self::sorted::Sorted;
use self::store::Store;
use super::input;

/// The rows read so far.
struct Collector {
    columns: Columns,
    names: Names,
    rows: Store,
    /// JoBimText's totals of words and features, by their names and tags.
    totals: Map<(u32, u32), u64>,
    left_out: BTreeMap<&'static str, u64>,
}

impl Collector {
    fn leave_out(&mut self, reason: &'static str) {
        *self.left_out.entry(reason).or_default() += 1;
    }

    fn push(&mut self, mut row: Row) -> Result<(), String> {
        self.names.complete(&self.columns, &mut row)?;
        if self.columns.is_loop(&row) {
            self.leave_out("rows that join a word or sense to itself");
            return Ok(());
        }
        self.rows.push(&row).map_err(|cause| cause.to_string())
    }
}

pub fn read(schema: &'static Schema, paths: &[&Path]) -> Result<Sorted> {
    if schema.internal || schema.columns.iter().any(|column| column.kind == ColumnType::Bytes) {
        let way_out = "take it from another build with `--input lexicon=DIR`";
        return Err(Error::Usage(format!("`{}` is an internal table and cannot be supplied: {way_out}", schema.name)));
    }
    let (columns, rows) = (Columns::of(schema), Store::new(schema));
    let mut collector =
        Collector { columns, names: Names::new(), rows, totals: Map::default(), left_out: BTreeMap::new() };
    for path in paths {
        let head = input::read_head(path)?;
        if input::is_parquet(&head) || input::extension(path) == "parquet" {
            headed::read_parquet(path, &mut collector)?;
        } else if let Some(dialect) = headed::find_header(&head, schema) {
            headed::read_delimited(path, &dialect, &mut collector)?;
        } else {
            original::read(path, &head, &mut collector)?;
        }
    }
    match paths {
        [path, ..] if collector.rows.is_empty() => {
            let hint =
                if collector.totals.is_empty() { "" } else { ": totals need the word-feature counts beside them" };
            Err(Error::bad_file(path, format!("no rows for the table `{}`{hint}", schema.name)))
        }
        _ => Sorted::new(collector),
    }
}
