//! A small fitted function from named figures to log-odds: one hidden layer of rectified units.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bytemuck::Pod;
use serde::Deserialize;

/// A record of nothing but numbers, each of which has a name.
pub trait Figures: Pod {
    fn add_names(prefix: &str, names: &mut Vec<String>);

    fn names() -> Vec<String> {
        let mut names = Vec::new();
        Self::add_names("", &mut names);
        names
    }
}

impl Figures for f32 {
    fn add_names(prefix: &str, names: &mut Vec<String>) {
        names.push(prefix.trim_end_matches('.').to_owned());
    }
}

/// Declares a struct of `f32`s and other such structs. The weights name its numbers by their paths, as in `own.weight`.
macro_rules! figures {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $kind,)* }

        impl $crate::vectors::Figures for $name {
            fn add_names(prefix: &str, names: &mut Vec<String>) {
                $(<$kind as $crate::vectors::Figures>::add_names(&format!("{prefix}{}.", stringify!($field)), names);)*
            }
        }
    };
}
pub(crate) use figures;

const UNITS: usize = 64;
const LANES: usize = 8;
type Units = [f32; UNITS];

/// As a file of weights has it. A figure that it does not name counts for nothing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    bias: f32,
    offsets: Vec<f32>,
    outputs: Vec<f32>,
    inputs: BTreeMap<String, Vec<f32>>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Stored", bound = "F: Figures")]
pub struct Network<F> {
    bias: f32,
    /// The hidden units, so many at a time as stay in registers.
    blocks: Vec<Block>,
    figures: PhantomData<F>,
}

#[derive(Clone)]
struct Block {
    offsets: Units,
    outputs: Units,
    /// For each figure.
    inputs: Vec<Units>,
}

impl<F: Figures> TryFrom<Stored> for Network<F> {
    type Error = String;

    fn try_from(Stored { bias, offsets, outputs, inputs }: Stored) -> Result<Self, String> {
        let names = F::names();
        if let Some(name) = inputs.keys().find(|name| !names.contains(name)) {
            return Err(format!("there is no figure `{name}`"));
        }
        if inputs.values().chain([&outputs]).any(|weights| weights.len() != offsets.len()) {
            return Err(format!("each list needs {} numbers, as `offsets` has", offsets.len()));
        }
        let block = |start: usize| {
            let units = |all: &Vec<f32>| std::array::from_fn(|at| all.get(start + at).copied().unwrap_or(0.0));
            let inputs = names.iter().map(|name| inputs.get(name).map_or([0.0; UNITS], units)).collect();
            Block { offsets: units(&offsets), outputs: units(&outputs), inputs }
        };
        Ok(Self { bias, blocks: (0..offsets.len()).step_by(UNITS).map(block).collect(), figures: PhantomData })
    }
}

impl<F: Figures> Network<F> {
    pub fn log_odds(&self, figures: &F) -> f32 {
        let figures = bytemuck::cast_slice(std::slice::from_ref(figures));
        self.bias + self.blocks.iter().map(|block| respond(block, figures)).sum::<f32>()
    }

    pub fn chance(&self, figures: &F) -> f32 {
        logistic(self.log_odds(figures))
    }
}

/// Each unit sums in a fixed order, so every processor gives the same bits.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn respond(block: &Block, figures: &[f32]) -> f32 {
    let mut sums = block.offsets;
    for (weights, figure) in block.inputs.iter().zip(figures) {
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum += weight * figure;
        }
    }
    let mut totals = [0.0; LANES];
    for (sums, weights) in sums.as_chunks::<LANES>().0.iter().zip(block.outputs.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            totals[lane] += sums[lane].max(0.0) * weights[lane];
        }
    }
    totals.iter().sum()
}

/// The chance that has these log-odds.
#[inline]
pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The chance whose odds are `factor` times those of `chance`.
pub fn with_odds_times(chance: f32, factor: f32) -> f32 {
    chance * factor / (chance * factor + (1.0 - chance)).max(f32::MIN_POSITIVE)
}

/// About log2(1 + x), in straight pieces between the powers of two. It brings a count to a network's scale.
#[inline]
pub fn damped(x: f32) -> f32 {
    ((1.0 + x.max(0.0)).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    figures! { pub struct Inner { b: f32, unused: f32, } }
    figures! { pub struct Outer { a: f32, inner: Inner, } }

    #[test]
    fn odds_multiply_and_certainty_stays() {
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|chance| with_odds_times(chance, 3.0)), [0.0, 0.5, 0.75, 1.0]);
    }

    #[test]
    fn a_network_agrees_with_a_sum_by_hand() {
        let file = "bias = 1\noffsets = [0, 1]\noutputs = [2, -1]\n[inputs]\na = [1, 1]\n\"inner.b\" = [-1, 2]";
        let network: Network<Outer> = toml::from_str(file).unwrap();
        let at = |a, b| network.log_odds(&Outer { a, inner: Inner { b, unused: 9.0 } });
        assert_eq!([at(3.0, 1.0), at(0.0, 1.0)], [1.0 + 2.0 * 2.0 - 6.0, 1.0 - 3.0]);
        let refusal = |file: String| toml::from_str::<Network<Outer>>(&file).err().unwrap().to_string();
        assert!(refusal(file.replace("inner.b", "b")).contains("no figure `b`"));
        assert!(refusal(file.replace("[2, -1]", "[2]")).contains("needs 2 numbers"));
    }

    #[test]
    fn damping_is_exact_at_the_powers_of_two() {
        assert_eq!([0.0, 1.0, 2.0, 7.0].map(damped), [0.0, 1.0, 1.5, 3.0]);
    }
}
