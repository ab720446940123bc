//! Cuts a file where its content says, so that an edit moves only the cuts near it.

use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr_iter, memmem, memrchr};
use sensemill_base::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::format::Format;
use super::piece::{Context, Piece};
use crate::formats::input::{self, MAX_LINE_BYTES, Meter};

const READ_BYTES: usize = 1 << 18;

/// Decides, record by record, when a piece is long enough: never below 5/8 of the mean, always at twice the mean.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub mean: usize,
}

impl Sizes {
    pub fn least(self) -> usize {
        self.mean / 8 * 5
    }

    /// Whether a piece of `bytes` that ends in `record` should end.
    pub fn is_due(self, bytes: usize, record: &[u8]) -> bool {
        self.is_due_after(bytes, record.len(), record)
    }

    /// The same for a record of `length` bytes that `name` stands for. Each byte past the least size has the same chance.
    pub fn is_due_after(self, bytes: usize, length: usize, name: &[u8]) -> bool {
        let spread = (self.mean - self.least()) as u64;
        bytes >= 2 * self.mean || bytes > self.least() && xxh3_64(name) % spread < length as u64
    }
}

pub struct Cutter {
    path: PathBuf,
    /// Of the next piece.
    context: Context,
    reader: Box<dyn Read + Send>,
    meter: Meter,
    sizes: Sizes,
    /// Read but not yet handed out.
    held: Vec<u8>,
    line: u64,
}

impl Iterator for Cutter {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Result<Piece>> {
        self.find_cut().map(|end| (end > 0).then(|| self.take_piece(end))).transpose()
    }
}

impl Cutter {
    pub fn new(path: &Path, reader: Box<dyn Read + Send>, meter: Meter, context: Context, mean: usize) -> Self {
        Self { path: path.to_owned(), context, reader, meter, sizes: Sizes { mean }, held: Vec::new(), line: 1 }
    }

    fn take_piece(&mut self, end: usize) -> Piece {
        let rest = self.held.split_off(end);
        let bytes = std::mem::replace(&mut self.held, rest);
        let (first_line, context) = (self.line, self.context.clone());
        self.line += memchr_iter(b'\n', &bytes).count() as u64;
        let last_mark = |mark| memmem::rfind_iter(&bytes, mark).find(|&at| at == 0 || bytes[at - 1] == b'\n');
        if let Some(start) = context.format.document_marks().iter().filter_map(last_mark).max() {
            let length = memchr(b'\n', &bytes[start..]).unwrap_or(bytes.len() - start);
            self.context.open_document = String::from_utf8_lossy(&bytes[start..][..length]).into_owned();
        }
        let last_line = &bytes[memrchr(b'\n', &bytes[..end - 1]).unwrap_or(0)..];
        self.context.opens_document =
            context.format == Format::Text && str::from_utf8(last_line).is_ok_and(|line| line.trim().is_empty());
        Piece { first_line, file_position: self.meter.bytes_read(), context, bytes }
    }

    fn find_cut(&mut self) -> Result<usize> {
        // The line that holds the least size is not a candidate, as its start is not known.
        let Some(mut start) = self.end_of_line(self.sizes.least())? else { return Ok(self.held.len()) };
        let (mut due, most) = (false, 2 * self.sizes.mean);
        while let Some(end) = self.end_of_line(start)? {
            let line = &self.held[start..end];
            due = due || self.sizes.is_due(end, line);
            if due && self.context.format.ends_record(line, end > most + most / 8) {
                return Ok(end);
            }
            if end > most + MAX_LINE_BYTES {
                return Err(self.error(format!("no sentence or page has ended for {} MiB", MAX_LINE_BYTES >> 20)));
            }
            start = end;
        }
        Ok(self.held.len())
    }

    /// The place after the first line feed from `start` on, reading as far as that takes.
    fn end_of_line(&mut self, start: usize) -> Result<Option<usize>> {
        let mut from = start;
        loop {
            if let Some(at) = self.held.get(from..).and_then(|rest| memchr(b'\n', rest)) {
                return Ok(Some(from + at + 1));
            }
            from = from.max(self.held.len());
            if from - start > MAX_LINE_BYTES {
                return Err(self.error(format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)));
            }
            if !self.read_more()? {
                return Ok(None);
            }
        }
    }

    fn read_more(&mut self) -> Result<bool> {
        // A small file never takes the room of a whole piece, and a large one is never copied as it grows.
        if self.held.len() >= READ_BYTES {
            self.held.reserve((2 * self.sizes.mean + 2 * READ_BYTES).saturating_sub(self.held.len()));
        }
        match (&mut self.reader).take(READ_BYTES as u64).read_to_end(&mut self.held) {
            Ok(bytes) => Ok(bytes > 0),
            Err(cause) => Err(self.error(input::damaged(cause))),
        }
    }

    fn error(&self, cause: String) -> Error {
        Error::bad_line(&self.path, self.line + memchr_iter(b'\n', &self.held).count() as u64, cause)
    }
}
