//! What the uses of a subject and of its hypernym say of the pair. A word can mostly stand where its hyponyms do.

use sensemill_base::Scored;

use super::subjects::Subjects;
use crate::uses::{SenseMean, Sides};
use crate::vectors::figures;

/// Brings log-odds to a network's scale.
const PER_LOG_ODDS: f32 = 0.25;

figures! {
    /// All 0 unless both have senses from uses.
    pub struct Usage {
        is_known: f32,
        /// The cosines with the hypernym's likest sense, that sense's share, and its focus.
        nearest: Sides,
        share: f32,
        focus: Sides,
        /// The cosines with all its senses, by their shares.
        overall: Sides,
        /// How well the hypernym would stand in the subject's uses, the subject in the hypernym's, and the hypernym in its own.
        replaces: f32,
        is_replaced: f32,
        fits_own: f32,
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn usage(subjects: &Subjects, own: &SenseMean, hypernym: u32) -> Usage {
    let (mut overall, mut best) = (Sides::default(), None::<(f32, Sides, f32, &SenseMean)>);
    for &Scored { id, score: share } in &subjects.meanings[hypernym] {
        let Some(other) = subjects.mean(id) else { continue };
        let cosines = own.cosines(other);
        overall = Sides { topic: overall.topic + share * cosines.topic, slot: overall.slot + share * cosines.slot };
        let likeness = cosines.topic + cosines.slot;
        best = best.filter(|it| it.0 >= likeness).or(Some((likeness, cosines, share, other)));
    }
    let Some((_, nearest, share, other)) = best else { return Usage::default() };
    Usage {
        is_known: 1.0,
        nearest,
        share,
        focus: other.focus,
        overall,
        replaces: PER_LOG_ODDS * own.admits(other),
        is_replaced: PER_LOG_ODDS * other.admits(own),
        fits_own: PER_LOG_ODDS * other.admits(other),
    }
}
