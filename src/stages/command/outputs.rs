//! The tables that a command declares, and the check of what it wrote.

use std::path::Path;
use std::str::FromStr;

use arrow_array::{Array, Float64Array, LargeStringArray, RecordBatch};
use arrow_schema::DataType;
use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Job, Part};
use sensemill_table::{Column, ColumnType, Schema};
use serde::{Deserialize, Serialize};

use crate::formats::{arrays, input, tables};
use crate::schemas;
use crate::stages::supplied_rows;

const PART_ROWS: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub table: String,
    #[serde(default)]
    columns: Vec<String>,
}

impl Output {
    pub fn schema(&self) -> Result<&'static Schema, String> {
        let table = &self.table;
        match (schemas::named(table), self.columns.is_empty()) {
            (Some(schema), true) if !schema.internal => return Ok(schema),
            (Some(_), true) => return Err(format!("`{table}` is an internal table, which a command cannot write")),
            (Some(_), false) => {
                return Err(format!("`{table}` is one of sensemill's tables: drop `columns`, or rename it"));
            }
            (None, true) => return Err(format!("the table `{table}` needs `columns`")),
            (None, false) => {}
        }
        let columns: Vec<Column> = self.columns.iter().map(|text| column(text)).collect::<Result<_, _>>()?;
        let key: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        if let Some(name) = key.iter().find(|&name| key.iter().filter(|&other| other == name).count() > 1) {
            return Err(format!("the table `{table}` has two columns `{name}`"));
        }
        Ok(Box::leak(Box::new(Schema { name: table.clone(), key, internal: true, columns, ..Schema::default() })))
    }
}

fn column(text: &str) -> Result<Column, String> {
    let (name, kind) = text.trim().rsplit_once(' ').unwrap_or_default();
    let kind = serde_json::from_value(kind.into()).ok().filter(|&kind| kind != ColumnType::Bytes);
    let kind =
        kind.ok_or_else(|| format!("the column `{text}` must be a name and then text, int32, int64 or float32"))?;
    Ok(Column::new(name.trim(), kind))
}

/// One of our tables is read as if the user had supplied it. Any other keeps its rows and their order.
pub fn take(schema: &'static Schema, path: &Path, job: &Job, part: &Part) -> Result<()> {
    let file = input::open_parquet(path)?;
    if schemas::named(&schema.name).is_some() {
        if file.metadata().file_metadata().num_rows() == 0 {
            return Ok(());
        }
        let sorted = tables::read(schema, &[path])?;
        let merged = sorted.ranges().into_iter().map(|range| supplied_rows::write(&sorted, schema, range, part));
        let repeats = ("rows that repeat a key", merged.sum::<Result<usize>>()? as u64);
        let left_out = sorted.left_out.into_iter().chain([repeats]).filter(|&(_, count)| count > 0);
        left_out.for_each(|(reason, count)| job.note(format!("left out {reason}: {count}")));
        return Ok(());
    }
    let found: Vec<&str> = file.schema().fields().iter().map(|field| field.name().as_str()).collect();
    if found.len() != schema.key.len() || !schema.key.iter().all(|name| found.contains(&name.as_str())) {
        let (found, declared) = (found.join(", "), schema.key.join(", "));
        return Err(Error::bad_file(path, format!("its columns are {found}, but the pipeline declares {declared}")));
    }
    for batch in file.with_batch_size(PART_ROWS).build().at(path)? {
        let batch = batch.map_err(|cause| Error::bad_file(path, cause))?;
        let cells = schema.columns.iter().map(|column| cells(column, &batch)).collect::<Result<Vec<_>, _>>();
        write(schema, &cells.map_err(|cause| Error::bad_file(path, cause))?, batch.num_rows(), part)?;
    }
    Ok(())
}

/// A column in its declared type.
enum Cells {
    Text(LargeStringArray),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float32(Float64Array),
}

/// Nothing is lost on the way, but for a float's precision.
fn cells(Column { name, kind, .. }: &Column, batch: &RecordBatch) -> Result<Cells, String> {
    let array = &batch[name];
    let found = if let DataType::Dictionary(_, values) = array.data_type() { values } else { array.data_type() };
    let (fits, needed) = match kind {
        ColumnType::Text | ColumnType::Bytes => (found.is_string(), "text"),
        ColumnType::Int32 | ColumnType::Int64 => (found.is_integer(), "integers"),
        ColumnType::Float32 => (found.is_numeric(), "numbers"),
    };
    if array.logical_null_count() > 0 {
        return Err(format!("the column `{name}` holds nulls"));
    }
    if !fits {
        return Err(format!("the column `{name}` needs {needed}, but holds {found}"));
    }
    let cells = match kind {
        ColumnType::Text | ColumnType::Bytes => arrays::texts(array).map(Cells::Text),
        ColumnType::Int32 => integers(array).map(Cells::Int32),
        ColumnType::Int64 => integers(array).map(Cells::Int64),
        ColumnType::Float32 => arrays::numbers(array).map(Cells::Float32),
    };
    cells.map_err(|cause| format!("the column `{name}` {cause}"))
}

/// By way of their digits, as a float would round the largest.
fn integers<T: FromStr>(array: &dyn Array) -> Result<Vec<T>, String> {
    let parse = |digits: &str| digits.parse().map_err(|_| format!("holds {digits}, which does not fit its type"));
    arrays::texts(array)?.iter().flatten().map(parse).collect()
}

fn write(schema: &Schema, cells: &[Cells], count: usize, part: &Part) -> Result<()> {
    let numbers: Vec<usize> = (0..count).collect();
    let mut rows = part.rows(&schema.name, &numbers);
    for (Column { name, .. }, cells) in schema.columns.iter().zip(cells) {
        rows = match cells {
            Cells::Text(texts) => rows.text(name, |&row| texts.value(row)),
            Cells::Int32(values) => rows.int32(name, |&row| values[row]),
            Cells::Int64(values) => rows.int64(name, |&row| values[row]),
            Cells::Float32(values) => rows.float32(name, |&row| values.value(row) as f32),
        };
    }
    rows.write()
}
