//! What tells the period of an abbreviation from the end of a sentence.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::language::{Abbreviations, Language};
use super::normal::{model_key, normal};
use super::string_map::StringMap;

/// No listed or learned abbreviation has more bytes.
pub const MAX_ABBREVIATION_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Abbreviation {
    /// Never ends a sentence: "Dr.", "e.g."
    Leading,
    /// An abbreviation only before a number: "No. 5"
    Numbered,
    /// Ends a sentence if an opener follows: "etc. The"
    Other,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Periods {
    /// Normalized, without the last period.
    pub abbreviations: StringMap<Abbreviation>,
    /// Capitalized function words, which are rare inside a sentence.
    pub openers: StringMap<()>,
}

impl Periods {
    /// The abbreviations of the language's file. Where it lists none, those of all files.
    pub fn untrained(language: &Language) -> &Self {
        static ALL: LazyLock<Periods> = LazyLock::new(|| Periods::listed(Language::all().map(|(_, it)| it)));
        let own = language.periods.get_or_init(|| Self::listed([language]));
        if own.abbreviations.iter().len() > 0 { own } else { &ALL }
    }

    /// The abbreviations that these languages list.
    pub fn listed<'a>(languages: impl IntoIterator<Item = &'a Language>) -> Self {
        let lists = languages.into_iter().flat_map(|language| {
            let Abbreviations { leading, numbered, other } = &language.abbreviations;
            [(leading, Abbreviation::Leading), (other, Abbreviation::Other), (numbered, Abbreviation::Numbered)]
        });
        let abbreviations = lists.flat_map(|(words, kind)| words.iter().map(move |word| (word, kind)));
        Self { abbreviations: abbreviations.collect(), openers: StringMap::default() }
    }

    /// Whether the period between `word` and `rest` is part of the word.
    pub fn takes_period(&self, word: &str, rest: &str) -> bool {
        let next = rest.trim_start().chars().next();
        let is_last = || next.is_none() || self.opens_sentence(rest);
        if is_initial(word) || word.bytes().all(|byte| byte.is_ascii_digit()) && self.kind(word).is_some() {
            // "World War I. The", but "J. Smith", "c. 1900" and the German "3. Mai". "я. Он" is a word.
            let is_word = word.starts_with(char::is_lowercase) && next.is_some_and(char::is_uppercase);
            return !is_last() && (!is_word || self.kind(word).is_some());
        }
        match self.kind(word) {
            Some(Abbreviation::Numbered) => next.is_some_and(char::is_numeric),
            Some(_) => true,
            None => is_dotted(word),
        }
    }

    /// Whether a sentence ends between an abbreviation, given without its period, and `rest`.
    pub fn ends_sentence(&self, word: &str, rest: &str) -> bool {
        self.opens_sentence(rest) && self.kind(word) != Some(Abbreviation::Leading)
    }

    pub fn kind(&self, word: &str) -> Option<Abbreviation> {
        // "MS." and "CA." are acronyms at the end of a sentence.
        let is_acronym = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        if word.len() > MAX_ABBREVIATION_BYTES || is_acronym {
            return None;
        }
        self.abbreviations.get(&model_key(&normal(word))).copied()
    }

    fn opens_sentence(&self, rest: &str) -> bool {
        let rest = rest.trim_start();
        let (word, after) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        !after.starts_with(['.', '-']) && self.openers.get(word).is_some()
    }
}

fn is_initial(word: &str) -> bool {
    let mut chars = word.chars();
    chars.next().is_some_and(|c| c.is_uppercase() || c.is_lowercase()) && chars.next().is_none()
}

/// "U.S", "a.m", "B.Sc", "non-U.S"
fn is_dotted(word: &str) -> bool {
    let is_short = |part: &str| part.chars().count() <= 2 && part.chars().all(char::is_alphabetic);
    word.rsplit('-').next().is_some_and(|last| last.contains('.') && last.split('.').all(is_short))
}
