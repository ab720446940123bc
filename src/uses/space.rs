//! Where a use lies: the sum of its cues' vectors, as a topic and as a slot.

use bytemuck::{Pod, Zeroable};
use sensemill_base::prefetch;

use super::cues::{Cue, MOST_ARCS, Model, NEAR, Use};
use super::vector::{Packed, Vector, ZERO, add, dot, scale, to_unit};

/// Beside the slot's 1.
pub(super) const TOPIC_WEIGHT: f32 = 0.8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub(super) key: u32,
    pub(super) vector: Packed,
}

impl Entry {
    pub fn coarsened(self, step: u8) -> Self {
        Self { vector: self.vector.coarsened(step), ..self }
    }
}

/// All that is known of one cue word. What a near word needs comes first, and lies together.
#[repr(C)]
pub struct CueVectors {
    pub rarity: f32,
    /// For each model.
    near: [Packed; Model::ALL.len()],
    /// Those of its other roles, by rising key.
    keys: Vec<u32>,
    others: Vec<Packed>,
}

impl Default for CueVectors {
    fn default() -> Self {
        Self::new(0.0, Vec::new())
    }
}

impl CueVectors {
    pub fn new(rarity: f32, mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable_by_key(|entry| entry.key);
        let mut near = [Packed::zeroed(); Model::ALL.len()];
        let (first, rest) = entries.split_at(entries.partition_point(|entry| (entry.key as usize) < near.len()));
        first.iter().for_each(|entry| near[entry.key as usize] = entry.vector);
        let (keys, others) = rest.iter().map(|entry| (entry.key, entry.vector)).unzip();
        Self { rarity, near, keys, others }
    }

    /// What the word says of the topic of a use that it stands near.
    pub fn topic(&self) -> &Packed {
        self.near(Model::Topic)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let near = Model::ALL.map(|model| model.key(NEAR, 0)).into_iter().zip(&self.near);
        near.chain(self.keys.iter().copied().zip(&self.others)).map(|(key, &vector)| Entry { key, vector })
    }

    #[inline(always)]
    pub(super) fn near(&self, model: Model) -> &Packed {
        &self.near[model as usize]
    }

    #[inline(always)]
    pub(super) fn joined(&self, model: Model, cue: Cue) -> Option<&Packed> {
        self.keys.binary_search(&model.key(cue.role, cue.tag)).ok().map(|at| &self.others[at])
    }
}

/// Asks for what `Point::of` will read.
#[inline(always)]
pub(super) fn prefetch_cues(it: &Use, model: Model, words: &[&CueVectors]) {
    for near in &it.near[..it.near_count.into()] {
        let vectors = words[usize::from(near.word)];
        prefetch(&vectors.rarity);
        prefetch(vectors.near(Model::Topic));
        prefetch(vectors.near(model));
    }
    for arc in &it.arcs[..it.arc_count.into()] {
        prefetch(&words[usize::from(arc.word)].keys);
    }
}

/// What a use is about, and what could stand in its place.
#[derive(Clone, Copy)]
pub struct Point {
    pub(super) topic: Vector,
    pub(super) slot: Vector,
}

impl Point {
    pub(super) const ORIGIN: Self = Self { topic: ZERO, slot: ZERO };

    /// The point, whose halves have fixed lengths, and the lengths that their sums had. `words` are by `CueWord`.
    #[inline(always)]
    pub(super) fn of(it: &Use, model: Model, words: &[&CueVectors]) -> (Self, [f32; 2]) {
        // The arcs' vectors are on their way while the near words are summed.
        let (mut arcs, mut count) = ([None; 2 * MOST_ARCS + 1], 0);
        it.arc_cues(|cue| {
            arcs[count] =
                words[usize::from(cue.word)].joined(model, cue).inspect(|&it| prefetch(it)).map(|it| (it, cue.weight));
            count += 1;
        });
        let weights = it.near_weights(|word| words[usize::from(word)].rarity);
        let (mut topic, mut slot) = (ZERO, ZERO);
        for (near, weight) in it.near[..it.near_count.into()].iter().zip(weights) {
            words[usize::from(near.word)].near(Model::Topic).add_to(&mut topic, weight);
            words[usize::from(near.word)].near(model).add_to(&mut slot, weight);
        }
        for (vector, weight) in arcs[..count].iter().flatten() {
            vector.add_to(&mut slot, *weight);
        }
        let squares = [dot(&topic, &topic), dot(&slot, &slot)];
        scale(&mut topic, to_unit(squares[0]) * TOPIC_WEIGHT);
        scale(&mut slot, to_unit(squares[1]));
        (Self { topic, slot }, squares.map(f32::sqrt))
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        dot(&self.topic, &other.topic) + dot(&self.slot, &other.slot)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, weight: f32, other: &Self) {
        add(&mut self.topic, weight, &other.topic);
        add(&mut self.slot, weight, &other.slot);
    }

    #[inline(always)]
    pub(super) fn scale(&mut self, factor: f32) {
        scale(&mut self.topic, factor);
        scale(&mut self.slot, factor);
    }

    /// The unit vector towards it from `origin`, and the distance.
    #[inline(always)]
    pub(super) fn seen_from(mut self, origin: &Self) -> (Self, f32) {
        self.add(-1.0, origin);
        let square = self.dot(&self);
        self.scale(to_unit(square));
        (self, square.sqrt())
    }

    pub(super) fn packed(&self) -> PackedPoint {
        PackedPoint { topic: Packed::new(&self.topic), slot: Packed::new(&self.slot) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedPoint {
    pub topic: Packed,
    pub slot: Packed,
}

impl PackedPoint {
    #[inline(always)]
    pub fn unpacked(&self) -> Point {
        Point { topic: self.topic.unpacked(), slot: self.slot.unpacked() }
    }

    #[inline(always)]
    pub fn dot(&self, point: &Point) -> f32 {
        self.topic.dot(&point.topic) + self.slot.dot(&point.slot)
    }
}
