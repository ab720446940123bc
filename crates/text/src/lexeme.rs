//! What can be known of a form without its context. It is worked out once for each distinct form.

use xxhash_rust::xxh3::xxh3_64;

use super::dictionary::Dictionary;
use super::fine_tag::FineTag;
use super::language::Language;
use super::network::{combine, features};
use super::normal::{model_key, normal};
use super::tags::Pos;
use super::word_lists::{WordClass, WordLists};

/// Rarer words are known by their class alone, so that training learns what to do with new ones.
const MIN_COUNT: u32 = 2;
/// From this count on, the treebank's tags are a form's class.
const CLASS_COUNT: u32 = 5;
/// From this count on, a form may take only the tags that the treebank or the word lists give it.
const SETTLED_COUNT: u32 = 20;

/// Hashes that features are made of.
#[derive(Clone, Copy)]
pub struct Lexeme {
    pub word: u32,
    /// Shared by forms with the same usual tags.
    pub class: u32,
    pub suffix: u32,
    pub shape: u8,
    /// WordNet's coarse meaning, as a noun and as a verb. Outside English, the class of its `Agreement`.
    pub topics: [u8; 2],
    /// A bit for each tag that the form may take.
    pub choices: u32,
    pub lookalike: Lookalike,
}

/// Whether a form is in capitals, and would be a common word in small letters.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookalike {
    No,
    Word,
    /// The word lists have it as a name too.
    Name,
}

/// The tagger's features that depend on nothing but the form.
pub type FormFeatures = [u32; 20];

impl Lexeme {
    /// What lies outside the sentence.
    pub const NONE: Self =
        Self { word: 0, class: 0, suffix: 0, shape: 0, topics: [0; 2], choices: 0, lookalike: Lookalike::No };

    /// The form's tag, if it has no choice.
    #[inline]
    pub fn sure_tag(&self) -> Option<FineTag> {
        self.choices.is_power_of_two().then(|| FineTag::at(self.choices.ilog2() as usize))
    }

    pub fn new(form: &str, dictionary: &Dictionary, lists: &WordLists) -> (Self, FormFeatures) {
        let form = &*normal(form);
        let normal = model_key(form);
        let (shape, is_capital) = (shape(form), form.starts_with(char::is_uppercase));
        let entry = dictionary.get(&normal).copied().unwrap_or_default();
        let (usage, other_case) = (entry[usize::from(is_capital)], entry[usize::from(!is_capital)]);
        let count = usage.count.saturating_add(other_case.count);
        // A compound is much like its last part.
        let last_part = normal.rsplit_once('-').map(|(_, last)| last).filter(|last| !last.is_empty());
        let part_tags = last_part.and_then(|last| dictionary.get(last)).map_or(0, |entry| entry[0].tags);
        let mut listed = Listed::new(&normal, lists);
        if let (0, Some(last)) = (listed.classes, last_part) {
            listed = Listed::new(last, lists);
        }
        if let Some(class) = lists.agreement.class(&normal) {
            listed.topics = [class; 2];
        }

        let suffix =
            |len: usize| hash(normal.char_indices().nth_back(len - 1).map_or(&normal, |(at, _)| &normal[at..]));
        let prefix = |len| hash(normal.char_indices().nth(len).map_or(&normal, |(at, _)| &normal[..at]));
        let (suffix_2, suffix_3) = (suffix(2), suffix(3));
        let (shape_atom, capital) = (u32::from(shape), u32::from(is_capital));
        let is_known = count >= MIN_COUNT;
        let class = if count >= CLASS_COUNT && usage.tags != 0 {
            combine([usage.tags])
        } else {
            combine([listed.classes, capital + 1, if listed.classes == 0 { shape_atom } else { 0 }])
        };
        let word = if is_known { hash(&normal) } else { combine([listed.likeliest, shape_atom, 1]) };
        let commonest = usage.commonest.map_or(0, |tag| tag.index() as u32 + 1);
        let frequency = (count.min(15) + 1).ilog2();
        let [noun, verb, adjective, adverb, name] = listed.strengths;
        let features = features![
            [word],
            [class],
            [suffix(1), capital],
            [suffix_2, capital],
            [suffix_3],
            [suffix(4)],
            [prefix(1), capital],
            [prefix(3)],
            [shape_atom, frequency],
            [usage.tags, capital],
            [commonest, frequency],
            [other_case.tags, capital, u32::from(usage.tags == 0)],
            [part_tags, capital],
            [listed.classes, capital],
            [listed.likeliest, shape_atom],
            [noun, verb, capital],
            [noun, adjective, capital],
            [verb, adjective, adverb],
            [name, noun, capital],
            [listed.topics[0].into(), listed.likeliest, capital],
        ];
        let choices = match usage.commonest {
            Some(tag) if usage.count >= SETTLED_COUNT => {
                // WordNet lists "a" and "in" as nouns, so it has a say only on open classes.
                let is_open = WordClass::of(tag.pos()).is_some();
                (usage.possible | if is_open { listed.tags() } else { 0 }) & FineTag::ALL | 1 << tag.index()
            }
            _ => FineTag::ALL,
        };
        let is_function_word = |tag: FineTag| {
            matches!(tag.pos(), Pos::Adp | Pos::Aux | Pos::Cconj | Pos::Det | Pos::Part | Pos::Pron | Pos::Sconj)
        };
        let is_common = listed.strengths[..4] != [0; 4]
            || other_case.count >= CLASS_COUNT && other_case.commonest.is_some_and(is_function_word);
        let lookalike = match is_common && shape & 2 != 0 && capitals_of(form).is_some() {
            false => Lookalike::No,
            true if name > 0 => Lookalike::Name,
            true => Lookalike::Word,
        };
        (Self { word, class, suffix: suffix_2, shape, topics: listed.topics, choices, lookalike }, features)
    }
}

/// What the word lists say of a form.
#[derive(Default)]
struct Listed {
    /// Two bits for each class, as a base and as an inflected form, and one for a name.
    classes: u32,
    /// The position of the heaviest reading's bit, from 1.
    likeliest: u32,
    /// The rough weight in each class, and as a name.
    strengths: [u32; 5],
    topics: [u8; 2],
}

impl Listed {
    fn tags(&self) -> u32 {
        let classes = WordClass::ALL.into_iter().filter(|&class| self.strengths[class as usize] > 0);
        classes.map(|class| FineTag::all_of(class.pos())).sum()
    }

    fn new(form: &str, lists: &WordLists) -> Self {
        let found = lists.find(form);
        let readings = WordClass::ALL.into_iter().flat_map(|class| {
            let readings = found.readings(class);
            [readings.itself, readings.inflected].map(|reading| reading.map(|reading| (reading.weight, reading.topic)))
        });
        let (mut listed, mut heaviest) = (Self::default(), 0);
        for (bit, reading) in readings.chain([found.name()]).enumerate() {
            let Some((weight, topic)) = reading else { continue };
            listed.classes |= 1 << bit;
            let strength = 1 + (weight.ilog2() * 2 / 3).min(4);
            if strength > listed.strengths[bit / 2] {
                listed.strengths[bit / 2] = strength;
                if let Some(slot) = listed.topics.get_mut(bit / 2 % 4) {
                    *slot = topic;
                }
            }
            if weight > heaviest {
                (heaviest, listed.likeliest) = (weight, bit as u32 + 1);
            }
        }
        listed
    }
}

/// The capitals of a form that is two or more of them, alone or with the ending of a plural: "CAT" for "CATs".
pub fn capitals_of(form: &str) -> Option<&str> {
    let (capitals, ending) = form.split_at(form.find(|c: char| !c.is_uppercase()).unwrap_or(form.len()));
    let is_plural = || Language::english().plurals.singulars(form).next().is_some_and(|it| it == capitals);
    (capitals.chars().nth(1).is_some() && (ending.is_empty() || is_plural())).then_some(capitals)
}

pub fn hash(text: &str) -> u32 {
    xxh3_64(text.as_bytes()) as u32
}

/// A bit for each kind of character in the form; the lowest for a capital at its start.
fn shape(form: &str) -> u8 {
    let bit = |(at, c): (usize, char)| match c {
        _ if c.is_uppercase() => 1 << u8::from(at > 0),
        _ if c.is_alphabetic() => 4,
        _ if c.is_numeric() => 8,
        '-' => 16,
        '.' => 32,
        _ => 64,
    };
    form.char_indices().map(bit).fold(0, |shape, bit| shape | bit)
}
