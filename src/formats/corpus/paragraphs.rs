//! The running text of a shard, with a way back from each of its bytes to a character of a document.

use std::ops::Range;

use sensemill_text::{Language, Model, Shard, annotate, annotate_untagged, byte_ranges};

use super::outline::{Extent, Outline};
use super::tokenized;

#[derive(Default)]
pub struct Paragraphs {
    pub outline: Outline,
    /// Each paragraph ends in a line feed. In tokenized text it has no other.
    text: String,
    ended: Vec<Paragraph>,
    open: Option<Paragraph>,
    skips: Vec<Skip>,
}

struct Paragraph {
    bytes: Range<usize>,
    skips: Range<usize>,
    line: u32,
    document: u32,
    /// The offset of its first character in the document.
    start: u32,
}

/// Characters of a document that are not in its paragraph.
struct Skip {
    /// In the paragraph.
    byte: usize,
    characters: u32,
    /// Whether they belong to the text before them, as the rest of `&amp;` does.
    is_tail: bool,
}

/// A document's text for a program that parses it itself. Its paragraphs are its lines, and spaces stand for markup.
pub struct Document {
    pub id: String,
    /// Of its file, from 1.
    pub line: u64,
    pub text: String,
}

impl Paragraphs {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes + 1), ..Self::default() }
    }

    /// Adds the document's next characters to the open paragraph, or opens one on this line of the piece.
    pub fn copy(&mut self, line: u32, text: &str) {
        self.show(line, text);
        self.outline.advance(text);
    }

    /// Passes over the document's next characters.
    pub fn skip(&mut self, written: &str) {
        let characters = self.outline.advance(written);
        self.pass(characters, false);
    }

    /// Adds `shown` for the document's next characters, which are no fewer.
    pub fn replace(&mut self, line: u32, written: &str, shown: &str) {
        self.show(line, shown);
        let characters = self.outline.advance(written);
        self.pass(characters - shown.chars().count() as u32, true);
    }

    fn show(&mut self, line: u32, text: &str) {
        if self.open.is_none() {
            let (bytes, skips) = (self.text.len()..0, self.skips.len()..0);
            let (line, document) = (self.outline.shard_line(line), self.outline.document());
            self.open = Some(Paragraph { bytes, skips, line, document, start: self.outline.offset() });
        }
        self.text.push_str(text);
    }

    fn pass(&mut self, characters: u32, is_tail: bool) {
        if let Some(open) = &self.open {
            self.skips.push(Skip { byte: self.text.len() - open.bytes.start, characters, is_tail });
        }
    }

    pub fn end_paragraph(&mut self) {
        let Some(mut paragraph) = self.open.take() else { return };
        if self.text[paragraph.bytes.start..].trim_start().is_empty() {
            self.text.truncate(paragraph.bytes.start);
            return self.skips.truncate(paragraph.skips.start);
        }
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        (paragraph.bytes.end, paragraph.skips.end) = (self.text.len(), self.skips.len());
        self.ended.push(paragraph);
    }

    /// Adds a line to a document that is the text taken out of markup.
    pub fn push_extracted(&mut self, line: u32, paragraph: &str) {
        if !paragraph.trim().is_empty() {
            self.copy(line, paragraph.trim());
            self.copy(line, "\n");
            self.end_paragraph();
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.ended.iter().map(|paragraph| self.text[paragraph.bytes.clone()].trim_end())
    }

    pub fn annotate(mut self, model: Option<&Model>, language: &Language) -> (Shard, Vec<Extent>) {
        let outline = std::mem::take(&mut self.outline);
        let texts: Vec<&str> = self.texts().collect();
        let mut shard = if model.is_some() { annotate(&texts, model) } else { annotate_untagged(&texts, language) };
        let bytes = byte_ranges(&shard, &texts);
        let (numbers, mut walk) = (self.place(&mut shard), None::<(u32, Walk)>);
        let extents = outline.finish(&mut shard, |shard, sentence, ranges| {
            let number = numbers[sentence];
            walk.take_if(|walk| walk.0 != number);
            let (_, walk) = walk.get_or_insert_with(|| (number, self.walk(&self.ended[number as usize])));
            ranges.extend(bytes[shard.spans[sentence].range()].iter().map(|bytes| walk.characters(bytes.clone())));
            ranges[0].start
        });
        (shard, extents)
    }

    pub fn split_on_spaces(mut self) -> (Shard, Vec<Extent>) {
        let mut shard = tokenized::split(&self.text);
        if !self.text.is_ascii() {
            tokenized::normalize(&mut shard);
        }
        let (numbers, outline) = (self.place(&mut shard), std::mem::take(&mut self.outline));
        let extents = outline.finish(&mut shard, |shard, sentence, ranges| {
            let paragraph = &self.ended[numbers[sentence] as usize];
            let text = &self.text[paragraph.bytes.clone()];
            let gaps: u32 = text.as_bytes().trim_ascii_end().iter().map(|&byte| u32::from(byte <= b' ')).sum();
            if gaps as usize + 1 == shard.spans[sentence].range().len() {
                return paragraph.start;
            }
            let (mut walk, mut byte) = (self.walk(paragraph), 0);
            for token in text.split(|c| c <= ' ') {
                if !token.is_empty() && !tokenized::is_invisible(token) {
                    ranges.push(walk.characters(byte..byte + token.len()));
                }
                byte += token.len() + 1;
            }
            ranges[0].start
        });
        (shard, extents)
    }

    /// Turns each span's paragraph number into its line and document, and returns the numbers.
    fn place(&self, shard: &mut Shard) -> Vec<u32> {
        let numbers = shard.spans.iter().map(|span| span.line).collect();
        for span in &mut shard.spans {
            let paragraph = &self.ended[span.line as usize];
            (span.line, span.document) = (paragraph.line, paragraph.document);
        }
        numbers
    }

    fn walk(&self, paragraph: &Paragraph) -> Walk<'_> {
        let (text, skips) = (&self.text[paragraph.bytes.clone()], &self.skips[paragraph.skips.clone()]);
        Walk { text, is_ascii: text.is_ascii(), skips, byte: 0, offset: paragraph.start }
    }

    /// Each word stands at its own offset, but for what follows markup inside a word.
    pub fn documents(&self, first_line: u64) -> Vec<Document> {
        let document = |paragraphs: &[Paragraph]| {
            let (mut text, mut length) = (String::new(), 0);
            for paragraph in paragraphs {
                let (mut walk, mut byte) = (self.walk(paragraph), 0);
                for word in walk.text.split_inclusive(char::is_whitespace) {
                    let start = walk.characters(byte..byte + word.len()).start;
                    text.extend(std::iter::repeat_n(' ', start.saturating_sub(length) as usize));
                    (byte, length) = (byte + word.len(), length.max(start) + word.chars().count() as u32);
                    let is_inside = byte < walk.text.len() && !word.trim_end().ends_with('-');
                    match word.strip_suffix('\n').filter(|_| is_inside) {
                        Some(word) => text.extend([word, " "]),
                        None => text.push_str(word),
                    }
                }
            }
            let (id, line) = (self.outline.id(paragraphs[0].document).to_owned(), u64::from(paragraphs[0].line));
            Document { id, line: first_line + line, text }
        };
        self.ended.chunk_by(|a, b| a.document == b.document).map(document).collect()
    }
}

/// Goes through a paragraph once, turning its bytes into its document's characters.
struct Walk<'a> {
    text: &'a str,
    is_ascii: bool,
    skips: &'a [Skip],
    byte: usize,
    offset: u32,
}

impl Walk<'_> {
    #[inline]
    fn characters(&mut self, bytes: Range<usize>) -> Range<u32> {
        self.advance(bytes.start, true)..self.advance(bytes.end, false)
    }

    #[inline]
    fn advance(&mut self, byte: usize, is_start: bool) -> u32 {
        self.offset += if self.is_ascii { byte - self.byte } else { self.text[self.byte..byte].chars().count() } as u32;
        self.byte = byte;
        while let [skip, rest @ ..] = self.skips
            && (skip.byte < byte || skip.byte == byte && (is_start || skip.is_tail))
        {
            (self.offset, self.skips) = (self.offset + skip.characters, rest);
        }
        self.offset
    }
}
