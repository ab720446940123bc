//! A paragraph without its invisible characters, and the way back to it.

use std::borrow::Cow;
use std::ops::Range;

use super::normal::is_invisible;

pub struct Visible<'a> {
    pub text: Cow<'a, str>,
    written: &'a str,
    /// Each place of `text` at which something was left out, with all the bytes left out so far.
    gaps: Vec<(usize, usize)>,
}

impl<'a> Visible<'a> {
    pub fn new(written: &'a str) -> Self {
        let (mut text, mut gaps, mut copied, mut before) = (String::new(), Vec::new(), 0, None);
        for (at, c) in if written.is_ascii() { "" } else { written }.char_indices() {
            let is_left_out = is_invisible(c, before);
            if !is_left_out && c != '\u{200B}' {
                before = Some(c);
                continue;
            }
            // Where a zero-width space counts, it is a space.
            text.extend([&written[copied..at], if is_left_out { "" } else { " " }]);
            copied = at + c.len_utf8();
            gaps.push((text.len(), copied - text.len()));
        }
        let text = if gaps.is_empty() { written.into() } else { (text + &written[copied..]).into() };
        Self { text, written, gaps }
    }

    /// A token of `text` as it was written, with the invisible characters inside it.
    #[inline]
    pub fn written(&self, token: &Range<usize>) -> &'a str {
        let left_out =
            |before: usize| self.gaps[..self.gaps.partition_point(|gap| gap.0 < before)].last().map_or(0, |gap| gap.1);
        &self.written[token.start + left_out(token.start + 1)..token.end + left_out(token.end)]
    }
}
