//! Rejoins the words that the end of a line has broken. The hyphen of "popu-lation" goes, and that of "short-term" stays.

use std::borrow::Cow;
use std::cell::LazyCell;

use sensemill_base::Set;

use super::language::Language;
use super::model::Model;
use super::normal::{folded, is_word_char};

const SOFT_HYPHEN: char = '\u{AD}';
/// Word lists hold most shorter strings, as symbols and abbreviations.
const PART_LETTERS: usize = 3;

enum Joint {
    Solid,
    Hyphenated,
    /// "pre- and post-war"
    Apart,
}

/// The paragraph with each broken word in one piece. Nothing but such hyphens and the white space after them is left out.
pub fn rejoin<'a>(text: &'a str, language: &Language, model: Option<&Model>) -> Cow<'a, str> {
    let words = LazyCell::new(|| text.split(|c| !is_word_char(c) && !matches!(c, '-' | '‐')).map(folded).collect());
    let (mut joined, mut copied, mut line_start) = (String::new(), 0, 0);
    for (line_end, _) in text.match_indices('\n') {
        let start = std::mem::replace(&mut line_start, line_end);
        let line = text[start..line_end].trim_end();
        let Some(unbroken) = line.strip_suffix(['-', '‐', SOFT_HYPHEN]) else { continue };
        let rest = text[line_end..].trim_start();
        let left = unbroken.rsplit(|c| !is_word_char(c)).next().unwrap_or_default();
        let right = rest.split(|c| !is_word_char(c)).next().unwrap_or_default();
        if left.is_empty() || right.is_empty() {
            continue;
        }
        let joint =
            if line.ends_with(SOFT_HYPHEN) { Joint::Solid } else { joint(left, right, &words, language, model) };
        let kept = match joint {
            Joint::Solid => unbroken,
            Joint::Hyphenated => line,
            Joint::Apart => continue,
        };
        joined.push_str(&text[copied..start + kept.len()]);
        copied = text.len() - rest.len();
    }
    if copied == 0 { text.into() } else { (joined + &text[copied..]).into() }
}

/// `words` are those of the paragraph, whose own spelling counts before the model's.
fn joint(left: &str, right: &str, words: &Set<String>, language: &Language, model: Option<&Model>) -> Joint {
    let is_capitals = |part: &str| part.chars().nth(1).is_some() && !part.contains(char::is_lowercase);
    let changes_case =
        is_capitals(left) != is_capitals(right) || right.starts_with(char::is_uppercase) && !is_capitals(right);
    let has_digit = left.ends_with(char::is_numeric) || right.starts_with(char::is_numeric);
    let is_initial = left.chars().nth(1).is_none();
    let (left, right) = (folded(left), folded(right));
    let (solid, hyphenated) = (format!("{left}{right}"), format!("{left}-{right}"));
    let knows = |word: &str| model.is_some_and(|model| model.knows(word));
    let affixes = [format!("{left}-"), format!("-{right}")];
    let is_word = |part: &str| part.chars().count() >= PART_LETTERS && knows(part);
    match () {
        _ if has_digit && !language.patterns.grammar.conjunctions.contains(&right) => Joint::Hyphenated,
        _ if words.contains(&hyphenated) => Joint::Hyphenated,
        _ if words.contains(&solid) && !is_initial => Joint::Solid,
        _ if knows(&solid) && !is_initial && !changes_case => Joint::Solid,
        _ if language.patterns.grammar.conjunctions.contains(&right) => Joint::Apart,
        _ if changes_case || is_initial || knows(&hyphenated) => Joint::Hyphenated,
        _ if affixes.iter().any(|affix| language.affixes.hyphenated.contains(affix)) => Joint::Hyphenated,
        _ if affixes.iter().any(|affix| language.affixes.solid.contains(affix)) => Joint::Solid,
        _ if is_word(&left) && is_word(&right) => Joint::Hyphenated,
        _ => Joint::Solid,
    }
}
