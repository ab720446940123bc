//! Small tables in text whose cells are read as trimmed strings, under any usual separator or aligned by spaces.

use std::borrow::Cow;
use std::path::Path;

use csv::ByteRecord;
use sensemill_base::{Error, Result};

use super::delimited::{Cells, Delimited, Dialect, first_rows, position};
use super::input::{NOT_UTF8, normalized, read_head};

/// In the order in which they are preferred.
const DELIMITERS: [u8; 5] = *b"\t;,| ";

pub struct Sheet<'a> {
    path: &'a Path,
    dialect: Dialect,
}

impl<'a> Sheet<'a> {
    /// Finds the header below any title, and gives what `columns` makes of it.
    pub fn headed<C>(path: &'a Path, columns: impl Fn(&[&str]) -> Option<C>) -> Result<Option<(Self, C)>> {
        let head = read_head(path)?;
        let find = |delimiter| {
            let (sheet, found) = Self::find(path, &head, delimiter, &columns)?;
            (!sheet.has_rows_above(&head)).then_some((sheet, found))
        };
        Ok(DELIMITERS.into_iter().find_map(find))
    }

    /// For a file with no header: finds the first row that `columns` accepts, by the separator that fits most lines.
    pub fn bare<C>(path: &'a Path, columns: impl Fn(&[&str]) -> Option<C>) -> Result<Option<(Self, C)>> {
        let head = read_head(path)?;
        let fit = |&delimiter: &u8| {
            let rows = first_rows(&head, delimiter).filter(|row| columns(&cells(row, delimiter)).is_some()).count();
            // Titles and terms hold spaces too.
            if delimiter == b' ' { rows } else { 3 * rows }
        };
        let best = DELIMITERS.into_iter().rev().max_by_key(fit).expect("there are delimiters");
        let found = Self::find(path, &head, best, &columns);
        Ok(found.map(|(sheet, found)| (Self { path, dialect: sheet.dialect.without_header() }, found)))
    }

    pub fn headed_or_bare<C>(
        path: &'a Path,
        of_header: impl Fn(&[&str]) -> Option<C>,
        of_row: impl Fn(&[&str]) -> Option<C>,
    ) -> Result<Option<(Self, C)>> {
        Self::headed(path, of_header)?.map_or_else(|| Self::bare(path, of_row), |found| Ok(Some(found)))
    }

    fn find<C>(path: &'a Path, head: &str, delimiter: u8, columns: impl Fn(&[&str]) -> Option<C>) -> Option<(Self, C)> {
        let dialect = Dialect::find(head, &[delimiter], |row| columns(&cells(row, delimiter)).is_some())?;
        let found = columns(&cells(&dialect.header, delimiter))?;
        Some((Self { path, dialect }, found))
    }

    /// Then the line is one more row, such as the pair "first" and "second". A title may hold a comma, but no tab.
    fn has_rows_above(&self, head: &str) -> bool {
        let (delimiter, width) = (self.dialect.delimiter, self.header().len());
        let is_row = |row: &Vec<String>| {
            let row = cells(row, delimiter);
            row.len() == width && !row.contains(&"") && !row[0].starts_with('#') && !row[0].ends_with(':')
        };
        first_rows(head, delimiter).take(self.dialect.lines_above).filter(is_row).count()
            > usize::from(delimiter != b'\t')
    }

    pub fn has_header(&self) -> bool {
        self.dialect.has_header
    }

    pub fn is_aligned_by_spaces(&self) -> bool {
        self.dialect.delimiter == b' '
    }

    /// The first row, if there is no header.
    pub fn header(&self) -> Vec<&str> {
        cells(&self.dialect.header, self.dialect.delimiter)
    }

    /// Visits the rows with their cells `normalized`. A cause that `visit` returns becomes an error with the file and line.
    pub fn for_each_row(&self, mut visit: impl FnMut(&[&str]) -> Result<(), String>) -> Result<()> {
        self.for_each_raw_row(|row| {
            let row: Vec<Cow<str>> = row.iter().map(|cell| normalized(cell)).collect();
            visit(&row.iter().map(Cow::as_ref).collect::<Vec<_>>())
        })
    }

    /// The same for a table whose positions count the characters of its texts as they are written.
    pub fn for_each_raw_row(&self, mut visit: impl FnMut(&[&str]) -> Result<(), String>) -> Result<()> {
        let (mut rows, mut row) = (Delimited::open(self.path, &self.dialect, Cells::Documents)?, ByteRecord::new());
        let mut read = |row: &ByteRecord| {
            let fields = row.iter().map(str::from_utf8).collect::<Result<Vec<_>, _>>().map_err(|_| NOT_UTF8)?;
            let row = cells(&fields, self.dialect.delimiter);
            self.check_width(&row).and_then(|()| visit(&row))
        };
        while let Some(line) = rows.next_row(&mut row)? {
            read(&row).map_err(|cause| Error::bad_line(self.path, line, cause))?;
        }
        Ok(())
    }

    /// A separator that lacks its quotes would cut a cell short and shift the next ones.
    fn check_width(&self, row: &[&str]) -> Result<(), String> {
        let width = self.dialect.header.len();
        let may_be_ragged = self.is_aligned_by_spaces() || self.dialect.delimiter == b'\t' && !self.has_header();
        if may_be_ragged || row.iter().skip(width).all(|cell| cell.is_empty()) {
            return Ok(());
        }
        Err(format!("{} cells under {width} columns; quote a cell that holds the separator", row.len()))
    }
}

/// The column under the first of `names` that the header has, however it is spelled and with or without a leading `#`.
pub fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let header: Vec<&str> = header.iter().map(|name| name.trim_start_matches('#')).collect();
    names.iter().find_map(|name| position(&header, name))
}

fn cells(fields: &[impl AsRef<str>], delimiter: u8) -> Vec<&str> {
    fields.iter().map(|field| field.as_ref().trim()).filter(|cell| delimiter != b' ' || !cell.is_empty()).collect()
}
