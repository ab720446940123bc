//! The marks of footnotes and citations, which plain text glues to a word or to its punctuation.

use super::periods::{Abbreviation, Periods};

const MAX_MARK_BYTES: usize = 40;
const CLOSERS: [char; 6] = [')', '"', '”', '’', '»', '%'];
const FINAL_MARKS: [char; 3] = ['.', '!', '?'];
/// A shorter word is a unit or a variable, as in "km²" and "a[1]".
const WORD_LETTERS: usize = 3;

pub fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

/// The length of the mark that starts `rest`, if one does. `before` is the text that it is glued to.
pub fn mark_len(before: &str, rest: &str, follows_mark: bool, periods: &Periods) -> Option<usize> {
    let first = rest.chars().next()?;
    if !(first.is_ascii_digit() || is_superscript(first) || matches!(first, '[' | '*' | '†' | '‡')) {
        return None;
    }
    let near = &rest[..rest.floor_char_boundary(MAX_MARK_BYTES)];
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_MARK_BYTES))..];
    let unclosed = before.trim_end_matches(CLOSERS);
    let ends_clause = unclosed.ends_with(FINAL_MARKS) || unclosed.ends_with([',', ';', ':']);
    let ends_word = |letter: fn(char) -> bool| before.chars().rev().take_while(|&c| letter(c)).count() >= WORD_LETTERS;
    let len = match first {
        '[' => {
            let (inside, _) = near[1..].split_once(']')?;
            let is_numeric = !inside.is_empty() && list_len(inside, |c| c.is_ascii_digit(), ", -–") == inside.len();
            let is_label = inside.split(' ').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
            let is_glued = unclosed.len() < before.len() || ends_word(char::is_alphanumeric);
            ((is_numeric || is_label) && (ends_clause || follows_mark) || is_numeric && is_glued)
                .then_some(inside.len() + 2)?
        }
        '*' | '†' | '‡' => {
            let ends_sentence = unclosed.strip_suffix(FINAL_MARKS).is_some_and(|it| it.ends_with(char::is_alphabetic));
            ends_sentence.then(|| near.len() - near.trim_start_matches(first).len())?
        }
        '0'..='9' => {
            let len = list_len(near, |c| c.is_ascii_digit(), ",-–");
            is_number_a_mark(unclosed, &rest[..len], &rest[len..], periods).then_some(len)?
        }
        _ => (ends_clause || before.ends_with(['"', '”']) || ends_word(char::is_alphabetic))
            .then(|| list_len(near, is_superscript, ",-–⁻˒"))?,
    };
    (!rest[len..].starts_with(|c: char| c.is_alphanumeric() || matches!(c, '⁺' | '⁻'))).then_some(len)
}

/// The length of the numbers that start `text`, each apart from the next by a separator, or by that and a space.
fn list_len(text: &str, is_digit: fn(char) -> bool, separators: &str) -> usize {
    let list = &text[..text.find(|c| !is_digit(c) && !separators.contains(c)).unwrap_or(text.len())];
    if list.contains("  ") { 0 } else { list.trim_end_matches(|c| !is_digit(c)).len() }
}

/// "cancer.12 It" and "et al.3 found", but not "v1.2", "Fig.3" or "libc.so.6".
fn is_number_a_mark(before: &str, number: &str, after: &str, periods: &Periods) -> bool {
    let Some(clause) = before.strip_suffix(['.', '!', '?', ',', ';']) else { return false };
    let word = clause.rsplit(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default();
    let ends_in_letters = word.chars().rev().take_while(|c| c.is_alphabetic()).count() >= 2 && !word.contains('.');
    let is_small = number.split([',', '-', '–']).all(|part| part.len() <= 3 && !part.starts_with('0'));
    if !is_small || !(ends_in_letters || clause.ends_with(CLOSERS)) || after.starts_with(|c: char| !c.is_whitespace()) {
        return false;
    }
    let next = after.trim_start().chars().next();
    match periods.kind(word).filter(|_| before.ends_with('.')) {
        Some(kind) => kind == Abbreviation::Other,
        None if before.ends_with(FINAL_MARKS) => next.is_none_or(|c| c.is_uppercase() || "\"“‘«(".contains(c)),
        None => next.is_some_and(char::is_alphabetic),
    }
}
