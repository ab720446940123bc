//! What a piece held, and what of it was left out.

use std::collections::BTreeMap;

use memchr::{memchr, memchr_iter, memrchr};

pub const BINARY: &str = "a NUL byte: this is binary data, an archive, or UTF-16 without a byte order mark";
pub const NOT_UTF8: &str = "the text is not UTF-8; name its encoding, as in `--set sentences.encoding=windows-1252`";

/// Why a piece cannot be read, at a line of the piece, from 0.
#[derive(Debug)]
pub struct Fault {
    pub line: u32,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub items: u64,
    /// That were left out with them.
    pub words: u64,
}

impl Count {
    pub fn add(&mut self, other: Self) {
        (self.items, self.words) = (self.items + other.items, self.words + other.words);
    }
}

#[derive(Clone)]
pub struct Tally {
    skip_bad: bool,
    /// The three figures below; any other name says what was left out, and why.
    pub counts: BTreeMap<&'static str, Count>,
}

pub fn count_words(text: &str) -> usize {
    // Wiki markup and tables part words by bars.
    text.split(|c: char| c.is_whitespace() || c == '|').filter(|word| word.contains(char::is_alphanumeric)).count()
}

impl Tally {
    pub const DOCUMENTS: &str = "documents";
    pub const SENTENCES: &str = "sentences";
    pub const TOKENS: &str = "tokens";

    /// From the counts of a whole corpus, its documents, sentences and tokens, and a line for each thing left out.
    pub fn sum_up(mut totals: BTreeMap<String, Count>) -> ([u64; 3], Vec<String>) {
        let read =
            [Self::DOCUMENTS, Self::SENTENCES, Self::TOKENS].map(|name| totals.remove(name).unwrap_or_default().items);
        let describe = |(reason, Count { items, words }): (String, Count)| match words {
            0 => format!("left out {reason}: {items}"),
            1 => format!("left out {reason}: {items} (1 word)"),
            _ => format!("left out {reason}: {items} ({words} words)"),
        };
        (read, totals.into_iter().map(describe).collect())
    }

    pub(super) fn new(skip_bad: bool) -> Self {
        Self { skip_bad, counts: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, name: &'static str, items: usize) {
        self.add_with_words(name, items, 0);
    }

    pub(super) fn add_with_words(&mut self, name: &'static str, items: usize, words: usize) {
        if items + words > 0 {
            self.counts.entry(name).or_default().add(Count { items: items as u64, words: words as u64 });
        }
    }

    /// One more of `reason`, unless it has no word.
    pub(super) fn leave_out(&mut self, reason: &'static str, text: &str) {
        let words = count_words(text);
        self.add_with_words(reason, words.min(1), words);
    }

    /// Malformed `text`: an error, or one more of `reason` if the user asked to go on.
    pub(super) fn reject(&mut self, line: u32, reason: &'static str, text: &str, cause: &str) -> Result<(), Fault> {
        if !self.skip_bad {
            return Err(Fault { line, cause: format!("{cause} (`--set sentences.skip_bad=true` leaves it out)") });
        }
        self.add_with_words(reason, 1, count_words(text));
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
            let start = memrchr(b'\n', &bytes[..at]).map_or(0, |before| before + 1);
            checked = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |after| at + after);
            self.reject(line, left_out, &String::from_utf8_lossy(&bytes[start..checked]), cause)?;
            bytes[start..checked].fill(b' ');
        }
        Ok(())
    }
}
