//! WordNet's words and irregular forms, which tell the tagger and lemmatiser about words that a treebank lacks.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Pos;
use super::agreement::Agreement;
use super::language::{Inflection, Language};
use super::string_map::StringMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WordClass {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl WordClass {
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    pub fn of(pos: Pos) -> Option<Self> {
        Self::ALL.into_iter().find(|class| class.pos() == pos)
    }

    pub fn pos(self) -> Pos {
        [Pos::Noun, Pos::Verb, Pos::Adj, Pos::Adv][self as usize]
    }

    /// The endings of regular forms and of their bases.
    fn endings(self, inflection: &Inflection) -> &[(String, String)] {
        match self {
            Self::Noun => &inflection.nouns,
            Self::Verb => &inflection.verbs,
            Self::Adjective => &inflection.adjectives,
            Self::Adverb => &[],
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Listing {
    /// For each class, the word's senses plus their tagged uses.
    weights: [u16; 4],
    /// The same for the senses of a capitalized noun, which `weights` leaves out.
    name_weight: u16,
    /// The lexicographer file, such as `noun.animal`, of the heaviest sense as a noun and as a verb.
    topics: [u8; 2],
    is_irregular: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct WordLists {
    words: StringMap<Listing>,
    irregular: StringMap<Vec<(WordClass, String)>>,
    /// What a language without such lists has instead.
    #[serde(skip)]
    pub(super) agreement: Agreement,
}

/// One way to read a form.
pub struct Reading<'a> {
    pub base: Cow<'a, str>,
    pub weight: u16,
    pub topic: u8,
}

/// How a form may be read in one class.
pub struct Readings<'a> {
    pub itself: Option<Reading<'a>>,
    pub inflected: Option<Reading<'a>>,
}

impl WordLists {
    /// Adds a sense of `word`, which has its proper case. A word's first sense gives its topic.
    pub fn add_sense(&mut self, word: &str, class: WordClass, topic: u8, uses: u16) {
        let listing = self.words.entry(&word.to_lowercase());
        let is_name = class == WordClass::Noun && word.starts_with(char::is_uppercase);
        let weight = if is_name { &mut listing.name_weight } else { &mut listing.weights[class as usize] };
        *weight = weight.saturating_add(uses).saturating_add(1);
        if let Some(slot @ 0) = listing.topics.get_mut(class as usize) {
            *slot = topic;
        }
    }

    pub fn add_irregular(&mut self, form: &str, class: WordClass, base: &str) {
        self.words.entry(form).is_irregular = true;
        self.irregular.entry(form).push((class, base.to_owned()));
    }

    /// Looks up a lower-cased form.
    pub(super) fn find<'a>(&'a self, form: &'a str) -> Found<'a> {
        Found { lists: self, form, listing: self.words.get(form).copied().unwrap_or_default() }
    }
}

pub struct Found<'a> {
    lists: &'a WordLists,
    form: &'a str,
    listing: Listing,
}

impl<'a> Found<'a> {
    /// The weight and topic of the form as a name.
    pub fn name(&self) -> Option<(u16, u8)> {
        (self.listing.name_weight > 0).then_some((self.listing.name_weight, self.listing.topics[0]))
    }

    /// Whether the form is a listed word or name, or a form of such a word.
    pub fn is_listed(&self) -> bool {
        let is_read = |readings: Readings| readings.itself.or(readings.inflected).is_some();
        self.name().is_some() || WordClass::ALL.into_iter().any(|class| is_read(self.readings(class)))
    }

    pub fn readings(&self, class: WordClass) -> Readings<'a> {
        let read = |base: Cow<'a, str>, listing: &Listing| {
            let (weight, topic) = (listing.weights[class as usize], listing.topics.get(class as usize));
            (weight > 0).then(|| Reading { base, weight, topic: topic.copied().unwrap_or(0) })
        };
        let look_up = |base: Cow<'a, str>| self.lists.words.get(&base).and_then(|listing| read(base, listing));
        let exceptions = self.listing.is_irregular.then(|| self.lists.irregular.get(self.form)).flatten();
        let mut exceptions = exceptions.into_iter().flatten().filter(|(of, _)| *of == class).peekable();
        let inflected = if exceptions.peek().is_some() {
            exceptions.filter_map(|(_, base)| look_up(base.into())).min_by_key(|reading| !reading.weight)
        } else {
            let inflection = &Language::english().inflection;
            let bases = class.endings(inflection).iter().filter_map(|(ending, base_ending)| {
                // "bass" is no plural of "bas", nor "as" of "a".
                let stem = self.form.strip_suffix(ending.as_str());
                let stem = stem.filter(|stem| stem.len() > 1 && inflection.may_be_inflected(self.form))?;
                look_up(if base_ending.is_empty() { stem.into() } else { [stem, base_ending].concat().into() })
            });
            bases.min_by_key(|reading| (inflection.would_double(&reading.base, self.form), !reading.weight))
        };
        Readings { itself: read(self.form.into(), &self.listing), inflected }
    }
}
