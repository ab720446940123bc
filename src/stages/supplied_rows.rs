use std::ops::Range;

use sensemill_base::Result;
use sensemill_runner::Part;
use sensemill_table::{ColumnType, Schema};

use crate::formats::tables::Sorted;

/// Writes one of the ranges of a table that came from outside, and returns the rows that were merged into others.
pub fn write(table: &Sorted, schema: &Schema, range: Range<usize>, part: &Part) -> Result<usize> {
    let rows = table.rows(range.clone());
    let mut out = part.rows(&schema.name, &rows);
    for (at, column) in schema.columns.iter().enumerate() {
        out = match column.kind {
            ColumnType::Text => out.ids(&column.name, move |row| row.id(at), |id| &table.strings[id]),
            ColumnType::Int32 => out.int32(&column.name, move |row| row.whole(at) as i32),
            ColumnType::Int64 => out.int64(&column.name, move |row| row.whole(at)),
            ColumnType::Float32 => out.float32(&column.name, move |row| row.float(at)),
            ColumnType::Bytes => unreachable!("a table with bytes is refused"),
        };
    }
    out.write().map(|()| range.len() - rows.len())
}
