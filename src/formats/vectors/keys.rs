//! How a word is spelled in a file of vectors, which allows no space in it.
//!
//! A space is `_`, and a tag follows a `#`. A character that would be misread is written as in a URL: the word
//! `ice_cream` is `ice%5Fcream`, beside `ice_cream` for "ice cream".

use sensemill_text::Pos;

const ESCAPES: [(char, &str); 7] =
    [('%', "%25"), ('_', "%5F"), ('#', "%23"), (' ', "%20"), ('\t', "%09"), ('\n', "%0A"), ('\r', "%0D")];

pub fn parse(key: &str) -> (String, Pos) {
    let (word, pos) = split_tag(key).unwrap_or((key, Pos::X));
    let (mut text, mut rest) = (String::new(), word);
    while let Some(letter) = rest.chars().next() {
        let joins = letter == '_' && is_between(word, word.len() - rest.len(), b"_");
        let (letter, length) =
            escape_at(rest).map_or((if joins { ' ' } else { letter }, letter.len_utf8()), |letter| (letter, 3));
        text.push(letter);
        rest = &rest[length..];
    }
    (text, pos)
}

pub fn spell(word: &str, pos: Pos) -> String {
    let mut key = String::new();
    for (at, letter) in word.char_indices() {
        let is_misread = match letter {
            '%' => escape_at(&word[at..]).is_some(),
            '_' => is_between(word, at, b"_"),
            ' ' => !is_between(word, at, b"_ "),
            '#' => split_tag(word).is_some_and(|(untagged, _)| untagged.len() == at),
            _ => true,
        };
        match ESCAPES.iter().find(|escape| is_misread && escape.0 == letter) {
            Some((_, escape)) => key.push_str(escape),
            None => key.push(if letter == ' ' { '_' } else { letter }),
        }
    }
    if pos == Pos::X { key } else { format!("{key}#{pos}") }
}

fn split_tag(key: &str) -> Option<(&str, Pos)> {
    let (word, tag) = key.rsplit_once('#').filter(|(word, _)| !word.is_empty())?;
    Some((word, Pos::from_name(tag).filter(|&pos| pos != Pos::X)?))
}

fn escape_at(text: &str) -> Option<char> {
    ESCAPES.iter().find(|escape| text.starts_with(escape.1)).map(|escape| escape.0)
}

/// Whether the byte lies between two that are no `marks`, unlike the underscores of `__init__`.
fn is_between(word: &str, at: usize, marks: &[u8]) -> bool {
    let is_part = |at: usize| word.as_bytes().get(at).is_some_and(|byte| !marks.contains(byte));
    is_part(at.wrapping_sub(1)) && is_part(at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_words_are_spelled_as_usual() {
        let words =
            [("ice cream", Pos::X), ("ice_cream", Pos::X), ("c#", Pos::Propn), ("__init__", Pos::X), ("5%", Pos::X)];
        assert_eq!(
            words.map(|(word, pos)| spell(word, pos)),
            ["ice_cream", "ice%5Fcream", "c##PROPN", "__init__", "5%"]
        );
    }

    #[test]
    fn any_word_comes_back() {
        let (pieces, mut rng) = (["a", "é", " ", "_", "#", "%", "5F", "25", "NOUN", "\t"], fastrand::Rng::with_seed(1));
        for _ in 0..5000 {
            let word: String = (0..rng.usize(1..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let pos = if rng.bool() { Pos::X } else { Pos::Verb };
            let key = spell(&word, pos);
            assert!(!key.contains([' ', '\t']));
            assert_eq!(parse(&key), (word, pos), "{key}");
        }
    }
}
