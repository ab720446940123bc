//! Cuts a paragraph into tokens, each a slice of it. Only white space is left out.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::periods::Periods;

const APOSTROPHES: [char; 2] = ['\'', '’'];

#[derive(Clone, Copy)]
pub struct Tokenizer<'a> {
    pub periods: &'a Periods,
    /// Whether to split "n't", "'s" and the like from their hosts.
    english_clitics: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(periods: &'a Periods, language: &str) -> Self {
        Self { periods, english_clitics: language == "en" }
    }

    pub fn of_any_language() -> Self {
        Self { periods: Periods::of_any_language(), english_clitics: false }
    }

    /// Replaces `tokens` with the byte ranges of the tokens of `text`.
    pub fn tokenize(&self, text: &str, tokens: &mut Vec<Range<usize>>) {
        tokens.clear();
        let bytes = text.as_bytes();
        let mut start = 0;
        while start < bytes.len() {
            let end = start + ascii_word_len(&bytes[start..]);
            // Most tokens are plain words before a space.
            if end > start && bytes.get(end) == Some(&b' ') {
                tokens.push(start..end);
                start = end + 1;
            } else {
                start = self.push_next(text, start, tokens);
            }
        }
    }

    /// Takes a token, a word with its clitic, or a white space character. Returns where it ends.
    fn push_next(&self, text: &str, start: usize, tokens: &mut Vec<Range<usize>>) -> usize {
        let rest = &text[start..];
        let first = rest.chars().next().expect("the caller stops at the end");
        let is_attached = tokens.last().is_some_and(|last| last.end == start);
        let len = if first.is_whitespace() {
            return start + first.len_utf8();
        } else if let Some(len) = address_len(rest) {
            len
        } else if is_word_char(first) || !is_attached && starts_with_dotted_word(rest) {
            let len = word_len(rest);
            let (word, after) = rest.split_at(len);
            if let Some(host) = self.host_len(word) {
                tokens.extend([start..start + host, start + host..start + len]);
                return start + len;
            }
            let after_period = after.strip_prefix('.').filter(|after| !after.starts_with(".."));
            len + usize::from(after_period.is_some_and(|after| self.periods.takes_period(word, after)))
        } else if self.english_clitics && is_attached && starts_with_possessive(rest) {
            first.len_utf8() + 1
        } else {
            symbol_len(rest, first)
        };
        tokens.push(start..start + len);
        start + len
    }

    /// The length of what precedes the word's clitic, if it has one.
    fn host_len(&self, word: &str) -> Option<usize> {
        let (host, clitic) = word.rsplit_once(APOSTROPHES).filter(|_| self.english_clitics)?;
        if clitic.eq_ignore_ascii_case("t") {
            host.strip_suffix(['n', 'N']).map(str::len).filter(|&len| len > 0)
        } else {
            ["s", "re", "ve", "ll", "d", "m"]
                .iter()
                .any(|known| clitic.eq_ignore_ascii_case(known))
                .then_some(host.len())
        }
    }
}

#[inline]
fn ascii_word_len(bytes: &[u8]) -> usize {
    bytes.iter().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(bytes.len())
}

/// Chinese characters and hiragana are written without spaces, so each is a token of its own.
fn is_word_char(c: char) -> bool {
    match c {
        '\0'..='\x7F' => c.is_ascii_alphanumeric(),
        '\u{3040}'..='\u{309F}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}' => false,
        _ => c.is_alphanumeric() || is_combining_mark(c),
    }
}

/// ".NET", ".22"
fn starts_with_dotted_word(text: &str) -> bool {
    matches!(text.as_bytes(), [b'.', b'0'..=b'9', ..] | [b'.', b'A'..=b'Z', b'A'..=b'Z', ..])
}

/// The "'s" of `"Jaws"'s` or `Inc.'s`.
fn starts_with_possessive(text: &str) -> bool {
    let after = text.strip_prefix(APOSTROPHES).and_then(|text| text.strip_prefix('s'));
    after.is_some_and(|after| !after.starts_with(is_word_char))
}

/// A web address, without the punctuation that follows it.
fn address_len(text: &str) -> Option<usize> {
    ["http://", "https://", "ftp://"].iter().any(|scheme| text.starts_with(scheme)).then(|| {
        let end = text.find(|c: char| c.is_whitespace() || "\"<>".contains(c)).unwrap_or(text.len());
        text[..end].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/').len()
    })
}

/// The length of the word that starts with the first character.
fn word_len(text: &str) -> usize {
    let mut end = text.ceil_char_boundary(1);
    loop {
        end += ascii_word_len(&text.as_bytes()[end..]);
        let (word, rest) = text.split_at(end);
        let mut chars = rest.chars();
        let Some(next) = chars.next() else { return end };
        if !is_word_char(next) && !joins(word, next, chars.as_str()) {
            return end + sign_len(word, rest);
        }
        end += next.len_utf8();
    }
}

/// Whether `mark` is inside a word.
fn joins(before: &str, mark: char, after: &str) -> bool {
    let mut following = after.chars();
    let Some(next) = following.next().filter(|&next| is_word_char(next)) else { return false };
    match mark {
        '-' | '‐' | '‑' | '_' | '&' | '@' | '\'' | '’' | '·' | '\u{AD}' | '\u{200C}' | '\u{200D}' => true,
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
