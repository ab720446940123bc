//! Tables that name their columns: Parquet, and CSV or TSV with a header.

use std::path::Path;

use arrow_array::{Array, ArrayRef, Float64Array, LargeStringArray};
use arrow_schema::DataType;
use parquet::arrow::ProjectionMask;
use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Column, ColumnType, Schema};

use super::Row;
use super::collector::Collector;
use super::row::{Columns, excerpt, number_cell};
use crate::formats::delimited::{self, Dialect, Rows, Style, is_number, position};
use crate::formats::{arrays, input};

fn find(names: &[impl AsRef<str>], column: &Column) -> Option<usize> {
    let other = match column.name.as_str() {
        "count" => "freq",
        "neighbor" => "neighbour",
        "neighbor_pos" => "neighbour_pos",
        name => name,
    };
    position(names, &column.name).or_else(|| position(names, other))
}

/// A line with two of the table's columns and no number, which a row that happens to hold their names would have.
pub fn find_header(head: &str, schema: &Schema) -> Option<Dialect> {
    Dialect::headed(head, Style::WORDS, |names| {
        schema.columns.iter().filter(|column| find(names, column).is_some()).count() >= 2
            && !names.iter().any(|name| is_number(name))
    })
}

/// The place in the schema and the place in the file of each column that both have.
fn match_columns(path: &Path, names: &[String], columns: &Columns) -> Result<Vec<(usize, usize)>> {
    let schema = columns.schema;
    let given = |name: &str| columns.at(name).is_some_and(|at| find(names, &schema.columns[at]).is_some());
    if let Some(missing) =
        schema.columns.iter().find(|column| !given(&column.name) && !columns.is_implied(column, given))
    {
        let (table, column, names) = (&schema.name, &missing.name, names.join(", "));
        return Err(Error::bad_file(path, format!("`{table}` needs the column `{column}`, but the file has: {names}")));
    }
    Ok(schema.columns.iter().enumerate().filter_map(|(at, column)| Some((at, find(names, column)?))).collect())
}

fn may_be_null(column: &Column) -> bool {
    column.optional || column.name == "hypernym_sense"
}

pub fn read_delimited(path: &Path, dialect: &Dialect, collector: &mut Collector) -> Result<()> {
    let (places, schema) = (match_columns(path, &dialect.header, &collector.columns)?, collector.columns.schema);
    let marks: Vec<_> = places.iter().map(|&(_, place)| dialect.decimal_mark(place)).collect();
    let mut push = |cells: delimited::Row| {
        cells.check_width(dialect.header.len())?;
        let mut row = Row::EMPTY;
        for (&(at, place), mark) in places.iter().zip(&marks) {
            let (column, text) = (&schema.columns[at], cells.text(place)?.trim_matches(' '));
            let misfit = |fault| format!("the column `{}` needs numbers, but `{}` {fault}", column.name, excerpt(text));
            match column.kind {
                ColumnType::Text => collector.names.put(&mut row, at, text),
                _ if text.is_empty() && may_be_null(column) => {}
                _ => row.set(at, number_cell(column, mark.parse(text.trim()).map_err(misfit)?)?),
            }
        }
        collector.push(row)
    };
    let mut rows = Rows::new(path, dialect, input::open_text(path)?);
    while let Some(cells) = rows.next_row()? {
        push(cells).map_err(|cause| Error::bad_line(path, cells.line, cause))?;
    }
    Ok(())
}

enum Values {
    Text(LargeStringArray),
    Numbers(Float64Array),
}

impl Values {
    fn of(column: &Column, array: &ArrayRef) -> Result<Self, String> {
        let kind = match array.data_type() {
            DataType::Dictionary(_, values) => values,
            kind => kind,
        };
        let of_column = |cause| format!("the column `{}` {cause}", column.name);
        // A column of nothing but nulls gets whatever type its writer likes.
        let is_blank = array.logical_null_count() == array.len();
        match column.kind {
            ColumnType::Text if is_blank || kind.is_string() || kind.is_integer() && column.name == "sense" => {
                arrays::texts(array).map(Self::Text).map_err(of_column)
            }
            ColumnType::Text => Err(format!("the column `{}` needs text, but holds {kind}", column.name)),
            _ if is_blank || kind.is_numeric() => arrays::numbers(array).map(Self::Numbers).map_err(of_column),
            _ => Err(format!("the column `{}` needs numbers, but holds {kind}", column.name)),
        }
    }
}

pub fn read_parquet(path: &Path, collector: &mut Collector) -> Result<()> {
    let builder = input::open_parquet(path)?;
    let names: Vec<String> = builder.schema().fields().iter().map(|field| field.name().clone()).collect();
    let (places, schema) = (match_columns(path, &names, &collector.columns)?, collector.columns.schema);
    let wanted = ProjectionMask::roots(builder.parquet_schema(), places.iter().map(|&(_, place)| place));
    let mut number = 0;
    for batch in builder.with_projection(wanted).with_batch_size(1 << 13).build().at(path)? {
        let batch = batch.map_err(|cause| Error::bad_file(path, cause))?;
        let values = |&(at, place): &(usize, usize)| Ok((at, Values::of(&schema.columns[at], &batch[&names[place]])?));
        let values = places.iter().map(values).collect::<Result<Vec<_>, String>>();
        let values = values.map_err(|cause| Error::bad_file(path, cause))?;
        for index in 0..batch.num_rows() {
            number += 1;
            push_values(&values, index, collector)
                .map_err(|cause| Error::bad_file(path, format!("row {number}: {cause}")))?;
        }
    }
    Ok(())
}

fn push_values(values: &[(usize, Values)], index: usize, collector: &mut Collector) -> Result<(), String> {
    let mut row = Row::EMPTY;
    for &(at, ref values) in values {
        let column = &collector.columns.schema.columns[at];
        match values {
            Values::Text(texts) if texts.is_valid(index) => collector.names.put(&mut row, at, texts.value(index)),
            Values::Numbers(numbers) if numbers.is_valid(index) => {
                row.set(at, number_cell(column, numbers.value(index))?)
            }
            Values::Text(_) if may_be_null(column) => collector.names.put(&mut row, at, ""),
            Values::Numbers(_) if may_be_null(column) => {}
            _ => return Err(format!("the column `{}` is null", column.name)),
        }
    }
    collector.push(row)
}
