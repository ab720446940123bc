//! Finds a word's lemma: in the treebank, else in the word lists, else by the ending that similar words lose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fine_tag::FineTag;
use super::language::Language;
use super::lexeme::capitals_of;
use super::string_map::StringMap;
use super::word_lists::{Readings, WordClass, WordLists};
use super::{Pos, TreeWord};

const MAX_ENDING_CHARS: usize = 5;
/// The lengths in bytes at which the end of a new word, if it is a known word, is taken for its last part.
const LAST_PART_BYTES: std::ops::Range<usize> = 5..20;
/// An ending makes a rule when this many distinct words agree on it.
const MIN_SUPPORT: u32 = 3;
/// A rule that this share of an ending's words follow is tried too, and wins if it leads to a known lemma.
const MINOR_PERCENT: u32 = 8;
/// A new name is changed only by a rule that this share of the names with its ending follow.
const NAME_PERCENT: u32 = 60;

/// Texts by a key and a tag.
type ByTag = StringMap<Vec<(FineTag, String)>>;

#[derive(Default, Serialize, Deserialize)]
pub struct Lemmatizer {
    /// The lemmas of the treebank's words, where the other ways go wrong.
    seen: ByTag,
    /// What replaces an ending, the likeliest first.
    endings: ByTag,
    /// The treebank's lemmas, with a bit for each part of speech. They do the work of word lists where there are none.
    #[serde(skip)]
    pub lemmas: StringMap<u32>,
}

impl Lemmatizer {
    pub fn train<'a>(words: impl Iterator<Item = &'a TreeWord>, lists: &WordLists, language: &Language) -> Self {
        let (mut lemmas, is_ruled) = (Votes::default(), language.is_cut_by_rule());
        // Treebanks correct slips and spell out abbreviations, which is guesswork in other text.
        let is_plain = |word: &TreeWord| !word.features.contains("Typo=Yes") && !word.features.contains("Abbr=Yes");
        for word in words.filter(|word| inflects(word.pos, !is_ruled) && is_plain(word)) {
            if let Some(lemma) = word.plain_lemma() {
                lemmas.add(&language.fold(&word.form), FineTag::of(word), Some(language.fold(&lemma)));
            }
        }
        let mut endings = Votes::default();
        for (form, tag, lemma) in lemmas.winners(1) {
            for (stem, ending) in splits(form) {
                endings.add(ending, tag, lemma.strip_prefix(stem).map(str::to_owned));
            }
        }
        let mut lemmatizer = Self::default();
        for (ending, tag, winner) in endings.winners(MIN_SUPPORT) {
            let is_doubtful =
                tag.pos() == Pos::Propn && !endings.with_share(ending, tag, NAME_PERCENT).contains(&winner);
            let first = if is_doubtful { ending } else { winner };
            let others = if is_ruled { Vec::new() } else { endings.with_share(ending, tag, MINOR_PERCENT) };
            let rules = [first].into_iter().chain(others.into_iter().filter(|other| *other != first));
            lemmatizer.endings.entry(ending).extend(rules.map(|replacement| (tag, replacement.to_owned())));
        }
        for (_, tag, lemma) in lemmas.winners(1).filter(|_| !is_ruled) {
            *lemmatizer.lemmas.entry(lemma) |= 1 << tag.pos() as u8;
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
        let has_lemmas = self.lemmas.iter().len() > 0;
        if !inflects(tag.pos(), has_lemmas) || tag.pos() == Pos::Propn && capitals_of(form).is_some() {
            return language.fold(capitals_of(form).filter(|_| tag.pos() == Pos::Propn).unwrap_or(form));
        }
        let (is_acronym, form) = (form.ends_with(char::is_uppercase), language.fold(form));
        let known = |form: &str| {
            find(&self.seen, form, tag).next().map(str::to_owned).or_else(|| listed_lemma(form, tag, lists))
        };
        if let Some(lemma) = known(&form) {
            return lemma;
        }
        let hyphenated = form.rsplit_once('-');
        // "re-elected" is a form of a verb, but "best-known" and "award-winning" are words of their own.
        let is_epithet = |(first, _): (&str, &str)| tag.pos() == Pos::Adj || tag.pos() == Pos::Verb && first.len() > 3;
        if is_acronym || !has_lemmas && hyphenated.is_some_and(is_epithet) {
            return form;
        }
        let by_last_part = || {
            let lengths = hyphenated.map(|(_, last)| last.len()).into_iter().chain(LAST_PART_BYTES.rev());
            let mut cuts = lengths.filter_map(|len| form.split_at_checked(form.len().checked_sub(len)?));
            cuts.find_map(|(first, last)| Some([first, &known(last)?].concat()))
        };
        let guesses = || {
            let by_ending = |(stem, ending)| find(&self.endings, ending, tag).map(move |end| [stem, end].concat());
            splits(&form).flat_map(by_ending)
        };
        let is_lemma = |word: &str| self.lemmas.get(word).is_some_and(|tags| tags >> tag.pos() as u8 & 1 == 1);
        let ends_in_lemma =
            |word: &String| LAST_PART_BYTES.filter_map(|len| word.get(word.len().checked_sub(len)?..)).any(is_lemma);
        let confirmed = || has_lemmas.then(|| guesses().find(|guess| is_lemma(guess))).flatten();
        let as_compound = || match tag.pos() {
            Pos::Propn => None,
            Pos::Noun if has_lemmas => by_last_part().or_else(|| guesses().find(ends_in_lemma)),
            _ => by_last_part(),
        };
        confirmed().or_else(as_compound).or_else(|| guesses().next()).unwrap_or_else(|| form.clone())
    }
}

/// English names are left as they are written: "Wales" is not a plural.
fn inflects(pos: Pos, names_inflect: bool) -> bool {
    !matches!(pos, Pos::Num | Pos::Punct | Pos::Sym | Pos::X) && (names_inflect || pos != Pos::Propn)
}

fn find<'a>(texts: &'a ByTag, key: &str, tag: FineTag) -> impl Iterator<Item = &'a str> + use<'a> {
    texts.get(key).into_iter().flatten().filter(move |(of, _)| *of == tag).map(|(_, text)| &**text)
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

    /// The texts that have this share of the votes, the commonest first.
    fn with_share(&self, key: &str, tag: FineTag, percent: u32) -> Vec<&str> {
        let votes = &self.0[&(key.to_owned(), tag)];
        let total: u32 = votes.values().sum();
        let mut texts = Vec::from_iter(votes.iter().filter(|(_, count)| **count * 100 >= total * percent));
        texts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        texts.into_iter().filter_map(|(text, _)| text.as_deref()).collect()
    }

    fn winners(&self, min_votes: u32) -> impl Iterator<Item = (&str, FineTag, &str)> {
        self.0.iter().filter_map(move |((key, tag), votes)| {
            let (text, _) = votes.iter().filter(|(_, count)| **count >= min_votes).max_by_key(|(_, count)| **count)?;
            Some((&**key, *tag, text.as_deref()?))
        })
    }
}
