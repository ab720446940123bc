//! What the uses of each induced sense are about, and what each synset's gloss and examples are about, in one space.

use bytemuck::Zeroable;
use rayon::prelude::*;
use sensemill_base::Map;

use super::Wordnet;
use crate::uses::{Packed, Vector, ZERO};
use crate::vectors::{add_scaled, normalize};

/// A gloss is short, so those of so many synsets one pointer away are read with it. Together they count this much.
const NEIGHBORS: usize = 12;
const NEIGHBORS_WEIGHT: f32 = 0.8;

/// Empty for senses that were not found among uses.
#[derive(Default)]
pub struct Topics {
    /// For each sense, where it is known. The vectors are seen from the mean of their kind.
    senses: Vec<Option<Packed>>,
    synsets: Vec<Packed>,
}

impl Topics {
    /// `cue` gives a lemma's weight, and what it says of the topic of a text that holds it.
    pub fn new(
        mut senses: Vec<Option<Packed>>,
        wordnet: &Wordnet,
        cue: impl Fn(&str) -> Option<(f32, Packed)> + Sync,
    ) -> Self {
        centre(senses.iter_mut().flatten());
        let read = |met: &mut Map<String, Option<(f32, Packed)>>, synset: u32| {
            let mut sum = ZERO;
            let text = wordnet.lemmas(synset).chain([&wordnet.glosses[synset]]);
            for token in text.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric())) {
                if !met.contains_key(token) {
                    met.insert(token.to_owned(), Wordnet::singular(&token.to_lowercase(), &cue));
                }
                met[token].iter().for_each(|(weight, vector)| vector.add_to(&mut sum, *weight));
            }
            unit(sum)
        };
        let synsets = || wordnet.synsets().into_par_iter().with_min_len(1 << 14);
        let own: Vec<Packed> = synsets().map_init(Map::default, read).collect();
        let widen = |synset: u32| {
            let (mut sum, around) = (own[synset as usize].unpacked(), wordnet.neighbors.first(synset, NEIGHBORS));
            let weight = NEIGHBORS_WEIGHT / (around.len() as f32).sqrt();
            around.iter().for_each(|other| own[other.id as usize].add_to(&mut sum, weight));
            unit(sum)
        };
        let mut synsets: Vec<Packed> = synsets().map(widen).collect();
        centre(synsets.iter_mut());
        Self { senses, synsets }
    }

    pub(super) fn of_sense(&self, sense: u32) -> Option<Vector> {
        Some(self.senses.get(sense as usize)?.as_ref()?.unpacked())
    }

    pub(super) fn of_synset(&self, synset: u32) -> Packed {
        self.synsets.get(synset as usize).copied().unwrap_or(Packed::zeroed())
    }
}

fn unit(mut vector: Vector) -> Packed {
    normalize(&mut vector);
    Packed::new(&vector)
}

/// All texts share much of their direction, which would hide how they differ.
fn centre<'a>(vectors: impl Iterator<Item = &'a mut Packed>) {
    let (vectors, mut sum): (Vec<&mut Packed>, _) = (vectors.collect(), ZERO);
    vectors.iter().for_each(|vector| vector.add_to(&mut sum, 1.0));
    let factor = -1.0 / vectors.len().max(1) as f32;
    for vector in vectors {
        let mut moved = vector.unpacked();
        add_scaled(&mut moved, factor, &sum);
        *vector = unit(moved);
    }
}
