//! CSV and TSV with a header, as spreadsheets and data frames save them.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use sensemill_base::{Error, Result};

use super::input::{self, Lines, MAX_LINE_BYTES, Meter};

/// A title or a note may stand above the header.
const HEADER_WITHIN_LINES: usize = 20;
const QUOTE_SAMPLE_BYTES: usize = 1 << 16;
/// Follows the file as a record of its own, unless a quote that was never closed swallows it.
const END: &[u8] = b"\n\0\n";

/// Where a file's header is, and how its fields are written.
pub struct Dialect {
    /// The first row, if there is no header.
    pub header: Vec<String>,
    pub has_header: bool,
    pub delimiter: u8,
    pub lines_above: usize,
    crlf: bool,
}

impl Dialect {
    /// Finds the first line of `head` that `is_header` under one of the usual delimiters.
    pub fn find(head: &str, delimiters: &[u8], is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        head.lines().take(HEADER_WITHIN_LINES).enumerate().find_map(|(lines_above, line)| {
            let splits = delimiters.iter().rev().map(|&delimiter| (delimiter, split(line, delimiter)));
            let (delimiter, header) =
                splits.filter(|(_, fields)| is_header(fields)).max_by_key(|(_, fields)| fields.len())?;
            let crlf = head.split('\n').nth(lines_above).is_some_and(|line| line.ends_with('\r'));
            Some(Self { header, has_header: true, delimiter, lines_above, crlf })
        })
    }

    pub fn without_header(self) -> Self {
        Self { has_header: false, ..self }
    }

    pub fn is_first_line(&self) -> bool {
        self.lines_above == 0
    }
}

/// The lines among which a header is sought, as their fields.
pub fn first_rows(head: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    head.lines().take(HEADER_WITHIN_LINES).map(move |line| split(line, delimiter))
}

/// The place of a column, whose name may be written as `Context ID` or `contextId` for `context_id`.
pub fn position<S: AsRef<str>>(names: &[S], wanted: &str) -> Option<usize> {
    let find = |same: &dyn Fn(&str) -> bool| names.iter().position(|name| same(name.as_ref()));
    let letters = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    find(&|name| name == wanted).or_else(|| find(&|name| letters(name) == letters(wanted)))
}

fn split(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(line.as_bytes());
    reader.headers().map(|fields| fields.iter().map(|field| field.trim().to_owned()).collect()).unwrap_or_default()
}

/// Data frames quote TSV as CSV, while other programs write `"` as any other character. Only in the first kind is
/// every quote at the edge of a field, or doubled within one. The lines from the first quote on decide.
fn has_csv_quotes(path: &Path, cells: Cells) -> Result<bool> {
    let (mut lines, mut sample) = (Lines::open(path)?, String::new());
    // Whatever is wrong with a line is reported when its row is read.
    while let Ok(Some((_, line))) = lines.next_line() {
        if !sample.is_empty() || line.contains('"') {
            sample.extend([line, "\n"]);
        }
        if sample.len() > QUOTE_SAMPLE_BYTES {
            break;
        }
    }
    let (parts, edges) = (sample.split('"').collect::<Vec<_>>(), ['\t', '\n']);
    Ok(parts.iter().enumerate().all(|(index, part)| match index % 2 {
        1 => cells == Cells::Documents || !part.contains(edges),
        _ => part.is_empty() || (index == 0 || part.starts_with(edges)) && part.ends_with(edges),
    }))
}

/// What a file's fields may hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Cells {
    /// Never a tab or a line end.
    Terms,
    Documents,
}

/// The rows below the header.
pub struct Delimited {
    path: PathBuf,
    reader: csv::Reader<io::Take<Box<dyn Read + Send>>>,
    lines_above: u64,
    crlf: bool,
    pub meter: Meter,
}

impl Delimited {
    pub fn open(path: &Path, dialect: &Dialect, cells: Cells) -> Result<Self> {
        let quoted = dialect.delimiter != b'\t' || has_csv_quotes(path, cells)?;
        let (mut text, meter) = input::open_metered(path)?;
        for _ in 0..dialect.lines_above {
            text.skip_until(b'\n').map_err(|cause| Error::bad_file(path, input::damaged(cause)))?;
        }
        let text: Box<dyn Read + Send> = Box::new(text.chain(END));
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(dialect.delimiter).quoting(quoted).has_headers(false).flexible(true);
        let reader = builder.buffer_capacity(1 << 16).from_reader(text.take(0));
        let mut rows =
            Self { path: path.to_owned(), reader, lines_above: dialect.lines_above as u64, crlf: dialect.crlf, meter };
        if dialect.has_header {
            rows.next_row(&mut ByteRecord::new())?;
        }
        Ok(rows)
    }

    /// Reads the next row that is not blank, and gives the line at which it starts.
    pub fn next_row(&mut self, row: &mut ByteRecord) -> Result<Option<u64>> {
        loop {
            self.reader.get_mut().set_limit(MAX_LINE_BYTES as u64);
            let before = self.reader.position().line() + self.lines_above;
            let error = |cause: String| Error::bad_line(&self.path, before, cause);
            if !self.reader.read_byte_record(row).map_err(|cause| error(input::damaged(cause)))? {
                return Ok(None);
            }
            if self.reader.get_ref().limit() == 0 {
                return Err(error(format!("the row is longer than {} MiB; is a quote open?", MAX_LINE_BYTES >> 20)));
            }
            if row.as_slice().ends_with(END) {
                return Err(error("a quote is never closed".into()));
            }
            if !matches!(row.as_slice().trim_ascii(), b"" | b"\0") {
                return Ok(Some(self.start_line(row, before)));
            }
        }
    }

    /// Counted back from the row's end, as blank lines may precede it. The reader stops before the LF of a CRLF.
    fn start_line(&self, row: &ByteRecord, before: u64) -> u64 {
        let inner = memchr::memchr_iter(b'\n', row.as_slice()).count() as u64;
        let after = self.reader.position().line() + self.lines_above - inner;
        (after - u64::from(!self.crlf)).max(before)
    }
}
