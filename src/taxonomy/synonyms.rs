//! Tells synonyms from the siblings and opposites that are just as near in a thesaurus.

mod candidates;
mod manner;
mod meetings;
mod rivals;
mod short_forms;

use std::collections::BTreeMap;

pub use candidates::{Sources, Stated};
pub use meetings::{Meeter, Meeting, Meetings};
pub use rivals::settle_rivals;
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};
pub use short_forms::{acronyms, join, restrain};

use self::manner::Manner;
use super::spelling::Likeness;
use crate::vectors::{Fitted, logistic};

static WEIGHTS: Fitted<BTreeMap<String, f32>> = Fitted::new(include_str!("../../models/weights/synonyms.toml"));

/// The distance of words that are each other's fifth neighbour.
const NEAR: f32 = 3.3;
/// In a few pages every word is frequent, so a smaller corpus counts as this large.
const LEAST_TOKENS: u64 = 1_000_000;
/// Two spellings that are both this frequent are two words unless they are neighbours: "re-sign" and "resign".
const TELLING_COUNT: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Acronym,
    Synonym,
    Variant,
}

impl Kind {
    pub const NAMES: [&str; 3] = ["acronym", "synonym", "variant"];

    /// The name of the kind `index`, which is `kind as u32`.
    pub fn name_at(index: u32) -> &'static str {
        Self::NAMES[index as usize]
    }
}

/// A pair that has been judged.
#[derive(Clone, Debug)]
pub struct Pair {
    pub words: [String; 2],
    pub pos: Pos,
    pub kind: Kind,
    pub score: f32,
    /// For each word, whether a search for it can safely find the other.
    pub expands: [bool; 2],
    /// How often the text explains one by the other.
    pub statements: u32,
    pub sentence: String,
}

/// Two words that may mean the same, with all that is known of them but how they meet in the text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// In byte order.
    pub words: [String; 2],
    pub pos: Pos,
    likeness: Likeness,
    /// A rule of the language's file turns one into the other.
    by_rule: bool,
    /// They differ in a letter as several other pairs of neighbours do.
    is_regular: bool,
    /// The weight of the patterns that say so outright, and of those that only hint at it.
    stated: [f32; 2],
    /// The weight of the patterns that make one a kind of the other.
    subordinate: f32,
    /// Each word's place among the other's neighbours, from 1.
    ranks: [usize; 2],
    counts: [u64; 2],
    /// Of the corpus.
    tokens: u64,
}

impl Candidate {
    /// `models/weights/synonyms.toml` says what each is.
    pub fn features(&self, meetings: &Meetings) -> Vec<(&'static str, f32)> {
        let (flag, met) = (|holds: bool| f32::from(u8::from(holds)), |manner| (meetings.count(manner) as f32).ln_1p());
        let is = |likeness| flag(self.likeness == likeness);
        let (is_name, is_letter) =
            (self.pos == Pos::Propn, matches!(self.likeness, Likeness::Letter(_)) && !self.by_rule);
        let [rare, frequent] =
            [self.counts[0].min(self.counts[1]), self.counts[0].max(self.counts[1])].map(|it| it as f32);
        let glosses = [Manner::Glossed, Manner::Glossing].map(|manner| meetings.count(manner));
        let (is_stated, phrases) =
            (self.stated[0] > 0.0 && meetings.are_whole(), self.words.iter().filter(|word| word.contains(' ')).count());
        let unattested = flag(!self.is_attested(meetings));
        let frequency = (frequent * 1e6 / self.tokens.max(LEAST_TOKENS) as f32).ln_1p();
        vec![
            ("bias", 1.0),
            ("distance", self.distance()),
            ("rare_count", rare.ln_1p()),
            ("frequency", frequency),
            ("unattested", unattested),
            ("unattested_distance", unattested * self.distance()),
            ("unattested_frequency", unattested * frequency),
            ("stated", self.stated[0].ln_1p()),
            ("hinted", self.stated[1].ln_1p()),
            ("stated_of_whole", flag(is_stated)),
            ("stated_of_phrases", flag(is_stated) * phrases as f32),
            ("subordinate", self.subordinate.ln_1p()),
            ("glossed", ((glosses[0] + glosses[1]) as f32).ln_1p()),
            ("glossed_both_ways", flag(glosses[0].min(glosses[1]) > 0)),
            ("phrases_glossed_both_ways", flag(glosses[0].min(glosses[1]) > 0 && phrases == 2)),
            ("loosely_glossed", met(Manner::Loose)),
            ("apposed", met(Manner::Apposed)),
            ("named", met(Manner::Named)),
            ("alternatives", met(Manner::Alternatives)),
            ("listed", met(Manner::Listed)),
            ("apart", met(Manner::Apart)),
            ("spacing", is(Likeness::Spacing)),
            ("rule", flag(self.by_rule)),
            ("regular_letter", flag(is_letter && self.is_regular && !is_name)),
            ("letter", flag(is_letter && !is_name)),
            ("clipping", is(Likeness::Clipping)),
            ("initials", is(Likeness::Initials)),
            ("prefix", is(Likeness::Prefix)),
            ("modifier", is(Likeness::Modifier)),
            ("names", flag(is_name)),
            ("phrases", phrases as f32),
        ]
    }

    fn distance(&self) -> f32 {
        self.ranks.iter().map(|&rank| (rank as f32).ln()).sum()
    }

    /// The chance that the two mean the same.
    pub fn score(&self, meetings: &Meetings) -> f32 {
        let terms =
            self.features(meetings).into_iter().map(|(name, value)| WEIGHTS.get(name).map_or(0.0, |it| it * value));
        logistic(terms.sum())
    }

    /// Whether anything that the text may yet show could give it such a score.
    pub fn may_reach(&self, score: f32) -> bool {
        self.stated != [0.0; 2] || self.distance() <= NEAR || self.score(&Meetings::default()) >= score
    }

    /// Whether they differ in spelling alone, or the text says that they are one more often than it sets them apart.
    fn is_attested(&self, meetings: &Meetings) -> bool {
        let (support, contrast) = (meetings.statements(), meetings.count(Manner::Listed));
        let are_neighbors = self.ranks.iter().any(|&rank| rank <= candidates::NEIGHBORS);
        // Where the sentence may speak of a longer phrase or of a choice, the thesaurus must agree.
        let is_stated = self.stated[0] > 0.0 && (support > 0 || are_neighbors && meetings.are_whole());
        match self.likeness {
            _ if self.by_rule => true,
            Likeness::Spacing => are_neighbors || self.counts.iter().any(|&count| count < TELLING_COUNT),
            Likeness::Letter(_) if self.is_regular && meetings.is_empty() => true,
            // "the minimum (maximum) value" looks like a gloss.
            Likeness::Prefix => is_stated && support > 0 && contrast == 0,
            Likeness::Letter(_) => is_stated && contrast == 0 && meetings.count(Manner::Alternatives) <= support + 1,
            _ if support == 0 && !self.pos.is_nominal() => false,
            // Only an "or" joins them, which between two made-up phrases is a choice: "an existing branch or a new branch".
            _ if support == 0 && (self.likeness == Likeness::Modifier || self.counts.contains(&0)) => false,
            // Beside a phrase it is mostly one too, or the two share a head: "a smudge or clean filter".
            _ if support + meetings.count(Manner::Loose) == 0 && self.words.iter().any(|it| it.contains(' ')) => false,
            _ => (is_stated || support > meetings.count(Manner::Named)) && support >= contrast,
        }
    }

    pub fn judge(&self, meetings: Meetings, min_shown: f32) -> Pair {
        let kind = match self.likeness {
            _ if self.by_rule => Kind::Variant,
            Likeness::Spacing | Likeness::Letter(_) => Kind::Variant,
            Likeness::Initials => Kind::Acronym,
            _ => Kind::Synonym,
        };
        let score = self.score(&meetings);
        let expands = [score >= min_shown && self.is_attested(&meetings); 2];
        let statements = meetings.statements();
        Pair { words: self.words.clone(), pos: self.pos, kind, score, expands, statements, sentence: meetings.sentence }
    }
}
