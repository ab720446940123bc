//! What a piece held, and what of it was left out.

use std::collections::BTreeMap;

use memchr::{memchr, memchr_iter, memrchr};

use super::Fault;
use crate::formats::input::NOT_UTF8;

pub const BINARY: &str = "a NUL byte: this is binary data, an archive, or UTF-16 without a byte order mark";

pub struct Tally {
    skip_bad: bool,
    /// The three figures below; any other name says what was left out, and why.
    pub counts: BTreeMap<&'static str, u64>,
}

impl Tally {
    pub const DOCUMENTS: &str = "documents";
    pub const SENTENCES: &str = "sentences";
    pub const TOKENS: &str = "tokens";

    pub(super) fn new(skip_bad: bool) -> Self {
        Self { skip_bad, counts: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, name: &'static str, amount: usize) {
        if amount > 0 {
            *self.counts.entry(name).or_default() += amount as u64;
        }
    }

    /// Something malformed: an error, or one more of `left_out` if the user asked to go on.
    pub(super) fn reject(&mut self, line: u32, left_out: &'static str, cause: &str) -> Result<(), Fault> {
        if !self.skip_bad {
            return Err(Fault { line, cause: format!("{cause} (`--set sentences.skip_bad=true` leaves it out)") });
        }
        self.add(left_out, 1);
        Ok(())
    }

    /// The bytes as text. A line that is left out becomes spaces, so that the others keep their numbers.
    pub(super) fn checked_text<'a>(&mut self, bytes: &'a mut [u8]) -> Result<&'a str, Fault> {
        if memchr(b'\n', bytes).is_none() {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        self.blank_lines(bytes, "lines with binary data", BINARY, |rest| memchr(0, rest))?;
        self.blank_lines(bytes, "lines that are not UTF-8", NOT_UTF8, |rest| {
            simdutf8::compat::from_utf8(rest).err().map(|error| error.valid_up_to())
        })?;
        // SAFETY: every line passed the check above or was replaced by spaces.
        Ok(unsafe { str::from_utf8_unchecked(bytes) })
    }

    fn blank_lines(
        &mut self,
        bytes: &mut [u8],
        left_out: &'static str,
        cause: &str,
        find_fault: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<(), Fault> {
        let (mut checked, mut line) = (0, 0);
        while let Some(at) = find_fault(&bytes[checked..]).map(|at| checked + at) {
            line += memchr_iter(b'\n', &bytes[checked..at]).count() as u32;
            self.reject(line, left_out, cause)?;
            let start = memrchr(b'\n', &bytes[..at]).map_or(0, |before| before + 1);
            checked = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |after| at + after);
            bytes[start..checked].fill(b' ');
        }
        Ok(())
    }
}
