//! Finds a word's lemma: in the treebank, else in the word lists, else by the ending that similar words lose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fine_tag::FineTag;
use super::language::Language;
use super::lexeme::capitals_of;
use super::string_map::StringMap;
use super::word_lists::{Readings, WordClass, WordLists};
use super::{Pos, Tree, TreeWord};

const MAX_ENDING_CHARS: usize = 5;
/// The lengths in bytes at which the end of a new word, if it is a known word, is taken for its last part.
const LAST_PART_BYTES: std::ops::Range<usize> = 5..20;
/// An ending makes a rule when this many distinct words agree on it.
const MIN_SUPPORT: u32 = 3;

/// Texts by a key and a tag.
type ByTag = StringMap<Vec<(FineTag, String)>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Lemmatizer {
    /// The lemmas of the treebank's words, where the other ways go wrong.
    seen: ByTag,
    /// What replaces an ending.
    endings: ByTag,
}

impl Lemmatizer {
    pub fn train(trees: &[Tree], lists: &WordLists, language: &Language) -> Self {
        let mut lemmas = Votes::default();
        // Treebanks correct slips and spell out abbreviations, which is guesswork in other text.
        let is_plain = |word: &TreeWord| !word.features.contains("Typo=Yes") && !word.features.contains("Abbr=Yes");
        for word in trees.iter().flatten().filter(|word| inflects(word.pos) && is_plain(word)) {
            if let Some(lemma) = &word.lemma {
                lemmas.add(&language.fold(&word.form), FineTag::of(word), Some(language.fold(lemma)));
            }
        }
        let mut endings = Votes::default();
        for (form, tag, lemma) in lemmas.winners(1) {
            for (stem, ending) in splits(form) {
                endings.add(ending, tag, lemma.strip_prefix(stem).map(str::to_owned));
            }
        }
        let mut lemmatizer = Self::default();
        for (ending, tag, replacement) in endings.winners(MIN_SUPPORT) {
            lemmatizer.endings.entry(ending).push((tag, replacement.to_owned()));
        }
        for (form, tag, lemma) in lemmas.winners(1) {
            // For nouns the lists know better: a treebank may have "datum" for "data".
            let is_listed = tag.pos() == Pos::Noun && listed_lemma(form, tag, lists).is_some();
            if !is_listed && lemmatizer.lemma(form, tag, lists, language) != lemma {
                lemmatizer.seen.entry(form).push((tag, lemma.to_owned()));
            }
        }
        lemmatizer
    }

    /// In the normal form, and in lower case.
    pub fn lemma(&self, form: &str, tag: FineTag, lists: &WordLists, language: &Language) -> String {
        if !inflects(tag.pos()) {
            return language.fold(capitals_of(form).filter(|_| tag.pos() == Pos::Propn).unwrap_or(form));
        }
        let (is_acronym, form) = (form.ends_with(char::is_uppercase), language.fold(form));
        let known =
            |form: &str| find(&self.seen, form, tag).map(str::to_owned).or_else(|| listed_lemma(form, tag, lists));
        if let Some(lemma) = known(&form) {
            return lemma;
        }
        let hyphenated = form.rsplit_once('-');
        // "re-elected" is a form of a verb, but "best-known" and "award-winning" are words of their own.
        let is_epithet = |(first, _): (&str, &str)| tag.pos() == Pos::Adj || tag.pos() == Pos::Verb && first.len() > 3;
        if is_acronym || hyphenated.is_some_and(is_epithet) {
            return form;
        }
        let by_last_part = || {
            let lengths = hyphenated.map(|(_, last)| last.len()).into_iter().chain(LAST_PART_BYTES.rev());
            let mut cuts = lengths.filter_map(|len| form.split_at_checked(form.len().checked_sub(len)?));
            cuts.find_map(|(first, last)| Some([first, &known(last)?].concat()))
        };
        let by_ending =
            || splits(&form).find_map(|(stem, ending)| Some([stem, find(&self.endings, ending, tag)?].concat()));
        by_last_part().or_else(by_ending).unwrap_or(form)
    }
}

/// Names are left as they are written: "Wales" is not a plural.
fn inflects(pos: Pos) -> bool {
    !matches!(pos, Pos::Propn | Pos::Num | Pos::Punct | Pos::Sym | Pos::X)
}

fn find<'a>(texts: &'a ByTag, key: &str, tag: FineTag) -> Option<&'a str> {
    texts.get(key)?.iter().find(|(of, _)| *of == tag).map(|(_, text)| &**text)
}

fn listed_lemma(form: &str, tag: FineTag, lists: &WordLists) -> Option<String> {
    let class = WordClass::of(tag.pos())?;
    let reading = match lists.find(form).readings(class) {
        Readings { itself: Some(itself), inflected: Some(inflected) } => {
            // "species" outweighs "specie", but "years" does not outweigh "year".
            let is_lemma = tag.may_be_uninflected() || class == WordClass::Noun && itself.weight > inflected.weight;
            if is_lemma { itself } else { inflected }
        }
        Readings { itself, inflected } => itself.or(inflected)?,
    };
    Some(reading.base.into_owned())
}

/// Each way to cut a form into a stem of two or more letters and an ending, the longest ending first.
fn splits(form: &str) -> impl Iterator<Item = (&str, &str)> {
    let first = form.chars().count().saturating_sub(MAX_ENDING_CHARS).max(2);
    form.char_indices().skip(first).map(|(at, _)| form.split_at(at))
}

/// Votes for a text, or for there being none, by key and tag.
#[derive(Default)]
struct Votes(BTreeMap<(String, FineTag), BTreeMap<Option<String>, u32>>);

impl Votes {
    fn add(&mut self, key: &str, tag: FineTag, text: Option<String>) {
        *self.0.entry((key.to_owned(), tag)).or_default().entry(text).or_default() += 1;
    }

    fn winners(&self, min_votes: u32) -> impl Iterator<Item = (&str, FineTag, &str)> {
        self.0.iter().filter_map(move |((key, tag), votes)| {
            let (text, _) = votes.iter().filter(|(_, count)| **count >= min_votes).max_by_key(|(_, count)| **count)?;
            Some((&**key, *tag, text.as_deref()?))
        })
    }
}
