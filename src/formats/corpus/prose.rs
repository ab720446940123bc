//! What the readers of markup share: which blocks of text read as prose, and which raised text is a footnote mark.

use super::paragraphs::Paragraphs;
use super::tally::{Tally, count_words};

/// The elements of HTML that do not end a paragraph.
#[rustfmt::skip]
pub const INLINE: [&str; 39] = [
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img",
    "ins", "kbd", "label", "mark", "nobr", "picture", "q", "rb", "ruby", "s", "samp", "small", "source", "span",
    "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
];
pub const FOOTNOTE_MARKS: &str = "footnote marks";
/// A block with no closing punctuation needs so many plain words.
const LEAST_WORDS: usize = 6;
const UNSPACED_LETTERS_A_WORD: usize = 4;
const CLOSERS: [char; 6] = ['.', '!', '?', ':', ';', '…'];
/// Of scripts whose words are not runs of letters between spaces.
const OTHER_CLOSERS: [char; 4] = ['。', '！', '？', '।'];

/// Whether raised text that follows `before` points to a note, unlike an exponent, an isotope or the end of "1st".
pub fn is_footnote_mark(before: &str, mark: &str, is_link: bool) -> bool {
    let mark = mark.trim();
    let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit() || ",-– ()".contains(c));
    if mark.starts_with('[') && mark.ends_with(']') || mark.chars().all(|c| "*†‡§¶,".contains(c)) {
        return true;
    }
    if is_link {
        return is_number(mark) || mark.chars().count() <= 2;
    }
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_base =
        word == "10" || word.chars().count() == 1 || ["m", "km", "cm", "mm", "ft", "mi", "mc"].contains(&unit);
    let opens_word = word.is_empty() && !before.trim_end().ends_with(|c| CLOSERS.contains(&c) || ",)\"”’".contains(c));
    is_number(mark) && !mark.starts_with('-') && !is_base && !opens_word
}

/// Without one before the raised text, ten to the sixth would be a hundred and six.
pub fn needs_caret(before: &str, raised: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_digit()) && !raised.starts_with(char::is_alphabetic)
}

/// Whether text that is laid out by hand is prose rather than code or a table.
pub fn is_preformatted_prose(text: &str) -> bool {
    let is_plain = |word: &&str| {
        let word =
            word.trim_start_matches(['"', '(', '“']).trim_end_matches(['.', ',', ';', ':', '!', '?', '"', ')', '”']);
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || "'’-".contains(c))
    };
    let (plain, all) = (text.split_whitespace().filter(is_plain).count(), text.split_whitespace().count());
    plain >= LEAST_WORDS && 5 * plain >= 4 * all && !text.contains(['{', '}'])
}

/// Collects the text of one block after another, and keeps those that read as sentences.
pub struct Prose<'a> {
    paragraphs: &'a mut Paragraphs,
    pub tally: &'a mut Tally,
    block: String,
    /// Where the block starts.
    line: u32,
    /// The words of the block that are in links.
    linked: usize,
}

impl<'a> Prose<'a> {
    pub const LABELS: &'static str = "headings and labels";

    pub fn new(paragraphs: &'a mut Paragraphs, tally: &'a mut Tally) -> Self {
        Self { paragraphs, tally, block: String::new(), line: 0, linked: 0 }
    }

    pub fn push(&mut self, line: u32, text: &str) {
        if self.block.is_empty() {
            self.line = line + line_ends(&text[..text.len() - text.trim_start().len()]);
            return self.block.push_str(text.trim_start());
        }
        self.block.push_str(text);
    }

    pub fn push_link(&mut self, line: u32, text: &str) {
        self.linked += count_words(text);
        self.push(line, text);
    }

    /// Adds raised text, unless it is a footnote mark.
    pub fn push_raised(&mut self, line: u32, text: &str, is_link: bool) {
        if is_footnote_mark(&self.block, text, is_link) {
            return self.tally.leave_out(FOOTNOTE_MARKS, text);
        }
        if needs_caret(&self.block, text) {
            self.block.push('^');
        }
        self.push(line, text);
    }

    pub fn end_block(&mut self) {
        let words: Vec<&str> = self.block.split_whitespace().collect();
        let plain = words.iter().map(|word| plain_words_in(word)).sum::<usize>();
        let end = self.block.trim_end().trim_end_matches(['"', '\'', ')', '”', '’', '»']);
        let is_closed = plain > 0 && end.ends_with(CLOSERS) || end.ends_with(OTHER_CLOSERS);
        if !is_closed && plain < LEAST_WORDS {
            self.tally.leave_out(Self::LABELS, &self.block);
        } else if !is_closed && self.linked >= count_words(&self.block) {
            self.tally.leave_out("menus", &self.block);
        } else {
            self.paragraphs.push_extracted(self.line, &words.join(" "));
        }
        self.block.clear();
        self.linked = 0;
    }
}

/// Of a run of characters between spaces.
fn plain_words_in(run: &str) -> usize {
    // From Devanagari on, marks within words are not all letters. From Thai on, words may have no spaces between them.
    let is_plain = run.contains(char::is_alphabetic)
        && run.chars().all(|c| c.is_alphabetic() || ('\u{900}'..'\u{1E00}').contains(&c));
    let unspaced =
        run.chars().filter(|&c| matches!(c, '\u{E00}'..'\u{10A0}' | '\u{1780}'..'\u{1800}' | '\u{3040}'..'\u{A000}'));
    usize::from(is_plain).max(unspaced.count() / UNSPACED_LETTERS_A_WORD)
}

pub fn line_ends(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}
