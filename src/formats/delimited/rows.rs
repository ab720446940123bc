//! Reads the rows below a header, in blocks of whole rows.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr3};
use sensemill_base::{Error, Result};

use super::Dialect;
use super::cells::{Syntax, count_line_ends, is_fence, line_end, next_line, undouble_quotes};
use crate::formats::input::{MAX_LINE_BYTES, NOT_UTF8, damaged};

const BLOCK_BYTES: usize = 1 << 18;
/// So much of the text after the first quote tells how a file uses quotes.
const QUOTE_SAMPLE_BYTES: usize = 1 << 16;

/// A line's number, and what is wrong with it.
pub type Fault = (u64, String);

/// Cuts a stream into blocks, which is little work, so that threads can take turns at it.
pub struct Blocks {
    /// `None` once it is read to its end.
    text: Option<Box<dyn Read + Send>>,
    /// What is read and not yet given out.
    rest: Vec<u8>,
    next_line: u64,
    syntax: Syntax,
    knows_quoting: bool,
    holds_prose: bool,
    is_fenced: bool,
    lines_above: usize,
    has_header: bool,
}

impl Blocks {
    /// `text` is the whole file, from its first line.
    pub fn new(dialect: &Dialect, text: Box<dyn Read + Send>) -> Self {
        let syntax = dialect.syntax();
        Self {
            text: Some(text),
            rest: Vec::new(),
            next_line: 1,
            syntax,
            knows_quoting: syntax.quoted,
            holds_prose: dialect.style.holds_prose,
            is_fenced: dialect.is_fenced,
            lines_above: dialect.lines_above,
            has_header: dialect.has_header,
        }
    }

    /// Fills `block`, which is then to be split. Tells whether there was any text left.
    pub fn next(&mut self, block: &mut Block) -> Result<bool, Fault> {
        let length = self.read_whole_rows().inspect_err(|_| self.stop())?;
        std::mem::swap(&mut block.text, &mut self.rest);
        self.rest.clear();
        self.rest.extend(block.text.drain(length..));
        (block.first_line, block.syntax, block.is_fenced) = (self.next_line, self.syntax, self.is_fenced);
        block.has_header = std::mem::take(&mut self.has_header);
        self.next_line += count_line_ends(&block.text);
        Ok(length > 0)
    }

    /// No more blocks are given.
    pub fn stop(&mut self) {
        (self.text, self.rest) = (None, Vec::new());
    }

    fn read_whole_rows(&mut self) -> Result<usize, Fault> {
        loop {
            self.read(BLOCK_BYTES.max(self.rest.len().min(MAX_LINE_BYTES / 8)))?;
            self.skip_lines_above();
            self.learn_quoting()?;
            let length = if self.text.is_some() { self.syntax.whole_rows(&self.rest) } else { self.rest.len() };
            if length > 0 || self.text.is_none() {
                return Ok(length);
            }
            if self.rest.len() > MAX_LINE_BYTES {
                let hint = if self.syntax.quoted { "; is a quote open?" } else { "" };
                return Err((self.next_line, format!("the row is longer than {} MiB{hint}", MAX_LINE_BYTES >> 20)));
            }
        }
    }

    fn read(&mut self, bytes: usize) -> Result<(), Fault> {
        let Some(text) = &mut self.text else { return Ok(()) };
        let read = text.take(bytes as u64).read_to_end(&mut self.rest);
        if read.map_err(|cause| (self.next_line + count_line_ends(&self.rest), damaged(cause)))? < bytes {
            self.text = None;
        }
        Ok(())
    }

    /// They lie in the file's head, and so in the first block.
    fn skip_lines_above(&mut self) {
        let lines = std::mem::take(&mut self.lines_above);
        let start = (0..lines).fold(0, |start, _| next_line(&self.rest, line_end(&self.rest, start)));
        self.rest.drain(..start);
        self.next_line += lines as u64;
    }

    fn learn_quoting(&mut self) -> Result<(), Fault> {
        if !self.knows_quoting && memchr(b'"', &self.rest).is_some() {
            self.read(QUOTE_SAMPLE_BYTES)?;
            let sample = if self.text.is_some() { self.syntax.whole_rows(&self.rest) } else { self.rest.len() };
            self.syntax.quoted = self.syntax.has_csv_quotes(&self.rest[..sample], self.holds_prose);
            self.knows_quoting = true;
        }
        Ok(())
    }
}

/// Some whole rows of a file.
#[derive(Default)]
pub struct Block {
    text: Vec<u8>,
    first_line: u64,
    syntax: Syntax,
    is_fenced: bool,
    has_header: bool,
    spans: Vec<Range<usize>>,
    /// Each row's line, and its place in `spans`.
    rows: Vec<(u64, Range<usize>)>,
}

impl Block {
    /// Finds the rows that are not blank. After a fault, those before it can be read.
    pub fn split(&mut self) -> Result<(), Fault> {
        let Self { text, spans, rows, .. } = self;
        let (mut start, mut line, mut to_tidy) = (0, self.first_line, Vec::new());
        spans.clear();
        rows.clear();
        while start < text.len() {
            let first = spans.len();
            let end = self.syntax.row_at(text, start, |cell| {
                if cell.is_quoted && memchr3(b'"', b'\n', b'\r', &text[cell.span.clone()]).is_some() {
                    to_tidy.push(spans.len());
                }
                spans.push(cell.span);
            });
            let end = end.ok_or_else(|| (line, "a quote is never closed".to_owned()))?;
            let is_blank = spans[first..].iter().all(|span| text[span.clone()].trim_ascii().is_empty())
                || self.is_fenced && is_fence(&text[start..end]);
            if !std::mem::take(&mut self.has_header) && !is_blank {
                rows.push((line, first..spans.len()));
            }
            for at in to_tidy.drain(..) {
                let cell = &mut text[spans[at].clone()];
                line += count_line_ends(cell);
                spans[at].end = spans[at].start + undouble_quotes(cell);
            }
            (start, line) = (next_line(text, end), line + 1);
        }
        Ok(())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    fn row(&self, index: usize) -> Row<'_> {
        let (line, spans) = self.rows[index].clone();
        Row { line, spans: &self.spans[spans], text: &self.text }
    }

    /// What the rows' `spans` refer to. Checking it all at once is faster than checking each cell.
    pub fn text(&self) -> Result<&str, Fault> {
        let line_at = |at: usize| self.first_line + count_line_ends(&self.text[..at]);
        simdutf8::compat::from_utf8(&self.text).map_err(|fault| (line_at(fault.valid_up_to()), NOT_UTF8.to_owned()))
    }
}

/// Cells as they are written, less their quotes.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Where it starts, from 1.
    pub line: u64,
    /// The cells' places in their block's text.
    pub spans: &'a [Range<usize>],
    text: &'a [u8],
}

impl<'a> Row<'a> {
    pub fn bytes(&self, column: usize) -> Option<&'a [u8]> {
        Some(&self.text[self.spans.get(column)?.clone()])
    }

    /// Empty beyond the row's end.
    pub fn text(&self, column: usize) -> Result<&'a str, &'static str> {
        str::from_utf8(self.bytes(column).unwrap_or_default()).map_err(|_| NOT_UTF8)
    }

    /// The number of cells up to the last that is not blank.
    #[inline]
    pub fn width(&self) -> usize {
        self.spans.iter().rposition(|span| !self.text[span.clone()].trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }

    /// A separator that lacks its quotes would cut a cell short and shift the next ones.
    pub fn check_width(&self, columns: usize) -> Result<(), String> {
        match self.width() {
            cells if cells <= columns => Ok(()),
            cells => Err(format!("{cells} cells under {columns} columns; quote a cell that holds the separator")),
        }
    }
}

/// The rows of a file, one after another.
pub struct Rows {
    path: PathBuf,
    blocks: Blocks,
    block: Block,
    next: usize,
    /// What ended the block early.
    fault: Option<Fault>,
}

impl Rows {
    /// `text` is the whole file at `path`, from its first line.
    pub fn new(path: &Path, dialect: &Dialect, text: impl Read + Send + 'static) -> Self {
        let blocks = Blocks::new(dialect, Box::new(text));
        Self { path: path.to_owned(), blocks, block: Block::default(), next: 0, fault: None }
    }

    /// The next row that is not blank.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.next == self.block.rows.len() {
            let filled = self.fault.take().map_or_else(|| self.blocks.next(&mut self.block), Err);
            if !filled.map_err(|(line, cause)| Error::bad_line(&self.path, line, cause))? {
                return Ok(None);
            }
            (self.next, self.fault) = (0, self.block.split().err());
        }
        self.next += 1;
        Ok(Some(self.block.row(self.next - 1)))
    }
}
