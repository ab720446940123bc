//! Joins the centres of a word into groups that differ in their topic and in their substitutes.

use sensemill_base::Scored;

use super::centres::Centre;
use super::predictor::exponential;
use super::space::TOPIC_WEIGHT;
use super::vector::{Vector, dot, scale, to_unit};

/// How sharply the fit of a neighbour to a slot decides its share of the substitutes.
const SHARPNESS: f32 = 0.8;
/// A group is a name's if more of its uses are names.
const NAME_SHARE: f32 = 0.6;
/// Finer senses than so many are seldom told apart in a sentence.
const MOST_GROUPS: usize = 8;

/// Some centres, taken as one.
#[derive(Clone)]
pub struct Group {
    /// Their places among those that were given.
    pub centres: Vec<usize>,
    pub uses: f32,
    name_uses: f32,
    /// For each candidate, its share of the substitutes.
    pub substitutes: Vec<f32>,
}

impl Group {
    pub fn is_name(&self) -> bool {
        self.name_uses > NAME_SHARE * self.uses
    }

    pub fn absorb(&mut self, other: &Self) {
        let share = other.uses / (self.uses + other.uses);
        self.substitutes.iter_mut().zip(&other.substitutes).for_each(|(own, other)| *own += share * (other - *own));
        self.centres.extend(&other.centres);
        (self.uses, self.name_uses) = (self.uses + other.uses, self.name_uses + other.name_uses);
    }

    /// The part of its substitutes that lie at these places among the candidates.
    pub fn mass_in(&self, places: &[usize]) -> f32 {
        places.iter().map(|&place| self.substitutes[place]).sum()
    }
}

pub struct Groups {
    pub groups: Vec<Group>,
    /// For each two: the cosine of their topics plus the overlap of their substitutes, as a mean over their uses.
    pub likeness: Vec<Vec<f32>>,
}

impl Groups {
    /// A group for each centre, which is a name's or not. `vectors` are those of the candidates.
    pub fn new(centres: &[(&Centre, bool)], candidates: &[Scored], vectors: &[Vector]) -> Self {
        let group = |(at, &(centre, is_name)): (usize, &(&Centre, bool))| Group {
            centres: vec![at],
            uses: centre.uses,
            name_uses: if is_name { centre.uses } else { 0.0 },
            substitutes: substitutes(centre, candidates, vectors),
        };
        let groups: Vec<Group> = centres.iter().enumerate().map(group).collect();
        let topics: Vec<Vector> = centres.iter().map(|it| topic(it.0)).collect();
        // Their products are Bhattacharyya's coefficients.
        let roots: Vec<Vec<f32>> =
            groups.iter().map(|it| it.substitutes.iter().map(|it| it.sqrt()).collect()).collect();
        let mut likeness = vec![vec![0.0; centres.len()]; centres.len()];
        for [a, b] in pairs(centres.len()) {
            likeness[a][b] = dot(&topics[a], &topics[b]) + product(&roots[a], &roots[b]);
            likeness[b][a] = likeness[a][b];
        }
        Self { groups, likeness }
    }

    /// Average linkage, while the likest two are above the bar.
    pub fn join_alike(&mut self, bar: f32) {
        while let Some((pair, likeness)) = self.likest(|a, b| self.likeness[a][b])
            && (likeness > bar || self.groups.len() > MOST_GROUPS)
        {
            self.join(pair);
        }
    }

    /// Groups that have the same best substitutes are one meaning on two topics. The bar is a cosine.
    pub fn join_synonymous(&mut self, bar: f32) {
        let cosine = |a: &[f32], b: &[f32]| product(a, b) * to_unit(product(a, a) * product(b, b));
        while let Some((pair, cosine)) =
            self.likest(|a, b| cosine(&self.groups[a].substitutes, &self.groups[b].substitutes))
            && cosine > bar
        {
            self.join(pair);
        }
    }

    fn likest(&self, measure: impl Fn(usize, usize) -> f32) -> Option<([usize; 2], f32)> {
        pairs(self.groups.len()).map(|[a, b]| ([a, b], measure(a, b))).max_by(|x, y| x.1.total_cmp(&y.1))
    }

    fn join(&mut self, [a, b]: [usize; 2]) {
        let Self { groups, likeness } = self;
        let other = groups.remove(b);
        let (share, others) = (other.uses / (groups[a].uses + other.uses), likeness.remove(b));
        groups[a].absorb(&other);
        likeness[a].iter_mut().zip(others).for_each(|(own, other)| *own += share * (other - *own));
        likeness.iter_mut().for_each(|row| _ = row.remove(b));
        (0..groups.len()).for_each(|other| likeness[other][a] = likeness[a][other]);
    }
}

/// Each two places below `count`, the lesser first.
pub fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|b| (0..b).map(move |a| [a, b]))
}

fn product(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The mean of a few uses is longer than the true one by their scatter. Scaled by its own length it would seem
/// unlike any other.
fn topic(centre: &Centre) -> Vector {
    let mut topic = centre.mean.topic.unpacked();
    let square = centre.without_scatter(dot(&topic, &topic), TOPIC_WEIGHT.powi(2));
    scale(&mut topic, to_unit(square));
    topic
}

/// A neighbour's share is in proportion to its score, times how much likelier the centre's slot makes it.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn substitutes(centre: &Centre, candidates: &[Scored], vectors: &[Vector]) -> Vec<f32> {
    let (mut slot, mut shares) = (centre.mean.slot.unpacked(), vec![0.0; vectors.len()]);
    scale(&mut slot, SHARPNESS * centre.slot_length);
    for (share, vector) in shares.iter_mut().zip(vectors) {
        *share = dot(&slot, vector);
    }
    for (share, candidate) in shares.iter_mut().zip(candidates) {
        *share = candidate.score * exponential(*share);
    }
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joined_group_s_likeness_is_the_mean_over_the_pairs_of_its_uses() {
        let mut rng = fastrand::Rng::with_seed(1);
        let uses: Vec<f32> = (0..12).map(|_| 1.0 + 50.0 * rng.f32()).collect();
        let mut start = vec![vec![0.0; 12]; 12];
        for [a, b] in pairs(12) {
            start[a][b] = rng.f32();
            start[b][a] = start[a][b];
        }
        let group = |at: usize| Group { centres: vec![at], uses: uses[at], name_uses: 0.0, substitutes: Vec::new() };
        let mut joined = Groups { groups: (0..12).map(group).collect(), likeness: start.clone() };
        joined.join_alike(0.6);
        assert!((2..MOST_GROUPS).contains(&joined.groups.len()));
        for [a, b] in pairs(joined.groups.len()) {
            let (one, other) = (&joined.groups[a], &joined.groups[b]);
            let across = one.centres.iter().flat_map(|&a| other.centres.iter().map(move |&b| (a, b)));
            let mean = across.map(|(a, b)| start[a][b] * uses[a] * uses[b]).sum::<f32>() / (one.uses * other.uses);
            assert!(mean <= 0.6 && (joined.likeness[a][b] - mean).abs() < 1e-5);
        }
    }
}
