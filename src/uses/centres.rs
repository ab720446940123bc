//! Finds small clusters among one word's uses, by spherical k-means around the word's mean use.
//!
//! Alone, k-means spends its clusters on the commonest meaning. So it starts with several times as many, and the nearest of
//! those are joined, which leaves a rare meaning its own.

use bytemuck::{Pod, Zeroable};

use super::cues::{Model, Use};
use super::groups::pairs;
use super::space::{CueVectors, Direction, PackedPoint, Point, prefetch_cues};
use super::vector::DIMENSIONS;

const USES_PER_CENTRE: usize = 20;
const SEEDS_PER_CENTRE: usize = 3;
/// Before the joining, and again after it.
const ROUNDS: usize = 2;
const LEAST_SEED_USES: usize = 3;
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

    /// The squared length that its mean would have over all its uses, from that over the sample and their variance.
    pub(super) fn without_scatter(&self, square: f32, variance: f32) -> f32 {
        (square - variance / (self.sampled - 1.0).max(1.0)).max(0.3 * square)
    }

    /// That of a word, from all its centres.
    #[inline(always)]
    pub(super) fn mean_use<'a>(centres: impl Iterator<Item = &'a Self> + Clone) -> Point {
        let (all, mut mean) = (centres.clone().map(|it| it.uses).sum::<f32>(), Point::ORIGIN);
        for centre in centres {
            mean.add(centre.uses / all, &centre.mean.unpacked());
        }
        mean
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
    let seeds = rng.choose_multiple(0..points.len(), count * SEEDS_PER_CENTRE);
    let mut clusters = Vec::from_iter(seeds.iter().map(|&at| Sum::of(&directions[at])));
    for _ in 0..ROUNDS {
        clusters = regrouped(&directions, &clusters, LEAST_SEED_USES);
    }
    join_nearest(&mut clusters, count);
    for round in 1..=ROUNDS {
        let least = if round == ROUNDS { LEAST_USES.max((LEAST_SHARE * points.len() as f32) as usize) } else { 1 };
        clusters = regrouped(&directions, &clusters, least);
    }
    let (centres, mut labels) = (centres_of(&clusters), vec![0; points.len()]);
    for (direction, label) in directions.iter().zip(&mut labels) {
        *label = nearest(direction, &centres);
    }
    labels
}

/// The directions of some uses.
#[derive(Clone)]
struct Sum {
    values: [i32; 2 * DIMENSIONS],
    uses: usize,
}

impl Sum {
    const EMPTY: Self = Self { values: [0; 2 * DIMENSIONS], uses: 0 };

    #[inline(always)]
    fn of(direction: &Direction) -> Self {
        Self { values: direction.0.map(i32::from), uses: 1 }
    }

    #[inline(always)]
    fn add<T: Copy + Into<i32>>(&mut self, values: &[T; 2 * DIMENSIONS], uses: usize) {
        self.values.iter_mut().zip(values).for_each(|(sum, &value)| *sum += value.into());
        self.uses += uses;
    }
}

#[inline(always)]
fn centres_of(clusters: &[Sum]) -> Vec<Direction> {
    clusters.iter().map(|sum| Direction::of_sum(&sum.values)).collect()
}

/// One round of k-means, which keeps the clusters of `least` uses or more.
#[inline(always)]
fn regrouped(directions: &[Direction], clusters: &[Sum], least: usize) -> Vec<Sum> {
    let (centres, mut sums) = (centres_of(clusters), vec![Sum::EMPTY; clusters.len()]);
    for direction in directions {
        sums[nearest(direction, &centres)].add(&direction.0, 1);
    }
    sums.retain(|sum| sum.uses >= least);
    sums
}

/// Joins the two nearest, whatever their sizes, until `count` are left.
#[inline(always)]
fn join_nearest(clusters: &mut Vec<Sum>, count: usize) {
    let mut centres = centres_of(clusters);
    let mut products = vec![vec![0; centres.len()]; centres.len()];
    for [a, b] in pairs(centres.len()) {
        products[b][a] = centres[a].dot(&centres[b]);
    }
    while clusters.len() > count
        && let Some([a, b]) = pairs(clusters.len()).max_by_key(|&[a, b]| products[b][a])
    {
        let Sum { values, uses } = clusters.remove(b);
        clusters[a].add(&values, uses);
        centres.remove(b);
        centres[a] = Direction::of_sum(&clusters[a].values);
        products.remove(b);
        products.iter_mut().for_each(|row| _ = row.remove(b));
        for (other, centre) in centres.iter().enumerate() {
            products[a.max(other)][a.min(other)] = centres[a].dot(centre);
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_meaning_keeps_a_cluster_beside_the_many_topics_of_a_common_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        let is_rare = |at: usize| at < 20;
        let mut draw = || {
            let point = |at: usize| {
                let mut topic: [f32; DIMENSIONS] = std::array::from_fn(|_| 0.2 * (rng.f32() - 0.5));
                // The common meaning's topics shade into each other around a circle.
                let (sine, cosine) = (at as f32).sin_cos();
                topic[..3].copy_from_slice(&if is_rare(at) { [0.0, 0.0, 1.0] } else { [sine, cosine, 0.0] });
                (Point { topic, ..Point::ORIGIN }, [1.0; 2])
            };
            let labels = labels(&Vec::from_iter((0..400).map(point)), 10, &mut rng);
            labels.iter().enumerate().all(|(at, &label)| (label == labels[0]) == is_rare(at))
        };
        // Ten seeds alone would miss a twentieth of the uses six times in ten.
        assert!((0..20).filter(|_| draw()).count() >= 14);
    }
}
