//! An edits file: a rule a line, as action, subject and object.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::Language;

use super::delimited::{SEPARATORS, Sheet, Style, column, position};
use super::spreadsheet::FORMULA_STARTS;
use super::terms::tidy;
use crate::curation::{Action, Rule, Subject};

const STYLE: Style = Style { comment: Some("#"), ..Style::WORDS };
const ACTION: &[&str] = &["action"];
const SUBJECT: &[&str] = &["subject", "word"];
const OBJECT: &[&str] = &["object", "target", "value"];

/// Of the sheet that `export review` writes.
pub const REVIEW_COLUMNS: [&str; 6] = ["accept", "word", "synonym", "kind", "score", "sentence"];
const TICKS: &[&str] = &["x", "y", "yes", "1", "true", "ok", "✓", "✔", "☑"];
const REFUSALS: &[&str] = &["n", "no"];
/// What a box that was never ticked is saved as.
const BLANKS: &[&str] = &["", "0", "false", "☐"];

/// With a `language`, words are lower-cased as a corpus's in it are. A `#` starts a comment line.
pub fn read_edits(path: &Path, language: Option<&Language>) -> Result<Vec<Rule>> {
    let review_columns = |row: &[&str]| {
        Some([position(row, REVIEW_COLUMNS[0])?, position(row, REVIEW_COLUMNS[1])?, position(row, REVIEW_COLUMNS[2])?])
    };
    if let Some((sheet, columns)) = Sheet::headed(path, review_columns)? {
        return read_review(&sheet, columns, language);
    }
    let Some(mut sheet) = find_sheet(path)? else { return Ok(Vec::new()) };
    // Rules are of several lengths, and a comment may follow one.
    sheet.width = None;
    let header = sheet.header();
    let named = [ACTION, SUBJECT, OBJECT].map(|names| column(&header, names).filter(|_| sheet.dialect.has_header));
    let has_others = (0..header.len()).any(|at| !header[at].is_empty() && named.get(at) != Some(&Some(at)));
    if sheet.dialect.has_header && named[1].is_none() && named[2] == Some(1) {
        return Err(Error::bad_file(path, "the header has no column `subject`"));
    }
    let mut rules = Vec::new();
    sheet.for_each_row(|row| {
        let mut cells = row.to_vec();
        if named[1].is_some() && has_others {
            if row.iter().skip(header.len()).find(|cell| !cell.is_empty()).is_some_and(|cell| !cell.starts_with('#')) {
                return Err("the row has more cells than the header; quote a cell that holds the separator".into());
            }
            cells = named.iter().filter_map(|&at| row.get(at?).copied()).collect();
        }
        cells.retain(|cell| !cell.is_empty());
        match cells.first() {
            // Files that were joined have a header each.
            Some(first) if first.starts_with('#') || column(&[first], ACTION).is_some() => {}
            Some(first) if holds_separator(first) => {
                let separator = sheet.dialect.separator as char;
                return Err(format!("the other lines have {separator:?} between their cells, and this one has not"));
            }
            Some(_) => rules.push(rule(&cells, language)?),
            None => {}
        }
        Ok(())
    })?;
    Ok(rules)
}

fn find_sheet(path: &Path) -> Result<Option<Sheet<'_>>> {
    let is_header = |row: &[&str]| column(row, ACTION).is_some_and(|at| at == 0 || column(row, SUBJECT).is_some());
    Sheet::find(path, STYLE, &is_header, &|row| !holds_separator(row[0]))
}

fn holds_separator(cell: &str) -> bool {
    cell.bytes().any(|byte| SEPARATORS.contains(&byte))
}

/// A rule as a line of this file, with its separator and under its header. It has no line end.
pub fn line_for(rule: &Rule, path: &Path) -> Result<String> {
    let (sheet, subject) = (find_sheet(path)?, rule.subject.to_string());
    let separator = sheet.as_ref().map_or(b'\t', |sheet| sheet.dialect.separator) as char;
    let header = sheet.as_ref().filter(|sheet| sheet.dialect.has_header).map(Sheet::header).unwrap_or_default();
    let places = match [ACTION, SUBJECT, OBJECT].map(|names| column(&header, names)) {
        [Some(action), Some(subject), object] => [action, subject, object.unwrap_or(header.len())],
        _ => [0, 1, 2],
    };
    let mut cells = vec![String::new(); header.len().max(2) + 1];
    for (place, text) in places.into_iter().zip([rule.action.name(), &subject, &rule.object]) {
        let needs_quotes = holds_separator(text) || text.contains('"');
        cells[place] = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.into() };
    }
    Ok(cells.join(&separator.to_string()).trim_end_matches(separator).into())
}

/// A ticked pair is added and a refused one dropped. The others stay as they are.
fn read_review(sheet: &Sheet, columns: [usize; 3], language: Option<&Language>) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    sheet.for_each_row(|row| {
        let cell = |at: usize| row.get(at).copied().unwrap_or_default();
        let [mark, word, synonym] = columns
            .map(|at| cell(at).strip_prefix('\'').filter(|it| it.starts_with(FORMULA_STARTS)).unwrap_or(cell(at)));
        let action = match &*mark.to_lowercase() {
            mark if BLANKS.contains(&mark) || mark == REVIEW_COLUMNS[0] => return Ok(()),
            mark if TICKS.contains(&mark) => Action::AddSynonym,
            mark if REFUSALS.contains(&mark) => Action::DropSynonym,
            _ => return Err(format!("`{mark}` is no mark: write x to accept the pair, no to refuse it, or nothing")),
        };
        if word.is_empty() || synonym.is_empty() {
            return Err("a marked row needs its `word` and its `synonym`".into());
        }
        rule(&[action.name(), word, synonym], language).map(|rule| rules.push(rule))
    })?;
    Ok(rules)
}

pub fn rule(cells: &[&str], language: Option<&Language>) -> Result<Rule, String> {
    let action = Action::from_name(cells[0]).ok_or_else(|| {
        let names = Action::NAMED.map(|(_, name)| name).join(", ");
        format!("`{}` is not an action. A line is an action, a tab and its subject, or a comment after `#`. The actions are {names}", cells[0])
    })?;
    let (wanted, example) = match action {
        Action::Stop | Action::AddTerm | Action::DropTerm => (2..=2, "WORD"),
        Action::DropSense => (2..=2, "WORD~MEMBER"),
        Action::MergeSenses => (3..=3, "WORD~MEMBER, a tab and the same WORD~OTHER_MEMBER"),
        Action::AddHypernym | Action::DropHypernym => (3..=3, "WORD or WORD~MEMBER, a tab and a hypernym"),
        Action::AddSynonym | Action::DropSynonym => (3..=3, "WORD, a tab and another word"),
        Action::AddLink => (3..=3, "WORD~MEMBER, a tab and a synset"),
        Action::DropLink => (2..=3, "WORD or WORD~MEMBER"),
    };
    let misuse = || format!("`{}` takes {example}", action.name());
    let cells = &cells[..1 + cells[1..].iter().take_while(|cell| !cell.starts_with("# ")).count()];
    if !wanted.contains(&cells.len()) {
        return Err(misuse());
    }
    let read = |text: &str| tidy(text).map(|text| Subject::parse(&language.map(|it| it.fold(&text)).unwrap_or(text)));
    let (subject, object) = (read(cells[1])?, cells.get(2).copied().unwrap_or_default());
    let (other, names_sense) = (read(object)?, subject.member.is_some());
    let fits = match action {
        Action::Stop | Action::AddTerm | Action::DropTerm => !names_sense,
        Action::MergeSenses => names_sense && other.member.is_some() && other.word == subject.word,
        Action::AddLink => names_sense,
        Action::AddSynonym | Action::DropSynonym => {
            !names_sense && other.member.is_none() && other.word != subject.word
        }
        Action::AddHypernym | Action::DropHypernym => other.member.is_none() && other.word != subject.word,
        Action::DropSense | Action::DropLink => true,
    };
    let object = match action {
        Action::AddLink | Action::DropLink => object.to_owned(),
        Action::MergeSenses => other.to_string(),
        _ => other.word,
    };
    if fits { Ok(Rule { subject, action, object }) } else { Err(misuse()) }
}
