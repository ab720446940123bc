//! How likely a phrase is to be a term of the field, by a logistic model.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use sensemill_base::{Map, Set};
use sensemill_text::{Language, Pos};
use serde::Deserialize;

use super::counting::Sign;
use super::frequencies::{Frequencies, parts};
use super::grouping::Term;
use super::meanings::is_in_capitals;
use crate::vectors::Fitted;

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../models/weights/terms.toml"));

/// What a word counts as, in a million, that general text lacks.
const LEAST_GENERAL: f32 = 0.16;
/// Beyond these, a count and a specificity say no more.
const MOST_COUNT: f32 = 30.0;
const MOST_SPECIFICITY: f32 = 6.0;
/// From so many uses on, a digit or a letter in a phrase does not count against it.
const ESTABLISHED_COUNT: f32 = 10.0;
/// A phrase returns by chance about count² × 800 / tokens times. Twenty times that is no chance, nor is this share.
const RETURNS_PER_DENSITY: f32 = 16_000.0;
const FIXED_RETURNS: f32 = 0.25;
const FIXED_COHESION: f32 = 0.2;
/// The fewest letters of each half of a compound that is written as one word, and the most that join the halves.
const HALF_LETTERS: usize = 4;
const JOINING_LETTERS: usize = 2;

/// In a corpus of up to the first number of tokens the weights for large ones have no say, and from the second on
/// they have this share of it.
const LARGE_TOKENS: [f32; 2] = [150_000.0, 1_500_000.0];
const LARGE_SHARE: f32 = 0.6;

/// A weight for each feature, for a corpus that has general frequencies to go by and for one that has none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    small: BTreeMap<String, f32>,
    large: BTreeMap<String, f32>,
    small_alone: BTreeMap<String, f32>,
    large_alone: BTreeMap<String, f32>,
}

pub struct Judge<'a> {
    words: &'a Frequencies,
    general: Option<&'a Frequencies>,
    language: &'a Language,
    /// For each word, the longer phrases that hold it and come more than once.
    phrases: Map<&'a str, u32>,
    /// For each word, the longer phrases that it heads.
    headed: Map<&'a str, u32>,
    nouns: Set<&'a str>,
    /// By the place of each feature.
    weights: OnceLock<Vec<f32>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        terms: &'a [Term],
        words: &'a Frequencies,
        general: Option<&'a Frequencies>,
        language: &'a Language,
    ) -> Self {
        let is_noun = |term: &&Term| term.usual().tokens == 1 && term.pos() == Pos::Noun;
        let nouns = terms.iter().filter(is_noun).map(|term| term.usual().head.as_str()).collect();
        let (mut phrases, mut headed) = (Map::<&str, u32>::default(), Map::<&str, u32>::default());
        for term in terms.iter().filter(|term| term.usual().tokens > 1 && term.usual().link.is_empty()) {
            *headed.entry(&term.usual().head).or_default() += 1;
            for part in parts(&term.usual().lemmas) {
                *phrases.entry(part).or_default() += u32::from(term.count(Sign::Fresh) > 1);
            }
        }
        Self { words, general, language, phrases, headed, nouns, weights: OnceLock::new() }
    }

    /// The lemma of the noun that heads a term: in "Windkraftanlage" too, where words are joined so.
    pub fn head<'t>(&self, term: &'t Term) -> &'t str {
        self.halves(&term.usual().head).map_or(&term.usual().head, |[_, head]| head)
    }

    /// The longest noun that a word ends in, if what comes before it is a word too.
    fn halves<'w>(&self, word: &'w str) -> Option<[&'w str; 2]> {
        let cuts = Vec::from_iter(word.char_indices().map(|(at, _)| at));
        let places = HALF_LETTERS
            ..=cuts.len().checked_sub(HALF_LETTERS).filter(|_| !self.language.patterns.grammar.compounds)?;
        places.filter(|&place| self.nouns.contains(&word[cuts[place]..])).find_map(|place| {
            let starts =
                (place.saturating_sub(JOINING_LETTERS).max(HALF_LETTERS)..=place).map(|end| &word[..cuts[end]]);
            Some([starts.rev().find(|start| self.words.count(start) > 0)?, &word[cuts[place]..]])
        })
    }

    /// Whether its words belong together, and do not merely meet often: the text returns to it far more than it would
    /// by chance, or one of them is seldom seen without the others. "The current row" needs the second.
    pub fn is_fixed(&self, term: &Term) -> bool {
        let count = term.count(Sign::Any) as f32;
        let returns =
            (count * count * RETURNS_PER_DENSITY / self.words.total() as f32).max(1.0).min(FIXED_RETURNS * count);
        let rarest = parts(&term.usual().lemmas).map(|part| self.words.count(part)).min().unwrap_or(0);
        let is_selected = self.language.patterns.grammar.selects(&term.usual().word);
        term.count(Sign::Returning) as f32 >= returns && !is_selected || count >= FIXED_COHESION * rarest as f32
    }

    pub fn log_odds(&self, term: &Term) -> f32 {
        let features = self.features(term);
        let weights = self.weights.get_or_init(|| features.iter().map(|(name, _)| self.weight(name)).collect());
        features.iter().zip(weights).map(|((_, value), weight)| value * weight).sum()
    }

    /// What marks a term among a few pages does not among thousands, where every collocation is frequent.
    fn weight(&self, feature: &str) -> f32 {
        let Weights { small, large, small_alone, large_alone } = &*WEIGHTS;
        let sets = if self.general.is_some() { [small, large] } else { [small_alone, large_alone] };
        let ([small, large], [least, most]) = (sets.map(|set| set.get(feature).copied().unwrap_or(0.0)), LARGE_TOKENS);
        let share = LARGE_SHARE * (self.words.total() as f32 / least).log(most / least).clamp(0.0, 1.0);
        (1.0 - share) * small + share * large
    }

    /// `models/weights/terms.toml` says what each is.
    pub fn features(&self, term: &Term) -> Vec<(&'static str, f32)> {
        let (usual, count) = (term.usual(), term.count(Sign::Any) as f32);
        let (share, flag) = (|sign| term.count(sign) as f32 / count, |holds: bool| f32::from(u8::from(holds)));
        let own = Vec::from_iter(usual.lemmas.split(' ').filter(|lemma| *lemma != usual.link).flat_map(parts));
        let each = |value: &dyn Fn(&str) -> f32| {
            let values = || own.iter().map(|part| value(part));
            let mean = values().sum::<f32>() / own.len().max(1) as f32;
            [values().fold(mean, f32::min), mean, values().fold(mean, f32::max)]
        };
        let uses = |part: &str| self.words.count(part).max(1) as f32;
        let phrases = |part: &str| self.phrases.get(part).map_or(0.0, |&count| count as f32);
        let general = |part: &str| match self.general {
            Some(general) if part.contains(char::is_alphabetic) => general.per_million(part).max(LEAST_GENERAL),
            _ => self.words.per_million(part).max(LEAST_GENERAL),
        };
        let specificity = |part: &str| (self.words.per_million(part).max(LEAST_GENERAL) / general(part)).ln();
        let [least_specific, specific, most_specific] = each(&|part| specificity(part).min(MOST_SPECIFICITY));
        let [shortest, letters, _] = each(&|part| part.chars().count() as f32);
        let (single, patterns) = (flag(usual.tokens == 1), &self.language.patterns);
        let (is_linked, fresh) = (!usual.link.is_empty(), (term.count(Sign::Fresh) as f32).min(MOST_COUNT).ln_1p());
        // "type 2 diabetes" and "vitamin D" are frequent, unlike most of a formula's pieces. So is "Table 1".
        let is_doubtful = usual.tokens == 1 || count < ESTABLISHED_COUNT;
        let is_numbered = usual.word.rsplit(' ').next().is_some_and(|last| last.chars().all(char::is_numeric));
        let halves = self.halves(&usual.head);
        vec![
            ("bias", 1.0),
            ("single", single),
            ("count", fresh),
            ("single_count", single * fresh),
            ("single_once", single * flag(count == 1.0)),
            ("frequency", (term.count(Sign::Fresh) as f32).ln_1p()),
            ("returning", term.count(Sign::Returning) as f32 / (count + 1.0)),
            ("single_returning", single * term.count(Sign::Returning) as f32 / (count + 1.0)),
            ("described", share(Sign::Described)),
            ("inflected", share(Sign::Inflected)),
            ("acronym", flag(is_in_capitals(&usual.written))),
            ("head_spread", (1.0 - single) * (self.headed.get(&*usual.head).copied().unwrap_or(0) as f32).ln_1p()),
            ("fresh", share(Sign::Fresh)),
            ("whole", share(Sign::Whole)),
            ("tree", share(Sign::Tree)),
            ("in_clause", share(Sign::InClause)),
            ("capitalised", share(Sign::Capitalised) * flag(!patterns.grammar.capitalized_nouns)),
            ("single_capitalised", single * share(Sign::Capitalised) * flag(!patterns.grammar.capitalized_nouns)),
            ("name", share(Sign::Name) * share(Sign::Whole)),
            ("adjective", share(Sign::Adjective)),
            ("coordinated", share(Sign::Coordinated)),
            ("before_preposition", share(Sign::BeforePreposition)),
            ("beside_number", share(Sign::BesideNumber)),
            ("tokens", f32::from(usual.tokens)),
            // Where nouns form no open compounds, a preposition is how terms are made, and English says nothing of it.
            ("linked", flag(is_linked && patterns.grammar.compounds)),
            ("linked_by_of", flag(patterns.grammar.of.contains(&usual.link))),
            ("linked_without_compounds", flag(is_linked && !patterns.grammar.compounds)),
            ("article", flag(usual.has_article)),
            ("short", flag(is_doubtful && shortest <= 2.0)),
            ("letters", letters.max(1.0).ln()),
            ("digit", flag(is_numbered || is_doubtful && usual.lemmas.contains(char::is_numeric))),
            ("hyphen", flag(usual.lemmas.contains('-'))),
            ("symbol", flag(usual.lemmas.contains(|it: char| !it.is_alphanumeric() && !" -'".contains(it)))),
            ("vacuous", flag(patterns.is_vacuous(&usual.head))),
            ("solid_compound", flag(halves.is_some())),
            (
                "solid_parts",
                halves.map_or(0.0, |halves| halves.iter().map(|it| self.words.per_million(it).ln_1p() / 10.0).sum()),
            ),
            ("cohesion", (1.0 - single) * (count / each(&uses)[0]).min(1.0).ln()),
            ("productivity", each(&|part| ((1.0 + phrases(part)) / uses(part).sqrt()).ln())[1]),
            ("specificity", specific),
            ("least_specificity", least_specific),
            ("most_specificity", most_specific),
            ("single_specificity", single * specific),
            ("rarity", flag(self.general.is_some()) * each(&|part| -general(part).ln())[2]),
        ]
    }
}
