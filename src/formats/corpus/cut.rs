//! Cuts a file where its content says, so that an edit moves only the cuts near it.

use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::{memchr, memchr_iter};
use xxhash_rust::xxh3::xxh3_64;

use super::Piece;
use crate::base::{Error, Result};
use crate::formats::input::{self, MAX_LINE_BYTES};

const READ_BYTES: usize = 1 << 18;

/// Decides, record by record, when a piece is long enough: never below 5/8 of the mean, always at twice the mean.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub mean: usize,
}

impl Sizes {
    fn least(self) -> usize {
        self.mean / 8 * 5
    }

    /// Whether a piece of `bytes` that ends in `record` should end. Each byte past the least size has the same chance.
    pub fn is_due(self, bytes: usize, record: &[u8]) -> bool {
        let spread = (self.mean - self.least()) as u64;
        bytes >= 2 * self.mean || bytes > self.least() && xxh3_64(record) % spread < record.len() as u64
    }
}

pub struct Cutter {
    path: PathBuf,
    reader: Box<dyn Read + Send>,
    sizes: Sizes,
    /// Read but not yet handed out.
    held: Vec<u8>,
    line: u64,
}

impl Cutter {
    pub fn open(path: &Path, mean: usize) -> Result<Self> {
        let reader = Box::new(input::open_text(path)?);
        Ok(Self { path: path.to_owned(), reader, sizes: Sizes { mean }, held: Vec::new(), line: 1 })
    }

    pub fn next_piece(&mut self) -> Result<Option<Piece>> {
        let end = self.find_cut()?;
        if end == 0 {
            return Ok(None);
        }
        let rest = self.held.split_off(end);
        let piece = Piece { first_line: self.line, bytes: std::mem::replace(&mut self.held, rest) };
        self.line += memchr_iter(b'\n', &piece.bytes).count() as u64;
        Ok(Some(piece))
    }

    fn find_cut(&mut self) -> Result<usize> {
        // The line that holds the least size is not a candidate, as its start is not known.
        let Some(mut start) = self.end_of_line(self.sizes.least())? else { return Ok(self.held.len()) };
        let mut due = false;
        while let Some(end) = self.end_of_line(start)? {
            let line = &self.held[start..end];
            due = due || self.sizes.is_due(end, line);
            if due && (!line.trim_ascii().is_empty() || end > 2 * self.sizes.mean) {
                return Ok(end);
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
