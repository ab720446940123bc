//! The chance that the sense which leads for a use fits it.

use serde::Deserialize;

use super::space::{Point, TOPIC_WEIGHT};
use super::vector::{dot, to_unit};
use crate::vectors::{Fitted, figures, logistic};

/// No context is that sure a guide.
const LEAST_DOUBT: f32 = 0.003;

static WEIGHTS: Fitted<Weights> = Fitted::new(include_str!("../../models/weights/confidence.toml"));

/// The file says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    bias: f32,
    margin: f32,
    share: f32,
    topic_focus: f32,
    slot_focus: f32,
    likest_slot: f32,
    only_bias: f32,
    only_focus: f32,
    familiar_above: f32,
    familiarity: f32,
}

figures! {
    /// How a sense's uses lie among its word's. The file of weights says what each figure is.
    pub struct Spread {
        share: f32,
        topic_focus: f32,
        slot_focus: f32,
        likest_slot: f32,
        is_only: f32,
    }
}

impl Spread {
    /// Takes, for each of a word's senses, its share of the uses and the sum of its centres by their shares.
    pub fn of_senses(senses: &[(f32, Point)]) -> Vec<Self> {
        let spread = |(at, (share, sum)): (usize, &(f32, Point))| {
            let (square, per_use) = (dot(&sum.slot, &sum.slot), share.max(1e-9).recip());
            let cosine = |other: &Point| dot(&sum.slot, &other.slot) * to_unit(square * dot(&other.slot, &other.slot));
            let others = senses.iter().enumerate().filter(|other| other.0 != at);
            Self {
                share: *share,
                topic_focus: dot(&sum.topic, &sum.topic).sqrt() / TOPIC_WEIGHT * per_use,
                slot_focus: square.sqrt() * per_use,
                likest_slot: others.map(|(_, other)| cosine(&other.1)).fold(0.0, f32::max),
                is_only: (senses.len() == 1).into(),
            }
        };
        senses.iter().enumerate().map(spread).collect()
    }

    /// `posterior` is the sense's chance if some centre fits, and `fit` the use's likeness to the nearest.
    pub fn confidence(&self, posterior: f32, fit: f32) -> f32 {
        let weights = &*WEIGHTS;
        let trust = if self.is_only > 0.0 {
            weights.only_bias + weights.only_focus * self.topic_focus
        } else {
            let margin = ((posterior + LEAST_DOUBT) / (1.0 + LEAST_DOUBT - posterior)).ln();
            let focus = weights.topic_focus * self.topic_focus + weights.slot_focus * self.slot_focus;
            let breadth = weights.share * self.share + weights.likest_slot * self.likest_slot;
            weights.bias + weights.margin * margin + focus + breadth
        };
        logistic(trust).min(posterior) * logistic((fit - weights.familiar_above) * weights.familiarity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sense whose uses lie halfway along one axis of topics and one of slots.
    fn sense(share: f32, topic: usize, slot: usize) -> (f32, Point) {
        let mut sum = Point::ORIGIN;
        (sum.topic[topic], sum.slot[slot]) = (share * TOPIC_WEIGHT / 2.0, share / 2.0);
        (share, sum)
    }

    #[test]
    fn a_sense_that_fills_another_s_slots_is_trusted_less() {
        let spreads = Spread::of_senses(&[sense(0.3, 0, 0), sense(0.3, 1, 0), sense(0.3, 2, 1)]);
        let [twin, _, apart] = spreads[..] else { panic!("{spreads:?}") };
        let found = [twin.topic_focus, twin.slot_focus, twin.likest_slot, apart.likest_slot];
        assert!(found.iter().zip([0.5, 0.5, 1.0, 0.0]).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
        assert!(twin.confidence(0.99, 1.0) < apart.confidence(0.99, 1.0) && apart.confidence(0.6, 1.0) <= 0.6);
    }

    #[test]
    fn being_a_word_s_only_sense_does_not_make_an_answer_sure() {
        let only = Spread::of_senses(&[sense(1.0, 0, 0)])[0];
        assert!((0.8..0.9).contains(&only.confidence(1.0, 1.0)) && only.confidence(1.0, 0.2) < 0.1);
    }
}
