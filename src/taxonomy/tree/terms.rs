//! The terms of a domain, which evidence may spell in other ways.

use std::ops::Index;

use sensemill_base::{Interner, Map};
use sensemill_text::Language;

/// Numbered in byte order, and spelled as the user spells them.
pub struct Terms {
    names: Interner,
    by_key: Map<String, Vec<u32>>,
    pub(super) language: &'static Language,
}

/// A term's words, lower-cased and with no plural endings. "Sweet_potatoes" and "sweet potato" have the same.
pub(super) fn words_of(term: &str, language: &Language) -> Vec<String> {
    let words = term.split(|letter: char| letter.is_whitespace() || "_-,/()".contains(letter));
    words.filter(|word| !word.is_empty()).map(|word| language.plurals.stem(language.fold(word))).collect()
}

impl Terms {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, language: &'static Language) -> Self {
        let (names, mut by_key) = (names.into_iter().collect::<Interner>().sorted().0, Map::<_, Vec<u32>>::default());
        for (term, name) in (0..).zip(names.iter()) {
            by_key.entry(words_of(name, language).join(" ")).or_default().push(term);
        }
        Self { names, by_key, language }
    }

    /// The same, with those of `others` that are no spelling of one of these.
    pub fn and<'a>(&self, others: impl IntoIterator<Item = &'a str>) -> Self {
        let new: Vec<&str> = others.into_iter().filter(|other| self.find(other).is_none()).collect();
        Self::new(self.names.iter().chain(new), self.language)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    /// The terms that differ from `text` only in case, number or the marks between their words.
    pub fn like(&self, text: &str) -> &[u32] {
        self.with_words(&words_of(text, self.language))
    }

    /// The term that is spelled so, or else the first like it.
    pub fn find(&self, text: &str) -> Option<u32> {
        self.names.id(text).or_else(|| self.like(text).first().copied())
    }

    /// Whether a term differs from `word` in case alone.
    pub fn spells(&self, word: &str) -> bool {
        self.like(word).iter().any(|&term| self.language.fold(&self[term]).replace('_', " ") == word)
    }

    pub(super) fn words(&self, term: u32) -> Vec<String> {
        words_of(&self[term], self.language)
    }

    pub(super) fn with_words(&self, words: &[String]) -> &[u32] {
        self.by_key.get(&words.join(" ")).map_or(&[], Vec::as_slice)
    }
}

impl Index<u32> for Terms {
    type Output = str;

    fn index(&self, term: u32) -> &str {
        &self.names[term]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_found_in_either_number_and_any_case() {
        let terms = Terms::new(["Sweet potatoes", "berry", "cookies", "peach", "physics", "C++"], Language::english());
        let found = ["sweet_potato", "berries", "cookie", "Peaches", "physic", "c"].map(|text| terms.find(text));
        assert_eq!(found, [Some(1), Some(2), Some(3), Some(4), None, None]);
    }
}
