//! From a typed word, term or phrase to the types of token that match it.

use std::ops::Range;

use sensemill_base::{Error, Result};
use sensemill_text::normal;

use crate::build::Tables;
use crate::build::index::Dictionary;
use crate::lexicon::entry::search::correct;
use crate::substitute::Reader;

const FILTER_LENGTH: usize = 1 << 12;

/// A word is all its forms. In a phrase, each token is written as it was typed, or is a form of that.
pub struct Pattern {
    pub text: String,
    /// Unless it is a phrase.
    pub word: Option<u32>,
    /// The other words that the typed one is a form of, the likeliest first.
    pub others: Vec<String>,
    slots: Vec<Slot>,
}

struct Slot {
    /// Sorted.
    types: Vec<u32>,
    /// By a type's low bits, whether it may be among them.
    filter: Vec<bool>,
    words: Vec<u32>,
}

impl Slot {
    fn new(mut types: Vec<u32>, dictionary: &Dictionary) -> Result<Self> {
        types.sort_unstable();
        let (mut filter, mut words) = (vec![false; FILTER_LENGTH], Vec::new());
        for &id in &types {
            filter[id as usize % FILTER_LENGTH] = true;
            let (word, _) = dictionary.kind(id)?;
            words.extend((!words.contains(&word)).then_some(word));
        }
        Ok(Self { types, filter, words })
    }

    #[inline]
    fn admits(&self, id: u32) -> bool {
        self.filter[id as usize % FILTER_LENGTH] && self.types.binary_search(&id).is_ok()
    }
}

impl Pattern {
    /// A lemma stands for itself, so that every collocate can be asked for. Any other form stands for its likeliest.
    pub fn new(typed: &str, tables: &Tables, dictionary: &Dictionary) -> Result<Self> {
        let (typed, language) = (normal(typed).split_whitespace().collect::<Vec<_>>().join(" "), tables.language()?);
        // Only tokenized text keeps its capitals.
        let lemma = |text: &str| {
            dictionary.word(text)?.map_or_else(|| dictionary.word(&language.fold(text)), |it| Ok(Some(it)))
        };
        let inflected = |text: &str| dictionary.inflected_as(&language.fold(text), language);
        let as_form = Slot::new(inflected(&typed)?, dictionary)?.words;
        if let Some(word) = lemma(&typed)?.or(as_form.first().copied()) {
            let others =
                as_form.iter().filter(|&&other| other != word).map(|&it| dictionary.spelling(it).map(Into::into));
            return Ok(Self {
                text: dictionary.spelling(word)?.to_owned(),
                word: Some(word),
                others: others.collect::<Result<_>>()?,
                slots: vec![Slot::new(dictionary.types_of(word)?, dictionary)?],
            });
        }
        let types = |text: &str| -> Result<_> {
            Ok([lemma(text)?.map_or(Ok(Vec::new()), |word| dictionary.types_of(word))?, inflected(text)?].concat())
        };
        let unknown = |word: &str| Ok(Error::UnknownWord { word: word.to_owned(), suggestion: correct(tables, word)? });
        let mut slots = Vec::new();
        for written in typed.split(' ') {
            let tokens = if types(written)?.is_empty() { tokens(written, tables)? } else { vec![written.to_owned()] };
            for types in tokens.iter().map(|token| types(token)).chain(tokens.is_empty().then_some(Ok(Vec::new()))) {
                match types? {
                    types if types.is_empty() => return unknown(written).and_then(Err),
                    types => slots.push(Slot::new(types, dictionary)?),
                }
            }
        }
        Ok(Self { text: language.fold(&typed), word: None, others: Vec::new(), slots })
    }

    /// For each of its tokens, the words that it may be.
    pub fn words(&self) -> impl Iterator<Item = &[u32]> {
        self.slots.iter().map(|slot| &slot.words[..])
    }

    /// Its places among a sentence's types.
    #[inline]
    pub fn find<'a>(&'a self, types: &'a [u32]) -> impl Iterator<Item = Range<usize>> + 'a {
        let (first, rest) = self.slots.split_first().expect("a pattern has a token");
        let goes_on = move |at: usize| rest.iter().zip(&types[at + 1..]).all(|(slot, &id)| slot.admits(id));
        let starts = types[..types.len().saturating_sub(rest.len())].iter().enumerate();
        starts.filter(move |&(at, &id)| first.admits(id) && goes_on(at)).map(|(at, _)| at..at + self.slots.len())
    }
}

/// Splits a run of characters as the corpus was split. As in `show`, `_` may stand for a space.
fn tokens(written: &str, tables: &Tables) -> Result<Vec<String>> {
    let Some(parser) = tables.parser()? else { return Ok(Vec::new()) };
    let shard = parser.annotate(&[&written.replace('_', " ")]);
    Ok(shard.tokens.iter().map(|&id| shard.types.forms[id].to_owned()).collect())
}
