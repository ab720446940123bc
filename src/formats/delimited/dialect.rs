//! The one rule for separators and headers.
//!
//! 1. Opening comments, a code fence and Excel's `sep=` line are passed over.
//! 2. The header is the first line that names the reader's columns, under any separator, unless rows stand above it.
//! 3. With no header, the separator is the one under which most lines are the reader's rows. A title may stand above.

use super::cells::{Syntax, is_fence, line_end, next_line};
use super::{DecimalMark, is_number};

/// In the order in which they are preferred.
pub const SEPARATORS: [u8; 4] = *b"\t;,|";
const HEADER_WITHIN_LINES: usize = 20;
const SAMPLE_LINES: usize = 200;

/// What a reader's files may be like.
#[derive(Clone, Copy)]
pub struct Style {
    /// Then a tab between quotes does not show that the quotes are plain characters.
    pub holds_prose: bool,
    pub may_be_aligned_by_spaces: bool,
    /// Then a line may be one cell, commas and all.
    pub may_be_list: bool,
    /// What starts a comment line anywhere in the file.
    pub comment: Option<&'static str>,
}

impl Style {
    pub const WORDS: Self =
        Self { holds_prose: false, may_be_aligned_by_spaces: false, may_be_list: false, comment: None };
    pub const DOCUMENTS: Self = Self { holds_prose: true, ..Self::WORDS };
}

/// Whether some trimmed cells are a header, or a row.
type Test<'a> = &'a dyn Fn(&[&str]) -> bool;

/// Where a file's rows start, and how they are written.
pub struct Dialect {
    /// The first row, if there is no header.
    pub header: Vec<String>,
    pub has_header: bool,
    pub separator: u8,
    /// Above the header, or else the first row.
    pub lines_above: usize,
    /// The first lines below the header, as trimmed cells.
    pub sample: Vec<Vec<String>>,
    pub(super) style: Style,
    pub(super) is_fenced: bool,
}

impl Dialect {
    /// For a file that must have a header. `head` is its start.
    pub fn headed(head: &str, style: Style, is_header: impl Fn(&[&str]) -> bool) -> Option<Self> {
        Head::of(head, style).find(&is_header, None)
    }

    /// For a file that may start with its first row.
    pub fn find(head: &str, style: Style, is_header: Test, is_row: Test) -> Option<Self> {
        Head::of(head, style).find(is_header, Some(is_row))
    }

    pub fn names(&self) -> Vec<&str> {
        trimmed(&self.header)
    }

    /// The header's cells, or else the commonest number of cells in a row.
    pub fn width(&self) -> usize {
        let rows_of = |&width: &usize| (self.sample.iter().filter(|row| row.len() == width).count(), !width);
        let commonest = self.sample.iter().map(Vec::len).filter(|&width| width > 1).max_by_key(rows_of);
        commonest.filter(|_| !self.has_header).unwrap_or(self.header.len())
    }

    /// A column's first cells.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().filter_map(move |row| row.get(column)).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn decimal_mark(&self, column: usize) -> DecimalMark {
        DecimalMark::of(self.cells(column))
    }

    /// Between tabs or spaces, quotes count only once the file is seen to use them as CSV does.
    pub(super) fn syntax(&self) -> Syntax {
        Syntax { separator: self.separator, quoted: !self.separator.is_ascii_whitespace(), comment: self.style.comment }
    }
}

/// A file's first lines.
struct Head<'a> {
    lines: Vec<&'a str>,
    /// The lines that open the file and are not part of its table.
    opening: usize,
    style: Style,
}

/// The same under one separator.
struct Split {
    separator: u8,
    rows: Vec<Vec<String>>,
}

impl<'a> Head<'a> {
    fn of(head: &'a str, style: Style) -> Self {
        let (mut lines, mut opening, mut start) = (Vec::new(), 0, 0);
        while start < head.len() && lines.len() < opening + SAMPLE_LINES {
            let end = line_end(head.as_bytes(), start);
            let line = &head[start..end];
            opening += usize::from(opening == lines.len() && is_opening(line, style));
            lines.push(line);
            start = next_line(head.as_bytes(), end);
        }
        Self { lines, opening, style }
    }

    fn find(&self, is_header: Test, is_row: Option<Test>) -> Option<Dialect> {
        let declared = self.lines[..self.opening].iter().find_map(|line| declared_separator(line));
        let spaces = self.style.may_be_aligned_by_spaces.then_some(b' ');
        let separators = declared.map_or_else(|| SEPARATORS.into_iter().chain(spaces).collect(), |one| vec![one]);
        let splits: Vec<Split> = separators.into_iter().map(|separator| self.split(separator)).collect();
        let likeliest = self.likeliest(&splits, is_row.unwrap_or(&|row| row.len() > 1));
        // Any title or term may hold a column's name between spaces.
        let candidates = splits.iter().filter(|split| split.separator != b' ' || likeliest.separator == b' ');
        let headers = candidates.filter_map(|split| Some((split, self.header_line(split, is_header, is_row)?)));
        match headers.min_by_key(|&(split, line)| (line, !split.rows[line].len())) {
            Some((split, line)) => Some(self.dialect(split, line, true)),
            None => Some(self.dialect(likeliest, self.first_row_line(likeliest, is_row?)?, false)),
        }
    }

    fn split(&self, separator: u8) -> Split {
        let syntax = Syntax { separator, quoted: true, comment: self.style.comment };
        let cells = |line: &&str| if is_fence(line.as_bytes()) { Vec::new() } else { syntax.split_line(line) };
        Split { separator, rows: self.lines.iter().map(cells).collect() }
    }

    fn likeliest<'s>(&self, splits: &'s [Split], is_row: Test) -> &'s Split {
        let fit = |split: &&Split| {
            let rows: Vec<&Vec<String>> = split.filled_rows(self.opening).collect();
            match split.separator {
                b'\t' if self.style.may_be_list => 2 * usize::from(rows.iter().any(|row| row.len() > 1)),
                _ if self.style.may_be_list => usize::from(are_columns(&rows)),
                // Titles and terms hold spaces too.
                separator => {
                    rows.iter().filter(|row| is_row(&trimmed(row))).count() * if separator == b' ' { 1 } else { 3 }
                }
            }
        };
        splits.iter().rev().max_by_key(fit).expect("there are separators")
    }

    fn header_line(&self, split: &Split, is_header: Test, is_row: Option<Test>) -> Option<usize> {
        let names_columns = |&line: &usize| filled(&split.rows[line]) > 0 && is_header(&trimmed(&split.rows[line]));
        match (self.opening..split.rows.len()).take(HEADER_WITHIN_LINES).find(names_columns) {
            Some(line) => (!self.has_rows_above(split, line, is_row)).then_some(line),
            // NumPy writes the header as a comment.
            None => self
                .opening
                .checked_sub(1)
                .filter(names_columns)
                .filter(|&line| split.rows.get(line + 1).is_some_and(|below| below.len() == split.rows[line].len())),
        }
    }

    /// Then the line is one more row, such as the pair "first" and "second".
    fn has_rows_above(&self, split: &Split, line: usize, is_row: Option<Test>) -> bool {
        let (header, below) = (&split.rows[line], split.filled_rows(line + 1).next());
        let is_spaced = |row: &[String]| row.get(1).is_some_and(|cell| cell.starts_with(' '));
        let numbers = |row: &[String]| (0..row.len()).filter(|&at| is_number(&row[at])).collect::<Vec<_>>();
        let is_like_rows = |row: &&Vec<String>| {
            (filled(row) == header.len() || filled(row) > 1 && is_row.is_some_and(|is_row| is_row(&trimmed(row))))
                && below.is_none_or(|below| numbers(below) == numbers(row))
                && (is_spaced(header) || !is_spaced(row))
                && !row[0].trim_end().ends_with(':')
                && !row[0].starts_with('#')
        };
        // In a list, only a blank line sets a title off. Where a header is a must, one line above it is a title.
        let may_be_title = is_row.is_none() || header.len() == 1 && line > 0 && filled(&split.rows[line - 1]) == 0;
        split.rows[self.opening..line].iter().filter(is_like_rows).count() > usize::from(may_be_title)
    }

    /// A line above it that may be a broken row is taken for one, so that its reader says what is wrong.
    fn first_row_line(&self, split: &Split, is_row: Test) -> Option<usize> {
        let is_first = |&line: &usize| filled(&split.rows[line]) > 0 && is_row(&trimmed(&split.rows[line]));
        let first = (self.opening..split.rows.len()).take(HEADER_WITHIN_LINES).find(is_first)?;
        let is_title = |&line: &usize| {
            let is_words = |cell: &String| {
                !cell.bytes().any(|byte| SEPARATORS.contains(&byte))
                    && cell.matches('"').count().is_multiple_of(2)
                    && !cell.rsplit(' ').take(1).any(is_number)
            };
            let row = &split.rows[line];
            filled(row) <= 1 && (filled(&split.rows[line + 1]) == 0 || row.iter().all(is_words))
        };
        Some((self.opening..first).find(|line| !is_title(line)).unwrap_or(first))
    }

    fn dialect(&self, split: &Split, line: usize, has_header: bool) -> Dialect {
        let owned = |row: &Vec<String>| row.iter().map(|cell| cell.trim().to_owned()).collect();
        Dialect {
            header: owned(&split.rows[line]),
            has_header,
            separator: split.separator,
            lines_above: line,
            sample: split.filled_rows(line + usize::from(has_header)).map(owned).collect(),
            style: self.style,
            is_fenced: !self.style.holds_prose || self.lines[..line].iter().any(|line| is_fence(line.as_bytes())),
        }
    }
}

impl Split {
    fn filled_rows(&self, from: usize) -> impl Iterator<Item = &Vec<String>> {
        self.rows[from..].iter().filter(|row| filled(row) > 0)
    }
}

fn is_opening(line: &str, style: Style) -> bool {
    ["", "#"].contains(&line.trim_matches(' '))
        || ["# ", "% "].into_iter().chain(style.comment).any(|mark| line.starts_with(mark))
        || is_fence(line.as_bytes())
        || declared_separator(line).is_some()
}

fn declared_separator(line: &str) -> Option<u8> {
    match line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[separator] => Some(separator),
        _ => None,
    }
}

/// Whether the commas or semicolons of a list part columns, and are not those of "Paris, Texas" or "1,3-diol".
fn are_columns(rows: &[&Vec<String>]) -> bool {
    let parted: Vec<_> = rows.iter().filter(|row| row.len() > 1).collect();
    let ends_in_count = |row: &&&Vec<String>| row.last().is_some_and(|cell| cell.is_empty() || is_number(cell));
    let is_in_term = |row: &&&Vec<String>| {
        let ends_in_locant = row[0].trim_end_matches(['\'', '′']).ends_with(|c: char| c.is_ascii_digit());
        let is_locants = ends_in_locant && row[1].starts_with(|c: char| c.is_ascii_digit())
            || row[0].len() == 1 && !is_number(&row[0]);
        !is_number(&row[1]) && (row[1].starts_with(' ') || is_locants)
    };
    // The first may be a header with other names.
    let is_counted = parted.len() > 1 && parted[1..].iter().all(ends_in_count) && parted.len() == rows.len();
    let is_counted = is_counted && (parted.len() > 2 || ends_in_count(&parted[0]));
    is_counted || 2 * parted.len() >= rows.len().max(1) && !parted.iter().any(is_in_term)
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

fn trimmed(row: &[String]) -> Vec<&str> {
    row.iter().map(|cell| cell.trim()).collect()
}
