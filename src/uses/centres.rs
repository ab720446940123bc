//! Finds small clusters among one word's uses, by spherical k-means around the word's mean use.

use bytemuck::{Pod, Zeroable};

use super::cues::{Model, Use};
use super::space::{CueVectors, Direction, PackedPoint, Point, prefetch_cues};
use super::vector::DIMENSIONS;

const USES_PER_CENTRE: usize = 20;
const ROUNDS: usize = 5;
/// A cluster with fewer uses, or a smaller share of them, gives them up to the others.
const LEAST_USES: usize = 8;
const LEAST_SHARE: f32 = 0.01;

/// The mean of a cluster of uses. A sense has one or more.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Centre {
    pub(super) mean: PackedPoint,
    /// The mean length of its uses' slots, before they were given unit length.
    pub(super) slot_length: f32,
    /// Its uses in the sample, and the estimate for the corpus.
    pub(super) sampled: f32,
    pub uses: f32,
}

impl Centre {
    /// The mean of the uses of one centre or more.
    pub fn merged(centres: &[Self]) -> Self {
        let [sampled, uses] = centres.iter().fold([0.0; 2], |sums, it| [sums[0] + it.sampled, sums[1] + it.uses]);
        let (mut mean, mut slot_length) = (Point::ORIGIN, 0.0);
        for centre in centres {
            mean.add(centre.sampled / sampled, &centre.mean.unpacked());
            slot_length += centre.slot_length * centre.sampled / sampled;
        }
        Self { mean: mean.packed(), slot_length, sampled, uses }
    }

    pub fn coarsened(self, step: u8) -> Self {
        Self {
            mean: PackedPoint { topic: self.mean.topic.coarsened(step), slot: self.mean.slot.coarsened(step) },
            ..self
        }
    }

    /// The squared length that its mean would have over all its uses, from that over the sample and that of one use.
    pub(super) fn without_scatter(&self, square: f32, of_use: f32) -> f32 {
        (square - (of_use - square) / (self.sampled - 1.0).max(1.0)).max(0.3 * square)
    }
}

/// At most `most` centres for the sample of a word that has `uses` in all. `words` are by `CueWord`.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vnni", "x86_64+avx2"))]
pub fn find_centres(
    sample: &[Use],
    uses: u64,
    model: Model,
    words: &[&CueVectors],
    most: usize,
    rng: &mut fastrand::Rng,
) -> Vec<Centre> {
    let mut points = Vec::with_capacity(sample.len());
    for (at, it) in sample.iter().enumerate() {
        prefetch_cues(|step| Some((sample.get(at + step)?, model)), words);
        points.push(Point::of(it, model, words));
    }
    let count = most.min(sample.len() / USES_PER_CENTRE);
    let labels = if count > 1 { labels(&points, count, rng) } else { vec![0; points.len()] };
    let mut sums = vec![(Point::ORIGIN, 0.0, 0.0); count.max(1)];
    for ((point, [_, length]), &label) in points.iter().zip(&labels) {
        let sum = &mut sums[label];
        sum.0.add(1.0, point);
        (sum.1, sum.2) = (sum.1 + length, sum.2 + 1.0);
    }
    let centre = |(mut sum, lengths, sampled): (Point, f32, f32)| {
        sum.scale(sampled.recip());
        let uses = uses as f32 * sampled / sample.len() as f32;
        Centre { mean: sum.packed(), slot_length: lengths / sampled, sampled, uses }
    };
    sums.into_iter().filter(|sum| sum.2 > 0.0).map(centre).collect()
}

#[inline(always)]
fn labels(points: &[(Point, [f32; 2])], count: usize, rng: &mut fastrand::Rng) -> Vec<usize> {
    let (mut mean, mut directions) = (Point::ORIGIN, Vec::with_capacity(points.len()));
    for (point, _) in points {
        mean.add((points.len() as f32).recip(), point);
    }
    for (point, _) in points {
        directions.push(Direction::of(&point.seen_from(&mean).0));
    }
    let mut centres: Vec<Direction> =
        rng.choose_multiple(0..points.len(), count).iter().map(|&at| directions[at]).collect();
    let mut labels = vec![0; points.len()];
    for round in 1..=ROUNDS {
        let mut sums = vec![([0i32; 2 * DIMENSIONS], 0); centres.len()];
        for (direction, label) in directions.iter().zip(&mut labels) {
            *label = nearest(direction, &centres);
            let (sum, size) = &mut sums[*label];
            sum.iter_mut().zip(&direction.0).for_each(|(sum, &value)| *sum += i32::from(value));
            *size += 1;
        }
        let least = if round == ROUNDS { LEAST_USES.max((LEAST_SHARE * points.len() as f32) as usize) } else { 1 };
        centres = sums.iter().filter(|sum| sum.1 >= least).map(|sum| Direction::of_sum(&sum.0)).collect();
    }
    for (direction, label) in directions.iter().zip(&mut labels) {
        *label = nearest(direction, &centres);
    }
    labels
}

#[inline(always)]
fn nearest(direction: &Direction, centres: &[Direction]) -> usize {
    let mut best = (0, i32::MIN);
    for (at, centre) in centres.iter().enumerate() {
        let product = direction.dot(centre);
        best = std::hint::select_unpredictable(product > best.1, (at, product), best);
    }
    best.0
}
