//! Lists of words and terms: one a line, or a column of a table.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::annotate;

use super::input::{for_each_line, normalized, read_head};
use super::sheet::{Sheet, column};
use crate::wordnet::word_of;

const TERM: &[&str] = &["term", "word", "terms", "words"];
const TITLE_LINES: usize = 8;
/// Far above any real term.
const MAX_TERM_BYTES: usize = 1000;

/// With single spaces.
pub(super) fn tidy(term: &str) -> Result<String, String> {
    if term.len() > MAX_TERM_BYTES {
        return Err(format!("a term is longer than {MAX_TERM_BYTES} bytes"));
    }
    Ok(normalized(term).split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The terms as they are spelled. There must be one.
pub fn read_domain_terms(path: &Path) -> Result<Vec<String>> {
    let terms = read_list(path)?;
    if terms.is_empty() { Err(Error::bad_file(path, "the file holds no terms")) } else { Ok(terms) }
}

/// The same as a lexical resource spells its words.
pub fn read_words(path: &Path) -> Result<Vec<String>> {
    Ok(read_domain_terms(path)?.iter().map(|word| word_of(word)).collect())
}

/// The terms, lower-cased, with their tokens joined by single spaces as the corpus's are. `_` counts as a space.
/// Whatever follows a comma or a semicolon is another column of a table, and is left out.
pub fn read_terms(path: &Path) -> Result<Vec<String>> {
    let first_cell = |line: &String| word_of(line.split([',', ';']).next().unwrap_or_default().trim_matches('"'));
    let lines: Vec<String> = read_list(path)?.iter().map(first_cell).collect();
    let shard = annotate(&lines.iter().map(String::as_str).collect::<Vec<_>>(), None);
    let forms = |spans: &[_]| {
        let tokens = spans.iter().flat_map(|span| shard.sentence(span).tokens);
        tokens.map(|&token| &shard.types.forms[token]).collect::<Vec<_>>().join(" ")
    };
    Ok(shard.spans.chunk_by(|a, b| a.line == b.line).map(forms).collect())
}

/// One term a line, or the column `term` or `word` of a table.
fn read_list(path: &Path) -> Result<Vec<String>> {
    let mut terms = Vec::new();
    let table = Sheet::headed(path, |row| column(row, TERM).filter(|_| row.len() > 1 && !row.iter().any(is_number)))?;
    if let Some((sheet, at)) = table.filter(|(sheet, _)| !sheet.is_aligned_by_spaces()) {
        sheet.for_each_row(|row| tidy(row.get(at).unwrap_or(&"")).map(|term| terms.push(term)))?;
    } else {
        // A comma belongs to its term, unless every line ends in a count.
        let head = read_head(path)?;
        let is_counted = head.lines().take(TITLE_LINES).all(|line| line.trim().is_empty() || uncounted(line).is_some());
        for_each_line(path, |line| {
            let line = uncounted(line).filter(|_| is_counted).unwrap_or(line);
            let cell = line.split('\t').next().unwrap_or_default().trim();
            let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            tidy(&unquoted.map_or(cell.to_owned(), |cell| cell.replace("\"\"", "\""))).map(|term| terms.push(term))
        })?;
        terms.drain(..heading_lines(&head));
    }
    terms.retain(|term| !term.is_empty());
    Ok(terms)
}

fn is_number(cell: &&str) -> bool {
    cell.trim().parse::<f64>().is_ok()
}

/// `otter` for `otter,12`.
fn uncounted(line: &str) -> Option<&str> {
    line.rsplit_once([',', ';']).filter(|(_, count)| is_number(count)).map(|(term, _)| term)
}

/// The lines of a list, blank ones aside, up to its header if it has one. "Word" may be a term too, so a header comes
/// first, or after a blank line or a comment that ends a title.
fn heading_lines(head: &str) -> usize {
    let lines: Vec<&str> = head.lines().take(TITLE_LINES).map(|line| line.trim().trim_matches('"')).collect();
    let ends_title = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("sep=");
    let header =
        (0..lines.len()).find(|&at| column(&[lines[at]], TERM).is_some() && (at == 0 || ends_title(lines[at - 1])));
    header.map_or(0, |at| lines[..=at].iter().filter(|line| !line.is_empty()).count())
}
