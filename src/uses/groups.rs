//! Joins the centres of a word into groups, two at a time, by what their uses have in common.

use sensemill_base::Scored;

use super::centres::Centre;
use super::predictor::exponential;
use super::space::{Point, TOPIC_WEIGHT};
use super::vector::{Vector, dot, long_dot, scale, to_unit};
use crate::vectors::figures;

/// How sharply the fit of a neighbour to a slot decides its share of the substitutes.
const SHARPNESS: f32 = 0.8;
/// A group is a name's if more of its uses are names.
const NAME_SHARE: f32 = 0.6;
/// A group that has nearly all the uses lies at their mean, and has no direction from it.
const LEAST_SQUARE: f32 = 1e-4;

figures! {
    /// The mean products of the uses of two groups, in one respect.
    pub struct Products {
        across: f32,
        /// Within each group.
        lesser: f32,
        greater: f32,
        cosine: f32,
    }
}

figures! {
    /// What the chance that two groups are one sense depends on.
    pub struct Likeness {
        topic: Products,
        slot: Products,
        substitutes: Products,
        /// As seen from the word's mean use, which leaves out what all its uses have in common.
        own_topic: Products,
        own_slot: Products,
        /// The cosine of their centres' topics plus the overlap of their substitutes, as a mean over their uses.
        of_centres: f32,
        is_verb: f32,
        is_modifier: f32,
        /// Rises with its logarithm. A small corpus gives vaguer vectors.
        corpus_size: f32,
    }
}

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

/// Those of `Likeness`, in its order: each `Products::across`, and `of_centres`.
type Means = [f32; 6];

pub struct Groups {
    pub groups: Vec<Group>,
    /// For each two groups.
    products: Vec<Vec<Means>>,
    /// Has the figures that are the same for all pairs.
    word: Likeness,
}

impl Groups {
    /// A group for each centre, which is a name's or not. `vectors` are those of the candidates.
    pub fn new(centres: &[(&Centre, bool)], candidates: &[Scored], vectors: &[Vector], word: Likeness) -> Self {
        let group = |(at, &(centre, is_name)): (usize, &(&Centre, bool))| Group {
            centres: vec![at],
            uses: centre.uses,
            name_uses: if is_name { centre.uses } else { 0.0 },
            substitutes: substitutes(centre, candidates, vectors),
        };
        let groups: Vec<Group> = centres.iter().enumerate().map(group).collect();
        Self { products: products(centres, &groups), groups, word }
    }

    pub fn likeness(&self, [a, b]: [usize; 2]) -> Likeness {
        let (across, one, other) = (self.products[a][b], self.products[a][a], self.products[b][b]);
        let [topic, slot, substitutes, own_topic, own_slot] = std::array::from_fn(|at| Products {
            across: across[at],
            lesser: one[at].min(other[at]),
            greater: one[at].max(other[at]),
            cosine: (across[at] * to_unit(one[at].max(LEAST_SQUARE) * other[at].max(LEAST_SQUARE))).clamp(-1.2, 1.2),
        });
        Likeness { topic, slot, substitutes, own_topic, own_slot, of_centres: across[5], ..self.word }
    }

    /// Joins the two with the best `score` for as long as that is above the bar, or there are more than `most` groups.
    pub fn join_alike(&mut self, bar: f32, most: usize, mut score: impl FnMut(&Self, [usize; 2]) -> f32) {
        let row = |b: usize| (0..b).map(|a| score(self, [a, b])).collect();
        let mut scores: Vec<Vec<f32>> = (0..self.groups.len()).map(row).collect();
        while let Some([a, b]) = pairs(scores.len()).max_by(|x, y| scores[x[1]][x[0]].total_cmp(&scores[y[1]][y[0]]))
            && (scores[b][a] > bar || scores.len() > most)
        {
            self.join([a, b]);
            scores.remove(b);
            scores[b..].iter_mut().for_each(|row| _ = row.remove(b));
            for other in (0..scores.len()).filter(|&other| other != a) {
                scores[a.max(other)][a.min(other)] = score(self, [a.min(other), a.max(other)]);
            }
        }
    }

    fn join(&mut self, [a, b]: [usize; 2]) {
        let Self { groups, products, .. } = self;
        let other = groups.remove(b);
        let share = other.uses / (groups[a].uses + other.uses);
        let mix =
            |own: &mut Means, other: Means| *own = std::array::from_fn(|at| own[at] + share * (other[at] - own[at]));
        groups[a].absorb(&other);
        let others = products.remove(b);
        products[a].iter_mut().zip(others).for_each(|(own, other)| mix(own, other));
        for row in products {
            let other = row.remove(b);
            mix(&mut row[a], other);
        }
    }
}

/// Each two places below `count`, the lesser first.
pub fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|b| (0..b).map(move |a| [a, b]))
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn products(centres: &[(&Centre, bool)], groups: &[Group]) -> Vec<Vec<Means>> {
    let (mean, mut points) = (Centre::mean_use(centres.iter().map(|it| it.0)), Vec::with_capacity(centres.len()));
    for (centre, _) in centres {
        let mut seen = [centre.mean.unpacked(); 2];
        seen[1].add(-1.0, &mean);
        points.push(seen);
    }
    // Their products are Bhattacharyya's coefficients.
    let roots = Vec::from_iter(groups.iter().map(|it| Vec::from_iter(it.substitutes.iter().map(|it| it.sqrt()))));
    let mut products = vec![vec![[0.0; 6]; centres.len()]; centres.len()];
    for (b, (other, (centre, _))) in points.iter().zip(centres).enumerate() {
        // The mean of a few uses is longer than the true one by their scatter, and would seem unlike any other.
        let squares = by_side(other, other);
        let [topic, slot, own_topic, own_slot] =
            std::array::from_fn(|at| centre.without_scatter(squares[at], 1.0 - squares[at % 2]));
        products[b][b] = [topic, slot, 1.0, own_topic, own_slot, 2.0];
        for (a, one) in points[..b].iter().enumerate() {
            let ([across, slot, own_topic, own_slot], overlap) = (by_side(one, other), long_dot(&roots[a], &roots[b]));
            let cosine = across * to_unit(topic * products[a][a][0]);
            products[a][b] = [across, slot, overlap, own_topic, own_slot, cosine + overlap];
            products[b][a] = products[a][b];
        }
    }
    products
}

/// The products of the topics and of the slots, for the first of each one's points and then for the second.
#[inline(always)]
fn by_side(one: &[Point; 2], other: &[Point; 2]) -> [f32; 4] {
    let mut products = [0.0; 4];
    for at in 0..2 {
        products[2 * at] = dot(&one[at].topic, &other[at].topic) / TOPIC_WEIGHT.powi(2);
        products[2 * at + 1] = dot(&one[at].slot, &other[at].slot);
    }
    products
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
        let mut start = vec![vec![[1.0; 6]; 12]; 12];
        for [a, b] in pairs(12) {
            start[a][b] = [rng.f32(); 6];
            start[b][a] = start[a][b];
        }
        let group = |at: usize| Group { centres: vec![at], uses: uses[at], name_uses: 0.0, substitutes: Vec::new() };
        let mut joined =
            Groups { groups: (0..12).map(group).collect(), products: start.clone(), word: Likeness::default() };
        joined.join_alike(0.6, 12, |groups, pair| groups.likeness(pair).of_centres);
        assert!((2..8).contains(&joined.groups.len()));
        let mean = |one: &Group, other: &Group| {
            let across = one.centres.iter().flat_map(|&a| other.centres.iter().map(move |&b| (a, b)));
            across.map(|(a, b)| start[a][b][0] * uses[a] * uses[b]).sum::<f32>() / (one.uses * other.uses)
        };
        for [a, b] in pairs(joined.groups.len()) {
            let (one, other, found) = (&joined.groups[a], &joined.groups[b], joined.likeness([a, b]));
            let cosine = mean(one, other) / (mean(one, one) * mean(other, other)).sqrt();
            assert!(found.of_centres <= 0.6 && (found.of_centres - mean(one, other)).abs() < 1e-5);
            assert!((found.slot.cosine - cosine).abs() < 1e-5);
        }
    }
}
