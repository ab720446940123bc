//! Learns to tell a word from chance ones by the weighted sum of its cues' vectors.
//!
//! With h the sum, y a word's vector and l its label, 1 for the true word, the loss is the cross-entropy of
//! σ(h·y − ln k) with l, for k chance words. So h·y comes to say how much likelier the cues make the word. Unlike
//! `vectors::Word2Vec` it runs on one thread, and gives the same bits anywhere.

use sensemill_base::{Buffer, Result, Scored, prefetch};

use super::vector::{Vector, ZERO, add, dot};

pub const NEGATIVES: usize = 5;
const INPUT_SPREAD: f32 = 0.035;
const OUTPUT_SPREAD: f32 = 0.35;

pub struct Predictor {
    pub inputs: Buffer<Vector>,
    pub outputs: Buffer<Vector>,
}

impl Predictor {
    pub fn new(inputs: usize, outputs: usize, rng: &mut fastrand::Rng) -> Result<Self> {
        let mut random = |rows: usize, spread: f32| -> Result<Buffer<Vector>> {
            let mut buffer = Buffer::<Vector>::zeroed(rows)?;
            buffer.as_flattened_mut().fill_with(|| (rng.f32() - 0.5) * spread);
            Ok(buffer)
        };
        Ok(Self { inputs: random(inputs, INPUT_SPREAD)?, outputs: random(outputs, OUTPUT_SPREAD)? })
    }

    /// Asks for the rows of a step that will soon be taken.
    pub fn prefetch(&self, cues: &[Scored], word: u32) {
        let rows = cues.iter().map(|cue| &self.inputs[cue.id as usize]).chain([&self.outputs[word as usize]]);
        rows.for_each(|row| prefetch(row));
    }

    pub fn learn(&mut self, cues: &[Scored], word: u32, negatives: [u32; NEGATIVES], rate: f32) {
        step(&mut self.inputs, &mut self.outputs, cues, word, negatives, rate);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step(
    inputs: &mut [Vector],
    outputs: &mut [Vector],
    cues: &[Scored],
    word: u32,
    negatives: [u32; NEGATIVES],
    rate: f32,
) {
    let (mut sum, mut change) = (ZERO, ZERO);
    for cue in cues {
        add(&mut sum, cue.score, &inputs[cue.id as usize]);
    }
    // All products come first, so that none waits for the update before it.
    let mut gradients = [(word, 0.0); NEGATIVES + 1];
    for (at, gradient) in gradients.iter_mut().enumerate() {
        let (id, label) = if at == 0 { (word, 1.0) } else { (negatives[at - 1], 0.0) };
        let odds = exponential(-dot(&sum, &outputs[id as usize])) * NEGATIVES as f32;
        *gradient = (id, if at > 0 && id == word { 0.0 } else { rate * (label - 1.0 / (1.0 + odds)) });
    }
    for (id, gradient) in gradients {
        add(&mut change, gradient, &outputs[id as usize]);
        add(&mut outputs[id as usize], gradient, &sum);
    }
    for cue in cues {
        add(&mut inputs[cue.id as usize], cue.score, &change);
    }
}

/// (1 + x/1024)^1024, which is near enough to e^x, and does not depend on the system's library.
#[inline(always)]
pub fn exponential(x: f32) -> f32 {
    let mut power = 1.0 + x.clamp(-30.0, 30.0) / 1024.0;
    for _ in 0..10 {
        power *= power;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_comes_to_be_the_pointwise_mutual_information() {
        // Cue 0 goes with word 0 three times in four, and cue 1 with word 1. Chance gives each word half the time.
        let mut rng = fastrand::Rng::with_seed(1);
        let mut predictor = Predictor::new(2, 50, &mut rng).unwrap();
        for step in 0..60_000 {
            let cue = step % 2;
            let word = (cue ^ u32::from(rng.u32(..4) == 0)) * 25 + rng.u32(..25);
            let negatives = [(); NEGATIVES].map(|()| rng.u32(..50));
            predictor.learn(&[Scored::new(cue, 1.0)], word, negatives, 0.02 * (1.0 - step as f32 / 60_000.0));
        }
        let mean = |words: &[Vector]| words.iter().map(|word| dot(&predictor.inputs[0], word)).sum::<f32>() / 25.0;
        let (own, other) = predictor.outputs.split_at(25);
        assert!((mean(own) - 1.5f32.ln()).abs() < 0.1 && (mean(other) - 0.5f32.ln()).abs() < 0.1);
    }
}
