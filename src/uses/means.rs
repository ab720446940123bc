//! The mean use of each sense, by which senses of different words are compared.

use super::centres::Centre;
use super::space::TOPIC_WEIGHT;
use super::vector::{Packed, ZERO, add, dot, scale};
use crate::vectors::figures;

figures! {
    /// One figure for what uses are about, and one for the place that they fill in a sentence.
    pub struct Sides {
        topic: f32,
        slot: f32,
    }
}

#[derive(Clone, Copy)]
pub struct SenseMean {
    /// Unit vectors, which `centre_means` turns to be seen from the mean of all senses.
    pub topic: Packed,
    pub slot: Packed,
    /// The slot as the predictor has it, and the vector by which that predicts the sense's word.
    filling: Packed,
    word: Packed,
    /// From 0, for uses that have nothing in common, to 1.
    pub focus: Sides,
    pub uses: f32,
}

impl SenseMean {
    /// Takes one centre or more.
    pub fn new(centres: &[Centre], word: Packed) -> Self {
        let merged = Centre::merged(centres);
        let (point, mut filling) = (merged.mean.unpacked(), merged.mean.slot.unpacked());
        scale(&mut filling, merged.slot_length);
        let focus = |side, of_use: f32| {
            let square = dot(side, side) / of_use.powi(2);
            merged.without_scatter(square, 1.0 - square).sqrt()
        };
        Self {
            topic: Packed::unit(point.topic),
            slot: Packed::unit(point.slot),
            filling: Packed::new(&filling),
            word,
            focus: Sides { topic: focus(&point.topic, TOPIC_WEIGHT), slot: focus(&point.slot, 1.0) },
            uses: merged.uses,
        }
    }

    #[inline(always)]
    pub fn cosines(&self, other: &Self) -> Sides {
        Sides { topic: self.topic.product(&other.topic), slot: self.slot.product(&other.slot) }
    }

    /// The log-odds, against chance, that the other sense's word stands in a use of this one.
    #[inline(always)]
    pub fn admits(&self, other: &Self) -> f32 {
        self.filling.product(&other.word)
    }
}

pub fn centre_means(means: &mut [Option<SenseMean>]) {
    centre(means.iter_mut().flatten().map(|mean| &mut mean.topic));
    centre(means.iter_mut().flatten().map(|mean| &mut mean.slot));
}

/// Gives unit vectors as seen from their mean. All texts share much of their direction, which would hide how they differ.
pub fn centre<'a>(vectors: impl Iterator<Item = &'a mut Packed>) {
    let (vectors, mut sum): (Vec<&mut Packed>, _) = (vectors.collect(), ZERO);
    vectors.iter().for_each(|vector| vector.add_to(&mut sum, 1.0));
    let factor = -1.0 / vectors.len().max(1) as f32;
    for vector in vectors {
        let mut moved = vector.unpacked();
        add(&mut moved, factor, &sum);
        *vector = Packed::unit(moved);
    }
}

#[cfg(test)]
mod tests {
    use super::super::space::Point;
    use super::*;

    /// A sense whose uses are all alike: their topic lies on one axis, and their slot on another.
    fn mean(topic: usize, slot: usize, word: usize) -> SenseMean {
        let axis = |at: usize, length: f32| std::array::from_fn(|own| if own == at { length } else { 0.0 });
        let point = Point { topic: axis(topic, TOPIC_WEIGHT), slot: axis(slot, 1.0) };
        let centre = Centre { mean: point.packed(), slot_length: 2.0, sampled: 50.0, uses: 50.0 };
        SenseMean::new(&[centre], Packed::new(&axis(word, 3.0)))
    }

    #[test]
    fn senses_are_compared_by_topic_by_slot_and_by_the_word_that_fills_it() {
        let (cobra, snake, jungle) = (mean(0, 1, 2), mean(0, 1, 1), mean(0, 3, 3));
        let near = |found: f32, expected: f32| assert!((found - expected).abs() < 1e-3, "{found} for {expected}");
        let Sides { topic, slot } = cobra.cosines(&jungle);
        let found = [topic, slot, cobra.admits(&snake), snake.admits(&cobra), cobra.focus.topic, cobra.focus.slot];
        found.into_iter().zip([1.0, 0.0, 6.0, 0.0, 1.0, 1.0]).for_each(|(found, expected)| near(found, expected));
        let mut means = [Some(cobra), None, Some(jungle)];
        centre_means(&mut means);
        near(means[0].unwrap().cosines(&means[2].unwrap()).slot, -1.0);
    }
}
