//! Where a use lies: the sum of its cues' vectors, as a topic and as a slot.

use bytemuck::{Pod, Zeroable};
use sensemill_base::prefetch;

use super::cues::{Cue, CueWord, MOST_ARCS, Model, NEAR, Use};
use super::vector::{DIMENSIONS, Packed, Vector, ZERO, add, dot, scale, to_unit};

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

/// All that is known of one cue word. What every use needs comes first, and lies together.
#[repr(C)]
pub struct CueVectors {
    pub rarity: f32,
    /// A hash table of its other roles' keys, each with its place in `others`. No such key is 0, which marks a free slot.
    slots: Box<[[u32; 2]]>,
    others: Box<[Packed]>,
    /// For each model.
    near: [Packed; Model::ALL.len()],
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
        let (slots, others) =
            (vec![[0; 2]; 2 * rest.len() + 1].into(), rest.iter().map(|entry| entry.vector).collect());
        let mut vectors = Self { rarity, slots, others, near };
        (0..).zip(rest).for_each(|(place, entry)| vectors.slots[vectors.slot(entry.key)] = [entry.key, place]);
        vectors
    }

    #[inline(always)]
    fn first_slot(&self, key: u32) -> usize {
        ((u64::from(key.wrapping_mul(0x9E37_79B9)) * self.slots.len() as u64) >> 32) as usize
    }

    /// The one that holds the key, or else a free one.
    #[inline(always)]
    fn slot(&self, key: u32) -> usize {
        let mut at = self.first_slot(key);
        while self.slots[at][0] != key && self.slots[at][0] != 0 {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    /// What the word says of the topic of a use that it stands near.
    pub fn topic(&self) -> &Packed {
        self.near(Model::Topic)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let near = Model::ALL.map(|model| model.key(NEAR, 0)).into_iter().zip(&self.near);
        let mut slots = Vec::from_iter(self.slots.iter().filter(|slot| slot[0] != 0));
        slots.sort_unstable();
        near.chain(slots.into_iter().map(|slot| slot[0]).zip(&self.others)).map(|(key, &vector)| Entry { key, vector })
    }

    #[inline(always)]
    pub(super) fn near(&self, model: Model) -> &Packed {
        &self.near[model as usize]
    }

    #[inline(always)]
    pub(super) fn joined(&self, model: Model, cue: Cue) -> Option<&Packed> {
        let [key, place] = self.slots[self.slot(model.key(cue.role, cue.tag))];
        (key != 0).then(|| &self.others[place as usize])
    }
}

/// Asks for what `Point::of` will read of the next three uses. Each step of a search lies where the step before says.
#[inline(always)]
pub fn prefetch_cues<'a>(later: impl Fn(usize) -> Option<(&'a Use, Model)>, words: &[&CueVectors]) {
    let of = |word: CueWord| words[usize::from(word)];
    let arcs = |it: &'a Use| it.arcs[..it.arc_count.into()].iter();
    if let Some((it, _)) = later(3) {
        arcs(it).for_each(|arc| prefetch(&of(arc.word).slots));
    }
    if let Some((it, model)) = later(2) {
        arcs(it).for_each(|arc| prefetch(&of(arc.word).slots[of(arc.word).first_slot(model.key(arc.role, 0))]));
    }
    if let Some((it, model)) = later(1) {
        for vectors in it.near[..it.near_count.into()].iter().map(|near| of(near.word)) {
            prefetch(&vectors.rarity);
            prefetch(vectors.near(Model::Topic));
            prefetch(vectors.near(model));
        }
        for arc in arcs(it) {
            let vectors = of(arc.word);
            let [_, place] = vectors.slots[vectors.first_slot(model.key(arc.role, 0))];
            prefetch(vectors.others.as_ptr().wrapping_add(place as usize));
        }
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
        it.arc_cues(
            #[inline(always)]
            |cue| {
                arcs[count] = words[usize::from(cue.word)]
                    .joined(model, cue)
                    .inspect(|&it| prefetch(it))
                    .map(|it| (it, cue.weight));
                count += 1;
            },
        );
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
}

/// A unit vector in whole numbers, which make products exact and several times quicker.
#[derive(Clone, Copy)]
pub(super) struct Direction<T = i16>(pub [T; 2 * DIMENSIONS]);

impl Direction {
    pub const UNIT: f32 = 8192.0;

    #[inline(always)]
    pub fn of(unit: &Point) -> Self {
        let mut values = [0; 2 * DIMENSIONS];
        for at in 0..DIMENSIONS {
            [values[at], values[DIMENSIONS + at]] =
                [whole(unit.topic[at] * Self::UNIT), whole(unit.slot[at] * Self::UNIT)];
        }
        Self(values)
    }

    #[inline(always)]
    pub fn of_sum(sum: &[i32; 2 * DIMENSIONS]) -> Self {
        let length = (sum.iter().map(|&value| i64::from(value).pow(2)).sum::<i64>().max(1) as f32).sqrt();
        Self(sum.map(|value| whole(value as f32 * (Self::UNIT / length))))
    }

    #[inline(always)]
    pub fn dot<T: Copy + Into<i32>>(&self, other: &Direction<T>) -> i32 {
        let mut product = 0i32;
        for at in 0..2 * DIMENSIONS {
            product = product.wrapping_add(i32::from(self.0[at]).wrapping_mul(other.0[at].into()));
        }
        product
    }
}

impl Direction<i8> {
    /// In half the space, with the length that its 1 stands for.
    pub fn coarse(unit: &Point) -> (Self, f32) {
        let values = [unit.topic, unit.slot];
        let step = values.as_flattened().iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        (Self(std::array::from_fn(|at| whole(values.as_flattened()[at] / step) as i8)), step)
    }

    pub fn point(&self, step: f32) -> Point {
        let half = |start: usize| std::array::from_fn(|at| step * f32::from(self.0[start + at]));
        Point { topic: half(0), slot: half(DIMENSIONS) }
    }
}

/// Rounds a small number without the checks of a cast, which keep a loop from being vectorised.
#[inline(always)]
fn whole(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
