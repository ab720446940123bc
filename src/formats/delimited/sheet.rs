//! Small tables, whose cells are read as trimmed strings.

use std::borrow::Cow;
use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::normal;

use super::{Dialect, Rows, Style};
use crate::formats::input::{open_text, read_head};

const TABLE: Style = Style { may_be_aligned_by_spaces: true, ..Style::DOCUMENTS };

pub struct Sheet<'a> {
    path: &'a Path,
    pub dialect: Dialect,
    /// The most cells that a row may have.
    pub width: Option<usize>,
}

impl<'a> Sheet<'a> {
    /// Finds the header below any title, and gives what `columns` makes of it.
    pub fn headed<C>(path: &'a Path, columns: impl Fn(&[&str]) -> Option<C>) -> Result<Option<(Self, C)>> {
        let Some(dialect) = Dialect::headed(&read_head(path)?, TABLE, |row| columns(row).is_some()) else {
            return Ok(None);
        };
        Ok(columns(&dialect.names()).map(|found| (Self::new(path, dialect), found)))
    }

    /// The same for a file that may have no header: then it gives what `of_row` makes of most rows.
    pub fn headed_or_bare<C: Copy + PartialEq>(
        path: &'a Path,
        of_header: impl Fn(&[&str]) -> Option<C>,
        of_row: impl Fn(&[&str]) -> Option<C>,
    ) -> Result<Option<(Self, C)>> {
        let found = Self::find(path, TABLE, &|row| of_header(row).is_some(), &|row| of_row(row).is_some())?;
        Ok(found.and_then(|sheet| {
            let of_sample = |row: &Vec<String>| of_row(&row.iter().map(String::as_str).collect::<Vec<_>>());
            let columns = match sheet.dialect.has_header {
                true => of_header(&sheet.header()),
                false => {
                    let all: Vec<C> = sheet.dialect.sample.iter().filter_map(of_sample).collect();
                    all.iter().rev().max_by_key(|&one| all.iter().filter(|&other| other == one).count()).copied()
                }
            };
            Some((sheet, columns?))
        }))
    }

    pub fn find(
        path: &'a Path,
        style: Style,
        is_header: &dyn Fn(&[&str]) -> bool,
        is_row: &dyn Fn(&[&str]) -> bool,
    ) -> Result<Option<Self>> {
        Ok(Dialect::find(&read_head(path)?, style, is_header, is_row).map(|dialect| Self::new(path, dialect)))
    }

    fn new(path: &'a Path, dialect: Dialect) -> Self {
        let may_be_ragged = dialect.separator == b' ' || dialect.separator == b'\t' && !dialect.has_header;
        Self { path, width: (!may_be_ragged).then(|| dialect.width()), dialect }
    }

    /// The first row, if there is no header.
    pub fn header(&self) -> Vec<&str> {
        self.dialect.names()
    }

    /// Visits the rows with their cells in the normal form. A cause that `visit` returns becomes an error with the file and line.
    pub fn for_each_row(&self, mut visit: impl FnMut(&[&str]) -> Result<(), String>) -> Result<()> {
        self.for_each_raw_row(|row| {
            let row: Vec<Cow<str>> = row.iter().map(|cell| normal(cell)).collect();
            visit(&row.iter().map(Cow::as_ref).collect::<Vec<_>>())
        })
    }

    /// The same for a table whose positions count the characters of its texts as they are written.
    pub fn for_each_raw_row(&self, mut visit: impl FnMut(&[&str]) -> Result<(), String>) -> Result<()> {
        let mut rows = Rows::new(self.path, &self.dialect, open_text(self.path)?);
        while let Some(row) = rows.next_row()? {
            let mut read = || {
                let cells = (0..row.spans.len()).map(|at| row.text(at).map(str::trim));
                let cells = cells.collect::<Result<Vec<_>, _>>()?;
                row.check_width(self.width.unwrap_or(usize::MAX))?;
                visit(&cells)
            };
            read().map_err(|cause| Error::bad_line(self.path, row.line, cause))?;
        }
        Ok(())
    }
}
