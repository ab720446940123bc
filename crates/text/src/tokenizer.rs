//! Cuts a paragraph into tokens, each a slice of it. Only white space is left out.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::cuts::{Cuts, Ruled};
use super::dictionary::Dictionary;
use super::footnotes::{is_superscript, mark_len};
use super::language::Language;
use super::normal::{is_apostrophe, is_word_char};
use super::periods::Periods;

#[derive(Clone, Copy)]
pub struct Tokenizer<'a> {
    pub periods: &'a Periods,
    language: &'a Language,
    learned: Option<(&'a Cuts, &'a Dictionary)>,
}

#[derive(Default)]
pub struct Tokens {
    /// The bytes of each.
    pub ranges: Vec<Range<usize>>,
    /// The first byte of each that is the mark of a footnote.
    marks: Vec<usize>,
}

impl Tokens {
    #[inline]
    pub fn is_mark(&self, token: &Range<usize>) -> bool {
        self.marks.binary_search(&token.start).is_ok()
    }
}

impl<'a> Tokenizer<'a> {
    pub fn new(periods: &'a Periods, language: &'a Language) -> Self {
        Self { periods, language, learned: None }
    }

    /// For text without a model. Its clitics stay on their words, since nothing would tell what they are.
    pub fn untrained(language: &'a Language) -> Self {
        Self::new(Periods::untrained(language), if language.is_cut_by_rule() { Language::any() } else { language })
    }

    /// With a treebank's cuts in place of those of the rules.
    pub fn taught(self, cuts: &'a Cuts, dictionary: &'a Dictionary) -> Self {
        Self { learned: Some((cuts, dictionary)), ..self }
    }

    /// Replaces `tokens` with those of `text`.
    pub fn tokenize(&self, text: &str, tokens: &mut Tokens) {
        tokens.ranges.clear();
        tokens.marks.clear();
        let bytes = text.as_bytes();
        let mut start = 0;
        while start < bytes.len() {
            let end = start + ascii_word_len(&bytes[start..]);
            // Most tokens are plain words before a space. A number may be the mark of a footnote.
            if end > start && bytes.get(end) == Some(&b' ') && !bytes[start].is_ascii_digit() {
                tokens.ranges.push(start..end);
                start = end + 1;
            } else {
                start = self.push_next(text, start, tokens);
            }
        }
        if let Some((cuts, dictionary)) = self.learned {
            cuts.revise(Ruled { text, language: self.language, dictionary }, tokens);
        }
    }

    /// Takes a token, a word with its clitic, or a white space character. Returns where it ends.
    fn push_next(&self, text: &str, start: usize, tokens: &mut Tokens) -> usize {
        let rest = &text[start..];
        let first = rest.chars().next().expect("the caller stops at the end");
        let host = tokens.ranges.last().filter(|last| last.end == start);
        let (is_attached, follows_mark) =
            (host.is_some(), host.is_some_and(|host| tokens.marks.last() == Some(&host.start)));
        let len = if first.is_whitespace() {
            return start + first.len_utf8();
        } else if is_attached && let Some(len) = mark_len(&text[..start], rest, follows_mark, self.periods) {
            tokens.marks.push(start);
            len
        } else if let Some(len) = address_len(rest).or_else(|| self.language.elision_len(rest)) {
            len
        } else if is_word_char(first) || !is_attached && starts_with_dotted_word(rest) {
            let len = self.word_len(rest);
            let (word, after) = rest.split_at(len);
            if let Some(host) = self.language.host_len(word) {
                tokens.ranges.extend([start..start + host, start + host..start + len]);
                return start + len;
            }
            let after_period = after.strip_prefix('.').filter(|after| !after.starts_with(".."));
            len + usize::from(after_period.is_some_and(|after| self.periods.takes_period(word, after)))
        } else if is_attached && let Some(len) = self.possessive_len(rest) {
            len
        } else {
            symbol_len(rest, first)
        };
        tokens.ranges.push(start..start + len);
        start + len
    }

    /// The "'s" of `"Jaws"'s` or `Inc.'s`.
    fn possessive_len(&self, text: &str) -> Option<usize> {
        let letters = text.strip_prefix(is_apostrophe)?;
        let mut endings = self.language.patterns.grammar.possessives.iter().filter_map(|it| it.strip_prefix('\''));
        let after = endings.find_map(|ending| letters.strip_prefix(ending))?;
        (!after.starts_with(is_word_char)).then_some(text.len() - after.len())
    }

    /// The length of the word that starts with the first character.
    fn word_len(&self, text: &str) -> usize {
        let is_mark_at = |at: usize| mark_len(&text[..at], &text[at..], false, self.periods).is_some();
        let mut end = text.ceil_char_boundary(1);
        loop {
            end += ascii_word_len(&text.as_bytes()[end..]);
            let (word, rest) = text.split_at(end);
            let mut chars = rest.chars();
            let Some(next) = chars.next() else { return end };
            if !is_word_char(next) && !joins(word, next, chars.as_str()) {
                return end + sign_len(word, rest);
            }
            if next == '.' && is_mark_at(end + 1) || is_superscript(next) && is_mark_at(end) {
                return end;
            }
            end += next.len_utf8();
        }
    }
}

#[inline]
fn ascii_word_len(bytes: &[u8]) -> usize {
    bytes.iter().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(bytes.len())
}

/// ".NET", ".22"
fn starts_with_dotted_word(text: &str) -> bool {
    matches!(text.as_bytes(), [b'.', b'0'..=b'9', ..] | [b'.', b'A'..=b'Z', b'A'..=b'Z', ..])
}

/// A web address, without the punctuation that follows it.
fn address_len(text: &str) -> Option<usize> {
    ["http://", "https://", "ftp://"].iter().any(|scheme| text.starts_with(scheme)).then(|| {
        let end = text.find(|c: char| c.is_whitespace() || "\"<>".contains(c)).unwrap_or(text.len());
        text[..end].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/').len()
    })
}

/// Whether `mark` is inside a word.
fn joins(before: &str, mark: char, after: &str) -> bool {
    let mut following = after.chars();
    let Some(next) = following.next().filter(|&next| is_word_char(next)) else { return false };
    match mark {
        '-' | '‐' | '‑' | '_' | '&' | '@' | '·' | '\u{200C}' | '\u{200D}' => true,
        _ if is_apostrophe(mark) => true,
        ',' | ':' | '/' => next.is_ascii_digit() && before.ends_with(|c: char| c.is_ascii_digit()),
        // In "the end.Then" a space is missing.
        '.' => {
            !(before.ends_with(char::is_lowercase)
                && next.is_uppercase()
                && following.next().is_some_and(char::is_lowercase))
        }
        _ => false,
    }
}

/// The signs that end "C++", "C#" and "Na+".
fn sign_len(word: &str, rest: &str) -> usize {
    let is_short = word.len() <= 2 && word.starts_with(|c: char| c.is_ascii_uppercase());
    match rest.as_bytes() {
        [b'+', b'+', ..] if word.ends_with(char::is_alphabetic) => 2,
        [b'#' | b'+', ..] if is_short && !rest[1..].starts_with(is_word_char) => 1,
        _ => 0,
    }
}

/// One visible character, or a run such as "..." or "--".
fn symbol_len(text: &str, first: char) -> usize {
    match first {
        '.' | '-' | '*' | '=' | '_' | '`' => text.len() - text.trim_start_matches(first).len(),
        '!' | '?' => text.len() - text.trim_start_matches(['!', '?']).len(),
        '\0'..='\x7F' => 1,
        _ => text.graphemes(true).next().map_or(0, |symbol| symbol.find(char::is_whitespace).unwrap_or(symbol.len())),
    }
}
