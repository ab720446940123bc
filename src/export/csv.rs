//! A table as CSV by RFC 4180, with LF line ends.

use sensemill_base::Result;
use sensemill_table::{Batch, Column, ColumnType, Schema};

use super::format::{Format, Layout, Source};
use crate::build::Build;
use crate::formats::output::{Sink, csv_field, push_all, push_number, stream};

pub const FORMAT: Format = Format { name: "csv", layout: Layout::Tables { list: tables, ending: ".csv" }, write };

fn tables(build: &Build) -> Vec<&str> {
    let is_for_programs =
        |schema: Schema| schema.internal || schema.columns.iter().any(|it| it.kind == ColumnType::Bytes);
    // A table that cannot be read is listed, so that its export fails.
    let names = build.manifest().tables.keys().map(String::as_str);
    names.filter(|table| !build.schema(table).is_ok_and(is_for_programs)).collect()
}

fn write(&Source { build, options, part: name, .. }: &Source, sink: &mut Sink) -> Result<()> {
    // No cell is to start as a spreadsheet's formula does.
    let guarded = !options.verbatim;
    let table = build.table(name)?;
    let schema = build.schema(name)?;
    let columns: Vec<&Column> = schema.columns.iter().filter(|column| table.has_column(&column.name)).collect();
    let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    writeln!(sink, "{}", names.join(","))?;
    let render = |batch: &Batch| {
        let end = |index| if index + 1 < names.len() { b',' } else { b'\n' };
        let cells: Vec<Cells> =
            columns.iter().enumerate().map(|(index, column)| Cells::of(batch, column, guarded, end(index))).collect();
        let bytes: usize = cells.iter().flat_map(|cells| &cells.rows).map(|span| span.length as usize).sum();
        let mut out = Vec::with_capacity(bytes + SHORT);
        (0..batch.len()).for_each(|row| cells.iter().for_each(|cells| cells.push(row, &mut out)));
        out
    };
    stream(&table, &names, render, |bytes| sink.put(bytes))
}

/// A field of up to this many bytes is copied as a block of that size, which needs no call.
const SHORT: usize = 32;
const REMEMBERED_BITS: u32 = 12;

/// A column of a row group. Values repeat, so each is spelled once, with the byte that ends it.
struct Cells {
    fields: Vec<u8>,
    rows: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    start: usize,
    length: u32,
}

impl Cells {
    fn of(batch: &Batch, Column { name, kind, .. }: &Column, guarded: bool, end: u8) -> Self {
        let mut fields = Vec::new();
        let mut spell = |write: &dyn Fn(&mut Vec<u8>)| {
            let start = fields.len();
            write(&mut fields);
            fields.push(end);
            Span { start, length: (fields.len() - start) as u32 }
        };
        let rows = match kind {
            ColumnType::Int32 => numbers(batch.int32(name), |number| number as u64, spell),
            ColumnType::Int64 => numbers(batch.int64(name), |number| number as u64, spell),
            ColumnType::Float32 => numbers(batch.float32(name), |number| number.to_bits().into(), spell),
            ColumnType::Text => batch.text(name).map(|text| spell(&|out| push_all(out, [&csv_field(text, guarded)]))),
            ColumnType::Bytes => unreachable!("no table with bytes is listed"),
        };
        fields.extend([0; SHORT]);
        Self { fields, rows }
    }

    #[inline]
    fn push(&self, row: usize, out: &mut Vec<u8>) {
        let (start, length, before) = (self.rows[row].start, self.rows[row].length as usize, out.len());
        if length <= SHORT {
            out.extend_from_slice(&self.fields[start..start + SHORT]);
            out.truncate(before + length);
        } else {
            out.extend_from_slice(&self.fields[start..start + length]);
        }
    }
}

/// A number is spelled again only if another has since taken its place in a small table.
fn numbers<T: Copy + serde::Serialize>(
    numbers: &[T],
    bits_of: impl Fn(T) -> u64,
    mut spell: impl FnMut(&dyn Fn(&mut Vec<u8>)) -> Span,
) -> Vec<Span> {
    let mut remembered: Vec<Option<(u64, Span)>> = vec![None; 1 << REMEMBERED_BITS];
    let span = |&number: &T| {
        let bits = bits_of(number);
        match &mut remembered[(bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - REMEMBERED_BITS)) as usize] {
            Some((known, span)) if *known == bits => *span,
            place => place.insert((bits, spell(&|out| push_number(out, number)))).1,
        }
    };
    numbers.iter().map(span).collect()
}
