//! Where cells and rows end. Cells are spans of the text, so that threads can split blocks of one file without copying.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr2};

#[derive(Clone, Copy, Default)]
pub struct Syntax {
    pub separator: u8,
    /// As in CSV. Otherwise a quote is a character like any other.
    pub quoted: bool,
    /// What starts a comment line.
    pub comment: Option<&'static str>,
}

pub struct Cell {
    /// Within the quotes, if it has them.
    pub span: Range<usize>,
    pub is_quoted: bool,
    /// The place of the separator or line end after it.
    end: usize,
}

impl Syntax {
    /// Visits the cells of the row at `start`, and gives the place of its line end. `None` if a quote stays open.
    #[inline]
    pub fn row_at(self, text: &[u8], mut start: usize, mut visit: impl FnMut(Cell)) -> Option<usize> {
        if self.comment.is_some_and(|mark| text[self.after_padding(text, start)..].starts_with(mark.as_bytes())) {
            return Some(line_end(text, start));
        }
        loop {
            let cell = self.cell_at(text, start)?;
            let end = cell.end;
            if self.separator != b' ' || end > start {
                visit(cell);
            }
            if text.get(end) != Some(&self.separator) {
                return Some(end);
            }
            start = end + 1;
        }
    }

    #[inline]
    fn cell_at(self, text: &[u8], start: usize) -> Option<Cell> {
        if self.quoted {
            let open = self.after_padding(text, start);
            if text.get(open) == Some(&b'"') {
                let close = closing_quote(text, open)?;
                let end = self.after_padding(text, close + 1);
                // Otherwise the quotes belong to the text, as in `"Weird Al" Yankovic`.
                if text.get(end).is_none_or(|next| [self.separator, b'\n', b'\r'].contains(next)) {
                    return Some(Cell { span: open + 1..close, is_quoted: true, end });
                }
            }
        }
        let end = memchr3(self.separator, b'\n', b'\r', &text[start..]).map_or(text.len(), |at| start + at);
        Some(Cell { span: start..end, is_quoted: false, end })
    }

    fn after_padding(self, text: &[u8], start: usize) -> usize {
        start + text[start..].iter().take_while(|&&byte| byte == b' ' && byte != self.separator).count()
    }

    /// The length of the rows that are whole in a text that goes on.
    pub fn whole_rows(self, text: &[u8]) -> usize {
        // The LF of a last CR may be yet to come.
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        if !self.quoted || memchr(b'"', text).is_none() {
            return memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
        }
        let mut start = 0;
        while let Some(end) = self.row_at(text, start, drop).filter(|&end| end < text.len()) {
            start = next_line(text, end);
        }
        start
    }

    /// Data frames quote TSV as CSV, while other programs write `"` as any other character. Only in the first kind is
    /// every quote at the edge of a cell, or doubled within one.
    pub fn has_csv_quotes(self, text: &[u8], holds_prose: bool) -> bool {
        let (syntax, mut start, mut fits) = (Self { quoted: true, ..self }, 0, true);
        while fits && start < text.len() {
            let end = syntax.row_at(text, start, |Cell { span, is_quoted, .. }| match is_quoted {
                true => fits &= holds_prose || !text[span].contains(&b'\t'),
                false => fits &= !text[span].contains(&b'"'),
            });
            let Some(end) = end else { return fits && holds_prose };
            start = next_line(text, end);
        }
        fits
    }

    /// The cells of one line on its own.
    pub fn split_line(self, line: &str) -> Vec<String> {
        let mut cells = Vec::new();
        let end = self.row_at(line.as_bytes(), 0, |Cell { span, is_quoted, .. }| {
            cells.push(if is_quoted { line[span].replace("\"\"", "\"") } else { line[span].to_owned() });
        });
        if end.is_some() { cells } else { Self { quoted: false, ..self }.split_line(line) }
    }
}

fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Makes each pair of quotes one, in place, and gives the new length. Spaces fill the rest, so that text stays text.
pub fn undouble_quotes(cell: &mut [u8]) -> usize {
    let (mut read, mut length) = (0, 0);
    while read < cell.len() {
        let end = memchr(b'"', &cell[read..]).map_or(cell.len(), |at| read + at + 1);
        cell.copy_within(read..end, length);
        (length, read) = (length + end - read, end + 1);
    }
    cell[length..].fill(b' ');
    length
}

/// A line ends in LF, CRLF or CR.
pub fn line_end(text: &[u8], start: usize) -> usize {
    memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |at| start + at)
}

/// The start of the line after the line end at `end`.
pub fn next_line(text: &[u8], end: usize) -> usize {
    text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")))
}

pub fn count_line_ends(text: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

/// Opens or closes a table that was copied from Markdown.
pub fn is_fence(line: &[u8]) -> bool {
    line.trim_ascii().strip_prefix(b"```").is_some_and(|language| language.iter().all(u8::is_ascii_alphabetic))
}
