//! Learns `Weights` online: an averaged perceptron with a margin and feature dropout.

use crate::text::weights::{Weights, locate};

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

#[derive(Clone)]
struct Row<const N: usize> {
    weights: [f32; N],
    check: i8,
    /// Updates of the row's feature less those of its rivals. At zero the next feature to come takes the row.
    claim: u32,
    updates: u32,
}

/// Trains in the table that will be shipped, so nothing is lost to pruning afterwards.
pub struct Learner<const N: usize> {
    rows: Vec<Row<N>>,
    /// Each update times the step at which it was made, from which the average follows.
    dated: Vec<[f32; N]>,
    bits: u32,
    step: u32,
    rng: fastrand::Rng,
    /// The features that the latest `scores` kept.
    active: Vec<u32>,
    margin: f32,
    dropout: u8,
    decay: f32,
}

impl<const N: usize> Learner<N> {
    /// A table of `2^bits` rows.
    pub fn new(bits: u32) -> Self {
        let rows = vec![Row { weights: [0.0; N], check: 0, claim: 0, updates: 0 }; 1 << bits];
        Self {
            rows,
            dated: vec![[0.0; N]; 1 << bits],
            bits,
            step: 0,
            rng: fastrand::Rng::with_seed(1),
            active: Vec::new(),
            margin: knob(&format!("M{N}"), 20.0),
            dropout: knob(&format!("D{N}"), 25.0) as u8,
            decay: knob(&format!("A{N}"), 0.0),
        }
    }

    /// Scores an example with a few of its features left out at random, so that no weight is relied on alone.
    pub fn scores<'a>(&mut self, features: impl IntoIterator<Item = &'a u32>) -> [f32; N] {
        self.step += 1;
        self.active.clear();
        self.active.extend(features.into_iter().filter(|_| self.rng.u8(..) >= self.dropout));
        let mut scores = [0.0; N];
        for &feature in &self.active {
            let (at, check) = locate(feature, self.bits);
            let row = &self.rows[at];
            let weights = std::hint::select_unpredictable(row.check == check, &row.weights, &[0.0; N]);
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
        }
        scores
    }

    /// Learns from the latest example, unless its best right class leads every wrong one by the margin.
    pub fn learn(&mut self, scores: &[f32], is_right: impl Fn(usize) -> bool) {
        let best_of = |right| best((0..scores.len()).filter(|&class| is_right(class) == right), scores);
        let (Some(right), Some(wrong)) = (best_of(true), best_of(false)) else { return };
        if scores[right] - scores[wrong] >= self.margin {
            return;
        }
        for &feature in &self.active {
            let (at, check) = locate(feature, self.bits);
            let (row, dated) = (&mut self.rows[at], &mut self.dated[at]);
            if row.check != check {
                if row.claim > 0 {
                    row.claim -= 1;
                    continue;
                }
                (*row, *dated) = (Row { weights: [0.0; N], check, claim: 0, updates: 0 }, [0.0; N]);
            }
            row.claim += 1;
            row.updates += 1;
            let rate = 1.0 / (1.0 + self.decay * row.updates as f32).sqrt();
            for (class, change) in [(right, rate), (wrong, -rate)] {
                row.weights[class] += change;
                dated[class] += change * self.step as f32;
            }
        }
    }

    /// The weights averaged over all steps, scaled to fill a byte.
    pub fn finish(self) -> Weights<N> {
        let steps = self.step.max(1) as f32;
        let averages = || {
            let rows = self.rows.iter().zip(&self.dated);
            rows.map(|(row, dated)| std::array::from_fn::<f32, N, _>(|class| row.weights[class] - dated[class] / steps))
        };
        let scale = 127.0 / averages().flatten().fold(1.0, |largest, weight| weight.abs().max(largest));
        let floor = knob("FLOOR", 0.0);
        let rows = averages().zip(&self.rows).map(|(weights, row)| {
            let mut bytes = weights.map(|weight| if weight.abs() < floor { 0 } else { (weight * scale).round() as i8 });
            if bytes != [0; N] {
                bytes[N - 1] = row.check;
            }
            bytes
        });
        Weights::new(rows.collect()).expect("the table has 2^bits rows")
    }
}

/// The class with the highest score.
pub fn best(classes: impl Iterator<Item = usize>, scores: &[f32]) -> Option<usize> {
    classes.reduce(|best, class| if scores[class] > scores[best] { class } else { best })
}
