//! A table as CSV by RFC 4180, with LF line ends.

use std::borrow::Cow;

use super::{Sink, push_number, stream};
use crate::base::{Error, Result, Strings};
use crate::pipeline::Build;
use crate::table::{Batch, Column, ColumnType, Schema};

fn schema_of(build: &Build, table: &str) -> Option<&'static Schema> {
    Schema::named(&build.manifest().tables.get(table)?.schema).filter(|schema| !schema.internal)
}

pub fn tables(build: &Build) -> Vec<&str> {
    build.manifest().tables.keys().map(String::as_str).filter(|table| schema_of(build, table).is_some()).collect()
}

/// With `guarded`, no cell starts as a spreadsheet's formula does.
pub fn write(build: &Build, name: &str, guarded: bool, sink: &mut Sink) -> Result<()> {
    let table = build.table(name)?;
    let schema = schema_of(build, name).ok_or_else(|| Error::Failed(format!("`{name}` has no documented columns")))?;
    let columns: Vec<&Column> = schema.columns.iter().filter(|column| table.has_column(&column.name)).collect();
    let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    writeln!(sink, "{}", names.join(","))?;
    let render = |batch: &Batch| {
        let cells: Vec<Cells> = columns.iter().map(|column| Cells::of(batch, column, guarded)).collect();
        let mut out = Vec::with_capacity(batch.len() * 10 * cells.len());
        for row in 0..batch.len() {
            for (index, cells) in cells.iter().enumerate() {
                cells.push(row, &mut out);
                out.push(if index + 1 < names.len() { b',' } else { b'\n' });
            }
        }
        out
    };
    stream(&table, &names, render, |bytes| sink.put(bytes))
}

enum Cells<'a> {
    /// Each distinct string as a field, and each row's.
    Text(Strings, Vec<u32>),
    Int32(&'a [i32]),
    Int64(&'a [i64]),
    Float32(&'a [f32]),
}

impl<'a> Cells<'a> {
    fn of(batch: &'a Batch, Column { name, kind, .. }: &Column, guarded: bool) -> Self {
        match kind {
            ColumnType::Int32 => Self::Int32(batch.int32(name)),
            ColumnType::Int64 => Self::Int64(batch.int64(name)),
            ColumnType::Float32 => Self::Float32(batch.float32(name)),
            ColumnType::Bytes => unreachable!("only internal tables hold bytes"),
            ColumnType::Text => {
                let mut fields = Strings::default();
                let rows = batch.text(name).map(|text| fields.push(&field(text, guarded)));
                Self::Text(fields, rows)
            }
        }
    }

    #[inline]
    fn push(&self, row: usize, out: &mut Vec<u8>) {
        match self {
            Self::Text(fields, rows) => out.extend_from_slice(fields[rows[row]].as_bytes()),
            Self::Int32(numbers) => push_number(out, numbers[row]),
            Self::Int64(numbers) => push_number(out, numbers[row]),
            Self::Float32(numbers) => push_number(out, numbers[row]),
        }
    }
}

fn field(text: &str, guarded: bool) -> Cow<'_, str> {
    let guard = if guarded && text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        ["\"", guard, &text.replace('"', "\"\""), "\""].concat().into()
    } else if guard.is_empty() {
        text.into()
    } else {
        [guard, text].concat().into()
    }
}
