//! Writes a table again, shorter and more tightly compressed.

use std::ops::Range;
use std::path::PathBuf;

use sensemill_base::{Interner, Result};
use sensemill_table::{Batch, ColumnType, Rows, Schema, Table};

use super::coarse::Coarsener;

/// A text column of this name quotes the corpus, and is emptied.
const QUOTE: &str = "sentence";
const ZSTD_LEVEL: i32 = 16;
/// Larger than a build's, as each row group has its own dictionaries.
const GROUP_ROWS: usize = 1 << 19;
/// Of a table's files, for one task.
const STRETCH_ROWS: usize = 2 << 20;
const STRETCH_GROUPS: usize = 256;

/// What is kept of each run of rows that agree in `keys`. The best of a run come first.
#[derive(Clone, Copy)]
pub struct Cut {
    pub keys: &'static [&'static str],
    pub rows: usize,
    /// The floats of later rows are rounded.
    pub exact: usize,
    /// A row that fails this is left out, wherever it stands.
    pub keeps: fn(&Batch, usize) -> bool,
}

impl Cut {
    pub const NOTHING: Self = Self { keys: &[], rows: usize::MAX, exact: usize::MAX, keeps: |_, _| true };
}

struct Row {
    batch: u32,
    row: u32,
    is_rounded: bool,
}

/// Runs of a table's parts.
pub fn stretches(table: &Table) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut rows, mut groups) = (Vec::new(), 0, 0, 0);
    for index in 0..table.part_count() {
        let part = table.part(index);
        (rows, groups) = (rows + part.rows(), groups + part.group_rows().len());
        if rows >= STRETCH_ROWS || groups >= STRETCH_GROUPS || index + 1 == table.part_count() {
            ranges.push(std::mem::replace(&mut start, index + 1)..index + 1);
            (rows, groups) = (0, 0);
        }
    }
    ranges
}

pub fn rewrite(
    table: &Table,
    parts: Range<usize>,
    (cut, coarsener): (Cut, Option<&Coarsener>),
    mut schema: Schema,
    path: PathBuf,
) -> Result<()> {
    schema.columns.retain(|column| table.has_column(&column.name));
    schema.columns.iter_mut().for_each(|column| column.dense = false);
    let has_bytes = schema.columns.iter().any(|column| column.kind == ColumnType::Bytes);
    schema.group_rows = if has_bytes { schema.group_rows } else { Some(GROUP_ROWS) };
    let (names, mut batches) = (Vec::from_iter(schema.columns.iter().map(|it| it.name.as_str())), Vec::new());
    for part in parts {
        batches.extend(table.part(part).batches(&names).collect::<Result<Vec<_>>>()?);
    }
    let rows = kept(&batches, cut);
    let places = Vec::from_iter(0..rows.len());
    let (mut writer, rows, batches) = (Rows::new(path, &schema, &places).compressed(ZSTD_LEVEL), &rows, &batches);
    for column in &schema.columns {
        let name = column.name.as_str();
        writer = match column.kind {
            ColumnType::Int32 => writer.int32(name, cells(rows, batches.iter().map(|it| it.int32(name)).collect())),
            ColumnType::Int64 => writer.int64(name, cells(rows, batches.iter().map(|it| it.int64(name)).collect())),
            ColumnType::Float32 => {
                let cell = cells(rows, batches.iter().map(|it| it.float32(name)).collect());
                writer.float32(name, move |at| if rows[*at].is_rounded { rounded(cell(at)) } else { cell(at) })
            }
            ColumnType::Text if name == QUOTE => writer.text(name, |_| ""),
            ColumnType::Text => {
                let (texts, mut values) = (Vec::from_iter(batches.iter().map(|it| it.text(name))), Interner::default());
                let ids: Vec<u32> =
                    rows.iter().map(|it| values.intern(texts[it.batch as usize].get(it.row as usize))).collect();
                let cell = move |&at: &usize| texts[rows[at].batch as usize].get(rows[at].row as usize);
                match 2 * values.len() > ids.len() {
                    true => writer.text(name, cell),
                    false => writer.ids(name, move |&at| ids[at], move |id| values[id].to_owned()),
                }
            }
            ColumnType::Bytes => {
                let table = &schema.name;
                writer.bytes(name, move |&at, out| {
                    let (batch, row) = (&batches[rows[at].batch as usize], rows[at].row as usize);
                    match coarsener {
                        Some(coarsener) => coarsener.append([table, name], batch, row, out),
                        None => out.extend_from_slice(batch.bytes(name).value(row)),
                    }
                })
            }
        };
    }
    writer.write()
}

fn cells<'a, T: Copy>(rows: &'a [Row], columns: Vec<&'a [T]>) -> impl Fn(&usize) -> T + 'a {
    move |&at| columns[rows[at].batch as usize][rows[at].row as usize]
}

/// Down, by less than 7%. It keeps the order of any two numbers, or makes them equal.
fn rounded(number: f32) -> f32 {
    f32::from_bits(number.to_bits() & 0xFFF8_0000)
}

fn kept(batches: &[Batch], Cut { keys, rows: most, exact, keeps }: Cut) -> Vec<Row> {
    let (mut rows, mut last, mut place) = (Vec::new(), vec![""; keys.len()], 0);
    for (number, batch) in (0..).zip(batches) {
        let columns: Vec<_> = keys.iter().map(|key| batch.text(key)).collect();
        for row in 0..batch.len() {
            for (column, last) in columns.iter().zip(&mut last) {
                place = if std::mem::replace(last, column.get(row)) == *last { place } else { 0 };
            }
            if place < most && keeps(batch, row) {
                rows.push(Row { batch: number, row: row as u32, is_rounded: place >= exact });
            }
            place += 1;
        }
    }
    rows
}
