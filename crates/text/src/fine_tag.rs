//! The tags that the tagger predicts: Universal POS tags, a few of them split by morphological features.
//!
//! The parser needs to know a participle from a finite verb, and the lemmatiser "found" from "to found".

use serde::{Deserialize, Serialize};

use super::{Pos, TreeWord};

/// A word takes the first split that has its tag and one of whose patterns is part of its features.
const SPLITS: [(Pos, &[&str]); 9] = [
    (Pos::Verb, &["VerbForm=Inf"]),
    // Treebanks tell these two apart by syntax, which the tagger does not see.
    (Pos::Verb, &["VerbForm=Ger", "Tense=Pres|VerbForm=Part"]),
    (Pos::Verb, &["VerbForm=Part"]),
    (Pos::Verb, &["Tense=Past"]),
    (Pos::Noun, &["Number=Plur", "Number=Ptan"]),
    (Pos::Pron, &["Poss=Yes"]),
    (Pos::Pron, &["PronType=Rel", "PronType=Int"]),
    (Pos::Adv, &["PronType=Rel", "PronType=Int"]),
    (Pos::Adj, &["Degree=Cmp", "Degree=Sup"]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct FineTag(u8);

impl FineTag {
    pub const COUNT: usize = Pos::ALL.len() + SPLITS.len();
    /// A bit for each tag.
    pub const ALL: u32 = (1 << Self::COUNT) - 1;

    pub fn of(word: &TreeWord) -> Self {
        let has = |feature: &&str| word.features.contains(feature);
        match SPLITS.iter().position(|(pos, features)| *pos == word.pos && features.iter().any(has)) {
            Some(split) => Self::at(Pos::ALL.len() + split),
            None => Self::plain(word.pos),
        }
    }

    /// A bit for each tag of a part of speech.
    pub fn all_of(pos: Pos) -> u32 {
        (0..Self::COUNT).filter(|&tag| Self::at(tag).pos() == pos).map(|tag| 1 << tag).sum()
    }

    pub const fn plain(pos: Pos) -> Self {
        Self(pos as u8)
    }

    #[inline]
    pub fn at(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn pos(self) -> Pos {
        const POS: [Pos; FineTag::COUNT] = {
            let mut table = [Pos::X; FineTag::COUNT];
            let mut at = 0;
            while at < FineTag::COUNT {
                table[at] = if at < Pos::ALL.len() { Pos::ALL[at] } else { SPLITS[at - Pos::ALL.len()].0 };
                at += 1;
            }
            table
        };
        POS[self.index()]
    }

    /// Whether the tag hints at where clauses start and end.
    #[inline]
    pub fn is_landmark(self) -> bool {
        matches!(self.pos(), Pos::Verb | Pos::Aux | Pos::Cconj | Pos::Sconj | Pos::Punct)
    }

    /// Whether a word with this tag may be its own lemma, as a singular or an infinitive is.
    pub fn may_be_uninflected(self) -> bool {
        self.index() <= Pos::ALL.len()
    }
}

impl TryFrom<u8> for FineTag {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        if usize::from(index) < Self::COUNT { Ok(Self(index)) } else { Err("no such tag") }
    }
}
