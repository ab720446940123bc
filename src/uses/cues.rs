//! One use of a word, and the cues that it gives: the words near it, and those that it is joined to.

use bytemuck::{Pod, Zeroable};
use sensemill_text::Pos;

pub(super) const MOST_NEAR: usize = 16;
pub(super) const MOST_ARCS: usize = 8;
/// The tokens on each side whose words count, within the paragraph.
pub(super) const REACH: usize = 20;
/// A word this many tokens away counts half as much as it would beside the target.
const HALF_DISTANCE: f32 = 6.0;
const OTHER_SENTENCE: f32 = 0.6;
const ARC_WEIGHT: f32 = 0.5;
const FRAME_WEIGHT: f32 = 0.35;
/// Keeps the one near word of a short sentence from weighing as much as the many of a long one.
const NEAR_SLACK: f32 = 0.3;

/// Numbers the words that can be cues. They are single words: a term is as many cues as it has words.
pub type CueWord = u16;
/// The empty word, which holds the cues that name only a role and a tag: that a verb has an object, say.
pub const FRAME: CueWord = 0;
/// The role of a word that is only near. Others are hashes of their names.
pub(super) const NEAR: u16 = 0;
/// The role of the word's own inflection.
pub(super) const FORM: u16 = 1;

/// What is predicted from a use's cues. Each model has its own vectors for them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Model {
    /// Any word, from those near it alone.
    Topic,
    /// The others predict which word of their class fills the slot.
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl Model {
    pub const ALL: [Self; 5] = [Self::Topic, Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    pub fn of_slot(pos: Pos) -> Self {
        match pos {
            Pos::Verb => Self::Verb,
            Pos::Adj => Self::Adjective,
            Pos::Adv => Self::Adverb,
            _ => Self::Noun,
        }
    }

    /// Names a vector among those of one cue word.
    #[inline(always)]
    pub(super) fn key(self, role: u16, tag: u8) -> u32 {
        u32::from(role) << 16 | u32::from(tag) << 8 | self as u32
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Near {
    pub word: CueWord,
    /// In tokens from the target.
    pub offset: i8,
    pub is_in_sentence: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arc {
    /// `FRAME` for a word that is too rare to be a cue.
    pub word: CueWord,
    pub role: u16,
    pub tag: u8,
    pub offset: i8,
}

/// It is plain bytes, as samples of uses pass through spill files.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Use {
    /// The word that is used, in whatever vocabulary its reader has.
    pub word: u32,
    pub(super) near: [Near; MOST_NEAR],
    pub(super) arcs: [Arc; MOST_ARCS],
    pub(super) near_count: u8,
    pub(super) arc_count: u8,
    pub(super) is_inflected: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub word: CueWord,
    pub role: u16,
    /// For `FRAME`; otherwise 0.
    pub tag: u8,
    pub offset: i8,
    pub weight: f32,
}

impl Use {
    /// For each near word, by its `rarity` and its distance. Together they have about unit length.
    #[inline(always)]
    pub(super) fn near_weights(&self, rarity: impl Fn(CueWord) -> f32) -> [f32; MOST_NEAR] {
        let (mut weights, mut square) = ([0.0; MOST_NEAR], NEAR_SLACK);
        for (near, weight) in self.near[..self.near_count.into()].iter().zip(&mut weights) {
            let trust = if near.is_in_sentence == 1 { 1.0 } else { OTHER_SENTENCE };
            *weight = trust * rarity(near.word) / (1.0 + f32::from(near.offset.unsigned_abs()) / HALF_DISTANCE);
            square += *weight * *weight;
        }
        let factor = square.sqrt().recip();
        weights.map(|weight| weight * factor)
    }

    pub(super) fn near_cues(&self, rarity: impl Fn(CueWord) -> f32) -> impl Iterator<Item = Cue> {
        let weighed = self.near[..self.near_count.into()].iter().zip(self.near_weights(rarity));
        weighed.map(|(&Near { word, offset, .. }, weight)| Cue { word, role: NEAR, tag: 0, offset, weight })
    }

    /// Each arc with its word and as a bare frame, and the word's own form.
    #[inline(always)]
    pub(super) fn arc_cues(&self, mut visit: impl FnMut(Cue)) {
        visit(Cue { word: FRAME, role: FORM, tag: self.is_inflected as u8, offset: 0, weight: FRAME_WEIGHT });
        for &Arc { word, role, tag, offset } in &self.arcs[..self.arc_count.into()] {
            visit(Cue { word: FRAME, role, tag, offset, weight: FRAME_WEIGHT });
            if word != FRAME {
                visit(Cue { word, role, tag: 0, offset, weight: ARC_WEIGHT });
            }
        }
    }
}
