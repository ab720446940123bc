//! One step of gradient descent with negative sampling.
//!
//! For an input x and an output y with label l, 1 for the true one and 0 for a negative, the loss is the cross-entropy
//! of σ(x·y) with l. So with g = rate · (l − σ(x·y)), x gains g·y and y gains g·x.

use std::sync::LazyLock;

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use crate::vectors::hogwild::{Row, load, store};

/// The outputs that are held in registers at once: the true one and word2vec's usual five negatives.
pub const GROUP: usize = 6;
/// Beyond this, σ is taken as 0 or 1.
const SATURATION: f32 = 8.0;
const STEPS: usize = 1024;

static SIGMOID: LazyLock<[f32; STEPS]> = LazyLock::new(|| {
    std::array::from_fn(|step| match step {
        0 => 0.0,
        _ if step == STEPS - 1 => 1.0,
        _ => 1.0 / (1.0 + (SATURATION * (1.0 - (2 * step + 1) as f32 / STEPS as f32)).exp()),
    })
});

/// Outputs that learn together. One whose rate is 0 only fills its place.
pub struct Outputs<'a> {
    pub rows: [Row<'a>; GROUP],
    pub labels: [f32; GROUP],
    pub rates: [f32; GROUP],
}

/// Updates every input against every output.
pub struct Step<'a> {
    pub inputs: &'a [Row<'a>],
    pub outputs: Outputs<'a>,
    /// Working space.
    pub gradients: &'a mut Vec<[f32; GROUP]>,
}

impl SimdOp for Step<'_> {
    type Output = ();

    // Plain loops throughout: a closure that is not inlined would be compiled for the oldest processor.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { inputs, outputs: Outputs { rows, labels, rates }, gradients } = self;
        let (ops, sigmoid, registers) = (isa.f32(), &*SIGMOID, rows[0].len() / isa.f32().len());
        gradients.resize(inputs.len(), [0.0; GROUP]);
        for (input, gradients) in inputs.iter().zip(gradients.iter_mut()) {
            let mut sums = [ops.zero(); GROUP];
            for at in 0..registers {
                let values = load(ops, input, at);
                for output in 0..GROUP {
                    sums[output] = ops.mul_add(values, load(ops, rows[output], at), sums[output]);
                }
            }
            for output in 0..GROUP {
                let step = (ops.sum(sums[output]) + SATURATION) * (STEPS as f32 / 2.0 / SATURATION);
                gradients[output] = rates[output] * (labels[output] - sigmoid[(step as u32 as usize).min(STEPS - 1)]);
            }
        }
        for at in 0..registers {
            let (mut before, mut gains) = ([ops.zero(); GROUP], [ops.zero(); GROUP]);
            for output in 0..GROUP {
                before[output] = load(ops, rows[output], at);
            }
            for (input, gradients) in inputs.iter().zip(gradients.iter()) {
                let values = load(ops, input, at);
                let mut updated = values;
                for output in 0..GROUP {
                    let gradient = ops.splat(gradients[output]);
                    updated = ops.mul_add(gradient, before[output], updated);
                    gains[output] = ops.mul_add(gradient, values, gains[output]);
                }
                store(ops, input, at, updated);
            }
            for output in 0..GROUP {
                store(ops, rows[output], at, ops.add(load(ops, rows[output], at), gains[output]));
            }
        }
    }
}

/// `sum += scale · row`
pub fn add_row(sum: Row, scale: f32, row: Row) {
    AddRow(sum, scale, row).dispatch();
}

struct AddRow<'a>(Row<'a>, f32, Row<'a>);

impl SimdOp for AddRow<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (Self(sum, scale, row), ops) = (self, isa.f32());
        for at in 0..sum.len() / ops.len() {
            store(ops, sum, at, ops.mul_add(ops.splat(scale), load(ops, row, at), load(ops, sum, at)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectors::Hogwild;
    use crate::vectors::hogwild::LANES;

    #[test]
    fn a_step_follows_the_gradient_of_the_loss() {
        let mut rng = fastrand::Rng::with_seed(1);
        let start: Vec<[f32; 2 * LANES]> = (0..8).map(|_| std::array::from_fn(|_| rng.f32() - 0.5)).collect();
        let mut found = start.concat();
        let shared = Hogwild::new(&mut found, 2 * LANES);
        let (labels, rates) = ([1.0, 0.0, 0.0, 0.0, 0.0, 0.0], [0.1, 0.1, 0.1, 0.1, 0.1, 0.0]);
        let outputs = Outputs { rows: std::array::from_fn(|row| shared.row(row as u32)), labels, rates };
        Step { inputs: &[shared.row(6), shared.row(7)], outputs, gradients: &mut Vec::new() }.dispatch();
        let mut expected = start.clone();
        for (input, output) in (6..8).flat_map(|input| (0..GROUP).map(move |output| (input, output))) {
            let (x, y) = (start[input], start[output]);
            let product: f32 = x.iter().zip(&y).map(|(x, y)| x * y).sum();
            let gradient = rates[output] * (labels[output] - 1.0 / (1.0 + (-product).exp()));
            expected[input].iter_mut().zip(&y).for_each(|(value, y)| *value += gradient * y);
            expected[output].iter_mut().zip(&x).for_each(|(value, x)| *value += gradient * x);
        }
        assert!(found.iter().zip(expected.concat()).all(|(found, expected)| (found - expected).abs() < 5e-4));
    }
}
