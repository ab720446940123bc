//! Lists of words and terms: one a line, or a column of a table.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::normal;

use super::corpus::without_markup;
use super::delimited::{Dialect, Sheet, Style, column, is_number};
use crate::wordnet::word_of;

const TERM: &[&str] = &["term", "word", "terms", "words"];
/// These name the terms only beside other columns, as alone on a line they may be terms.
const TERM_IN_TABLE: &[&str] = &["lemma", "phrase", "keyword", "concept", "expression", "name", "label"];
const STYLE: Style = Style { may_be_list: true, comment: Some("# "), ..Style::WORDS };
/// Far above any real term.
const MAX_TERM_BYTES: usize = 1000;

/// With single spaces, and without the padding of a fixed-width export or the markup that a corpus's text loses too.
pub(super) fn tidy(term: &str) -> Result<String, String> {
    if term.len() > MAX_TERM_BYTES {
        return Err(format!("a term is longer than {MAX_TERM_BYTES} bytes"));
    }
    Ok(normal(without_markup(term).trim_end_matches('\0')).split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The terms as they are spelled: one a line, or a column of a table. There must be one.
pub fn read_domain_terms(path: &Path) -> Result<Vec<String>> {
    let no_terms = || Error::bad_file(path, "the file holds no terms");
    let is_row = |row: &[&str]| row.len() == 1 || row[1..].iter().any(|cell| !cell.is_empty());
    let is_header = |row: &[&str]| named_column(row).is_some();
    let sheet = match Sheet::find(path, STYLE, &is_header, &is_row)? {
        Some(sheet) if sheet.dialect.has_header || has_columns(&sheet.dialect) => sheet,
        _ => Sheet::find(path, STYLE, &is_header, &|_| true)?.ok_or_else(no_terms)?,
    };
    let at = term_column(&sheet.dialect).map_err(|cause| Error::bad_file(path, cause))?;
    let (mut terms, mut sums, mut ends_in_total) = (Vec::new(), Vec::<f64>::new(), false);
    sheet.for_each_row(|row| {
        let cell = row.get(at).copied().unwrap_or_default();
        // A list that was typed may quote some terms and have a lone quote in another.
        let term = tidy(cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell))?;
        if !term.is_empty() {
            ends_in_total = add_to_sums(row, &mut sums) && is_total_label(&term);
            terms.push(term);
        }
        Ok(())
    })?;
    terms.truncate(terms.len() - usize::from(ends_in_total));
    if terms.is_empty() { Err(no_terms()) } else { Ok(terms) }
}

/// The same as a lexical resource spells its words.
pub fn read_words(path: &Path) -> Result<Vec<String>> {
    Ok(read_domain_terms(path)?.iter().map(|word| word_of(word)).collect())
}

/// Then a line with one cell above them is a title, and not a term.
fn has_columns(dialect: &Dialect) -> bool {
    dialect.sample.len() > 1 && dialect.cells(1).count() == dialect.sample.len()
}

/// The row "word 9" of a list of counts is no header.
fn named_column(row: &[&str]) -> Option<usize> {
    let is_table = row.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let found = column(row, TERM).or_else(|| column(row, TERM_IN_TABLE).filter(|_| is_table));
    found.filter(|_| !row.iter().any(|cell| is_number(cell)))
}

/// The one that the header names, or else the first that is not all numbers.
fn term_column(dialect: &Dialect) -> Result<usize, String> {
    let names = dialect.names();
    if let Some(at) = named_column(&names).filter(|_| dialect.has_header) {
        return Ok(at);
    }
    let holds_numbers = |&at: &usize| dialect.cells(at).skip(1).all(is_number);
    let is_named = |at: usize| !names[at].is_empty() && !is_number(names[at]) && dialect.cells(at).count() > 2;
    if (0..names.len()).filter(holds_numbers).any(is_named) {
        return Err(format!("the header needs a column `term` or `word`, but has: {}", names.join(", ")));
    }
    let found = (0..dialect.width().max(names.len())).find(|&at| !dialect.cells(at).all(is_number));
    found.ok_or_else(|| "the file holds numbers, and no terms".into())
}

/// Tells whether one of the row's numbers is the sum of those above it, give or take their rounding.
fn add_to_sums(row: &[&str], sums: &mut Vec<f64>) -> bool {
    sums.resize(sums.len().max(row.len()), 0.0);
    let mut is_sum = false;
    for (sum, cell) in sums.iter_mut().zip(row).filter(|(_, cell)| is_number(cell)) {
        let is_grouped = cell.rsplit(',').next().is_some_and(|last| last.len() == 3) && !cell.starts_with('0');
        let number: f64 = cell.replace(',', if is_grouped { "" } else { "." }).parse().unwrap_or(0.0);
        is_sum |= (number - *sum).abs() < 0.005 * sum.abs();
        *sum += number;
    }
    is_sum
}

/// What spreadsheets call the row of sums.
pub(super) fn is_total_label(cell: &str) -> bool {
    column(&[cell.trim_end_matches(':')], &["total", "totals", "grand total", "sum"]).is_some()
}
