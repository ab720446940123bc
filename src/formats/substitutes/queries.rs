//! Texts to find substitutes in: a table with a target in each row, or plain lines with one target for all.

use std::ops::Range;
use std::path::Path;

use sensemill_base::{Error, Result};

use super::parse_pos;
use crate::formats::delimited::{Sheet, column};
use crate::formats::input::{Lines, extension};
use crate::substitute::Query;

const TEXT: &[&str] = &["text", "context", "sentence"];
const WORD: &[&str] = &["word", "target"];

/// `START` or `START,END`, in characters from 0. With no end, the range is empty.
pub fn parse_position(text: &str) -> Result<Range<usize>, String> {
    let (start, end) = text.split_once([',', '-']).unwrap_or((text, text));
    match (start.trim().parse(), end.trim().parse()) {
        (Ok(start), Ok(end)) if start <= end => Ok(start..end),
        _ => Err(format!("`{text}` is not a position: give START or START,END, in characters from 0")),
    }
}

/// `template` gives what a row leaves open. A query with no id of its own is numbered from 1.
pub fn read(path: &Path, template: &Query) -> Result<Vec<Query>> {
    let has_target = !template.word.is_empty() || template.position.is_some();
    // Any sentence with the word "text" in it could pass for a header.
    if has_target && !["csv", "tsv"].contains(&extension(path).as_str()) {
        return read_lines(path, template);
    }
    let text_column = |row: &[&str]| column(row, TEXT).filter(|_| has_target || column(row, WORD).is_some());
    match Sheet::headed(path, text_column)? {
        Some((sheet, _)) => read_table(&sheet, template),
        None if has_target => read_lines(path, template),
        None => Err(Error::bad_file(path, "expected a header with `text` and `word`; for plain lines, give --word")),
    }
}

/// Each line's number is its id.
pub fn read_lines(path: &Path, template: &Query) -> Result<Vec<Query>> {
    let (mut lines, mut queries) = (Lines::open(path)?, Vec::new());
    while let Some((number, text)) = lines.next_line()? {
        if !text.trim().is_empty() {
            queries.push(Query { id: number.to_string(), text: text.into(), ..template.clone() });
        }
    }
    Ok(queries)
}

fn read_table(sheet: &Sheet, template: &Query) -> Result<Vec<Query>> {
    let (header, mut queries) = (sheet.header(), Vec::new());
    sheet.for_each_raw_row(|row| {
        let cell = |names: &[&str]| row.get(column(&header, names)?).copied().filter(|cell| !cell.is_empty());
        let nth = |text: &str| text.parse().map_err(|_| format!("the occurrence `{text}` is not a number from 1"));
        let position = cell(&["position", "target_position", "positions"]).map(parse_position).transpose()?;
        let list =
            |text: &str| text.split([';', ',']).map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect();
        queries.push(Query {
            id: cell(&["id", "context_id"]).map_or_else(|| (queries.len() + 1).to_string(), Into::into),
            text: cell(TEXT).ok_or("the row has no text")?.into(),
            word: cell(WORD).unwrap_or(&template.word).into(),
            position: position.or(template.position.clone()),
            nth: cell(&["occurrence"]).map(nth).transpose()?.or(template.nth),
            pos: cell(&["pos", "target_pos"]).map(parse_pos).transpose()?.or(template.pos),
            candidates: cell(&["candidates"]).map_or_else(|| template.candidates.clone(), list),
        });
        Ok(())
    })?;
    Ok(queries)
}
