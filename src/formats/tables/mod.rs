//! Tables that users supply: Parquet, CSV or TSV with a header, or the original tools' files.
//!
//! Each reader gives rows in the schema's columns, with gaps. `names` fills the gaps that other cells imply, `store`
//! holds the rows, and `sorted` merges, scores, orders and ranks them.

mod collector;
mod headed;
mod item_lists;
mod names;
mod original;
pub mod original_writer;
mod row;
mod scores;
mod sorted;
mod store;

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_table::{ColumnType, Schema};

use self::collector::Collector;
pub use self::row::Row;
pub use self::sorted::Sorted;
use super::input;

pub fn read(schema: &'static Schema, paths: &[&Path]) -> Result<Sorted> {
    if schema.internal || schema.columns.iter().any(|column| column.kind == ColumnType::Bytes) {
        let way_out = "take it from another build with `--input lexicon=DIR`";
        return Err(Error::Usage(format!("`{}` is an internal table and cannot be supplied: {way_out}", schema.name)));
    }
    let mut collector = Collector::new(schema);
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
