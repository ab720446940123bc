//! The shorter terms that a term holds. "Rye bread" is a kind of "bread".

use sensemill_text::language::WordList;

use super::terms::Terms;

/// The end of a word counts as a term if it has this many letters, and follows that many.
const ENDING_LETTERS: usize = 4;
const PREFIX_LETTERS: usize = 3;
const STEM_LETTERS: usize = 5;
/// Bounds the search within a term that is a whole sentence.
const MOST_WORDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The "bread" of "rye bread".
    Head,
    /// The "history" of "history of art".
    HeadOfPhrase,
    /// The "chemistry" of "biochemistry".
    Ending,
    /// The "rye" of "rye bread".
    Modifier,
    /// The "art" of "history of art".
    Inner,
    /// The "pears" of "apples and pears".
    LastOfList,
    /// No part, but it starts alike, as "chemistry" and "chemical kinetics" do.
    Akin,
}

/// The letters at the start of a term by which it is akin to others, if its first word has that many.
pub fn stem_of(words: &[String]) -> Option<String> {
    let first = words.first()?;
    first.char_indices().nth(STEM_LETTERS - 1).map(|(at, last)| first[..at + last.len_utf8()].to_owned())
}

/// The longest terms inside this one. With `head_first`, a term starts with its head, as in French.
pub fn parts(term: u32, terms: &Terms, head_first: bool) -> Vec<(u32, Part)> {
    let mut words = terms.words(term);
    words.truncate(MOST_WORDS);
    if let [word] = &words[..] {
        let starts = word.char_indices().map(|(at, _)| at).skip(PREFIX_LETTERS);
        let endings = starts.map(|at| word[at..].to_owned()).filter(|end| end.chars().count() >= ENDING_LETTERS);
        let mut known = endings.filter_map(|ending| terms.with_words(&[ending]).first().copied());
        return known.next().map(|ending| (ending, Part::Ending)).into_iter().collect();
    }
    let language = terms.language;
    let is_among = |list: &WordList, word: &str| list.iter().any(|listed| language.plurals.stem(listed.into()) == word);
    let preposition = words.iter().skip(1).position(|word| is_among(&language.prepositions, word)).map(|at| at + 1);
    let role = |start: usize, end: usize| match preposition {
        _ if head_first && start == 0 => Part::Head,
        _ if head_first => Part::Modifier,
        Some(at) if end == at => Part::HeadOfPhrase,
        _ if end == words.len() && is_among(&language.coordinators, &words[start - 1]) => Part::LastOfList,
        _ if end == words.len() && preposition.is_none_or(|at| start < at) => Part::Head,
        None if start == 0 => Part::Modifier,
        _ => Part::Inner,
    };
    let (mut found, mut covered) = (Vec::new(), 0);
    for start in 0..words.len() {
        let ends = (covered.max(start) + 1..=words.len()).rev().filter(|end| end - start < words.len());
        if let Some((end, &part)) =
            ends.filter_map(|end| Some((end, terms.with_words(&words[start..end]).first()?))).next()
        {
            found.push((part, role(start, end)));
            covered = end;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_parts_get_their_roles() {
        let terms = Terms::new(
            "art,history,history of art,rye,bread,rye bread,dark rye breads,chemistry,biochemistry,pain,pain complet"
                .split(','),
            sensemill_text::Language::english(),
        );
        let of = |term, head_first| {
            let parts = parts(terms.find(term).unwrap(), &terms, head_first);
            parts.into_iter().map(|(part, role)| (&terms[part], role)).collect::<Vec<_>>()
        };
        assert_eq!(of("history of art", false), [("history", Part::HeadOfPhrase), ("art", Part::Inner)]);
        assert_eq!(of("rye bread", false), [("rye", Part::Modifier), ("bread", Part::Head)]);
        assert_eq!(of("dark rye breads", false), [("rye bread", Part::Head)]);
        assert_eq!(of("biochemistry", false), [("chemistry", Part::Ending)]);
        assert_eq!(of("pain complet", true), [("pain", Part::Head)]);
    }
}
