//! The user's list of pairs to compare.

use std::path::Path;

use sensemill_base::{Error, Result};

use super::delimited::{Sheet, column};

const FIRST: &[&str] = &["word1", "term1", "synset1", "node1", "first", "source"];
const SECOND: &[&str] = &["word2", "term2", "synset2", "node2", "second", "target"];
const EXPECTED: &str = "expected two words, synsets or nodes on each line";

/// The first two columns, or those that a header names. The items keep their case.
pub fn read_item_pairs(path: &Path) -> Result<Vec<[String; 2]>> {
    let of_header = |row: &[&str]| Some([column(row, FIRST)?, column(row, SECOND)?]);
    let of_row = |row: &[&str]| row.get(..2).filter(|pair| !pair.contains(&"")).map(|_| [0, 1]);
    let found = Sheet::headed_or_bare(path, of_header, of_row)?;
    let ((sheet, columns), mut pairs) = (found.ok_or_else(|| Error::bad_file(path, EXPECTED))?, Vec::new());
    sheet.for_each_row(|row| {
        let cell = |at: usize| row.get(at).filter(|cell| !cell.is_empty()).ok_or(EXPECTED);
        let pair = [cell(columns[0])?, cell(columns[1])?];
        pairs.push(pair.map(|item| item.replace(['\t', '\r', '\n'], " ")));
        Ok(())
    })?;
    Ok(pairs)
}
