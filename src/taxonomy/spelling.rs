//! How the spellings of two words are related.

use sensemill_text::Language;
use serde::{Deserialize, Serialize};

/// The first letters in which two words differ, with the letter that follows the difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alternation([Option<char>; 2], Option<char>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Likeness {
    /// "e-mail" and "email".
    Spacing,
    /// One letter inside the word, or two that change places: "colour" and "color", "centre" and "center".
    Letter(Alternation),
    /// "lab" and "laboratory", but also "reform" and "reformer".
    Clipping,
    Initials,
    /// One word under two prefixes: "edible" and "inedible", "hypoglycemia" and "hyperglycemia".
    Prefix,
    /// One word under two modifiers, or with one and without: "first round" and "second round".
    Modifier,
    None,
}

const BREAKS: [char; 3] = [' ', '-', '.'];
const STEM_BYTES: usize = 3;
const PREFIX_BYTES: usize = 6;
/// Shorter words that a rule of spelling joins are mostly two words.
const RESPELLED_BYTES: usize = 5;

pub fn likeness(a: &str, b: &str) -> Likeness {
    let [short, long] = if (a.len(), a) <= (b.len(), b) { [a, b] } else { [b, a] };
    if letters(short).eq(letters(long)) && digit_runs(short).eq(digit_runs(long)) {
        return Likeness::Spacing;
    }
    if short.contains(char::is_numeric) || long.contains(char::is_numeric) {
        return Likeness::None;
    }
    if is_acronym(short, long) {
        return Likeness::Initials;
    }
    let start = common_bytes(short.chars(), long.chars());
    let end = common_bytes(short[start..].chars().rev(), long[start..].chars().rev());
    let [ours, theirs] = [short, long].map(|word| &word[start..word.len() - end]);
    let lengths = [ours, theirs].map(|part| part.chars().count());
    let shared = short.chars().count() - lengths[0];
    let one_letter = end > 0 && lengths[0] <= 1 && lengths[1] <= 1;
    let swapped = lengths == [2, 2] && ours.chars().eq(theirs.chars().rev());
    if shared >= 4 && start > 0 && (one_letter || swapped) {
        Likeness::Letter(Alternation(
            [ours.min(theirs), ours.max(theirs)].map(|part| part.chars().next()),
            short[short.len() - end..].chars().next(),
        ))
    } else if start == short.len() && shared >= 3 && lengths[1] >= 2 && !theirs.contains(BREAKS) {
        Likeness::Clipping
    } else if long[long.len() - end..].contains(BREAKS) || end == short.len() && theirs.ends_with(' ') {
        Likeness::Modifier
    } else if end == short.len() || end >= STEM_BYTES && long.len() - end <= PREFIX_BYTES {
        Likeness::Prefix
    } else {
        Likeness::None
    }
}

/// What the language's rules of spelling turn a word into, one change at a time.
pub fn respellings<'a>(word: &'a str, language: &'a Language) -> impl Iterator<Item = String> + 'a {
    let rules = language.patterns.spellings.iter().filter(move |_| word.len() >= RESPELLED_BYTES);
    rules.flat_map(move |(rule, other)| {
        let own = rule.trim_start_matches('.');
        let (before, at_end, own) = (rule.len() - own.len(), own.ends_with('$'), own.trim_end_matches('$'));
        word.match_indices(own).filter_map(move |(at, _)| {
            let (start, end) = (&word[..at], &word[at + own.len()..]);
            let has_room = start.chars().rev().take_while(|letter| letter.is_alphabetic()).count() >= before;
            (has_room && !(at_end && end.starts_with(char::is_alphabetic))).then(|| [start, other, end].concat())
        })
    })
}

/// A name in a program, a path or a formula, and no word: `pg_dump`, `os.path`, `--force`.
pub fn is_identifier(word: &str) -> bool {
    let has_inner_period =
        word.split(' ').any(|part| part.contains('.') && part.split('.').filter(|it| it.len() > 1).count() > 1);
    has_inner_period
        || !word.starts_with(char::is_alphanumeric)
        || word.contains(|letter: char| letter.is_ascii_punctuation() && !"-'.,&/".contains(letter))
}

/// "1-2" is not "12".
fn digit_runs(word: &str) -> impl Iterator<Item = &str> {
    word.split(|letter: char| !letter.is_numeric()).filter(|run| !run.is_empty())
}

pub fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|letter| !BREAKS.contains(letter))
}

fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Words of up to three letters, such as "of" and "and", may go without an initial.
fn is_acronym(short: &str, long: &str) -> bool {
    let mut initials = letters(short).peekable();
    long.contains(' ')
        && !short.contains(' ')
        && letters(short).nth(1).is_some()
        && long
            .split([' ', '-'])
            .all(|word| initials.next_if(|&letter| word.starts_with(letter)).is_some() || word.chars().count() <= 3)
        && initials.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likeness_tells_variants_from_lookalikes() {
        let letter = |parts: [&str; 2], next| Likeness::Letter(Alternation(parts.map(|it| it.chars().next()), next));
        let cases = [
            ("e-mail", "email", Likeness::Spacing),
            ("colour", "color", letter(["", "u"], Some('r'))),
            ("centre", "center", letter(["er", "re"], None)),
            ("матрас", "матрац", Likeness::None),
            ("тоннель", "туннель", letter(["о", "у"], Some('н'))),
            ("laboratory", "lab", Likeness::Clipping),
            ("fbi", "federal bureau of investigation", Likeness::Initials),
            ("fb", "federal bureau of investigation", Likeness::None),
            ("inedible", "edible", Likeness::Prefix),
            ("hypoglycemia", "hyperglycemia", Likeness::Prefix),
            ("first-round", "second-round", Likeness::Modifier),
            ("il-6", "il6", Likeness::Spacing),
            ("v1.2", "v12", Likeness::None),
            ("cat", "cut", Likeness::None),
            ("apollo 11", "apollo 12", Likeness::None),
        ];
        for (a, b, expected) in cases {
            assert_eq!((likeness(a, b), likeness(b, a)), (expected, expected), "{a} {b}");
        }
    }

    #[test]
    fn rules_of_spelling_need_their_context() {
        let respelled = |word| Vec::from_iter(respellings(word, Language::english()));
        assert_eq!(["tumour cell", "anaemia", "centre"].map(respelled), [["tumor cell"], ["anemia"], ["center"]]);
        assert!(["mourning", "prise", "centred", "four"].map(respelled).iter().all(Vec::is_empty));
        assert_eq!(
            ["pg_dump", "os.path", "--force", "u.s.", "x-ray"].map(is_identifier),
            [true, true, true, false, false]
        );
    }
}
