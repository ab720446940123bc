//! Embeddings of a hierarchy in the Poincaré ball (Nickel and Kiela 2017).
//!
//! With α = 1 − ‖u‖², β = 1 − ‖v‖², δ = ‖u − v‖² and x = 2δ / αβ, the distance is d = arcosh(1 + x). So with
//! s = √(x² + 2x), e^−d is 1 / (1 + x + s), and d's Riemannian gradient at u is α / βs · (u − v + δ / α · u).
//! A pair's loss is the negative log softmax of its −2d against those of the negatives. Doubling the distance lets the
//! loss fall while points are still far from the rim, where they would hardly turn any more. One step takes all of a
//! node's pairs, which share their negatives.
//!
//! A quarter of those are drawn from its kin. No point lies farther than 1 − 10⁻⁵ from the centre.

mod start;

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use sensemill_base::{Result, Scored};
use sensemill_table::Matrix;

use self::start::RADIUS;
use super::hogwild::{LANES, Row, load, share, store};
use super::{Advance, Hogwild, dot};
use crate::graph::Graph;

/// The first tenth of the training has a tenth of the rate, so that directions settle before points move out.
const BURN_IN: f32 = 0.1;
const NODES_PER_RUN: usize = 64;
/// The share of the negatives that are drawn from the node's kin.
const KIN_SHARE: f32 = 0.25;
/// A negative with less of the softmax is far enough already.
const LEAST_SHARE: f32 = 2e-3;

#[derive(Clone, Copy, Debug)]
pub struct Poincare {
    pub dimensions: usize,
    pub epochs: usize,
    pub negatives: usize,
    pub rate: f32,
    pub seed: u64,
}

pub fn poincare_distance(u: &[f32], v: &[f32]) -> f32 {
    let gap: f32 = u.iter().zip(v).map(|(u, v)| (u - v) * (u - v)).sum();
    (1.0 + 2.0 * gap / ((1.0 - dot(u, u)) * (1.0 - dot(v, v)))).acosh()
}

impl Poincare {
    /// `above` has each node's hypernyms. `advance` is told of the nodes that have any times the epochs, in all.
    pub fn train(self, above: &Graph, advance: Advance) -> Result<Matrix> {
        let (width, mut rng) = (self.dimensions.next_multiple_of(LANES), fastrand::Rng::with_seed(self.seed));
        let below = above.reversed()?;
        let mut points = start::points(above, &below, self.dimensions, &mut rng)?;
        let mut nodes: Vec<u32> = above.nodes().filter(|&node| !above[node].is_empty()).collect();
        let shared = Hogwild::new(&mut points, width);
        for epoch in 0..self.epochs {
            let progress = epoch as f32 / self.epochs as f32;
            let rate = self.rate * if progress < BURN_IN { BURN_IN } else { (1.0 - progress) / (1.0 - BURN_IN) };
            rng.shuffle(&mut nodes);
            let runs: Vec<_> = nodes.chunks(NODES_PER_RUN).map(|run| (run, rng.u64(..))).collect();
            runs.into_par_iter().for_each(|(run, seed)| {
                let (mut rng, mut scratch) = (fastrand::Rng::with_seed(seed), Scratch::default());
                for &node in run {
                    scratch.others.clear();
                    scratch.others.extend(above[node].iter().map(|up| shared.row(up.id)));
                    self.draw_negatives(node, above, &below, &mut rng, |other| {
                        shared.prefetch(other);
                        scratch.others.push(shared.row(other));
                    });
                    Step { node: shared.row(node), hypernyms: above[node].len(), scratch: &mut scratch, rate }
                        .dispatch();
                }
            });
            advance(nodes.len() as u64)?;
        }
        Matrix::from_rows(self.dimensions, points.each_row().map(|row| &row[..self.dimensions]))
    }

    /// Kin are the hypernyms of a node that shares one with this. Those are what must be told from its own, and in a
    /// large hierarchy chance hardly ever draws one.
    fn draw_negatives(
        self,
        node: u32,
        above: &Graph,
        below: &Graph,
        rng: &mut fastrand::Rng,
        mut take: impl FnMut(u32),
    ) {
        let (hypernyms, kin) = (&above[node], (self.negatives as f32 * KIN_SHARE) as usize);
        let pick = |nodes: &[Scored], rng: &mut fastrand::Rng| nodes[rng.usize(..nodes.len())].id;
        for draw in 0..self.negatives {
            let other = if draw < kin {
                let cousin = pick(&below[pick(hypernyms, rng)], rng);
                above[cousin].get(rng.usize(..=above[cousin].len())).map_or(cousin, |up| up.id)
            } else {
                rng.u32(above.nodes())
            };
            if other != node && !hypernyms.iter().fold(false, |found, up| found | (up.id == other)) {
                take(other);
            }
        }
    }
}

#[derive(Default)]
struct Scratch<'a> {
    /// The hypernyms, and then the negatives.
    others: Vec<Row<'a>>,
    /// For each of them: δ, β, s and e^−2d.
    measures: Vec<[f32; 4]>,
    /// The node before the step.
    start: Vec<f32>,
}

struct Step<'a, 'b> {
    node: Row<'a>,
    hypernyms: usize,
    scratch: &'b mut Scratch<'a>,
    rate: f32,
}

impl SimdOp for Step<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (Self { node, hypernyms, scratch: Scratch { others, measures, start }, rate }, ops) = (self, isa.f32());
        start.resize(node.len(), 0.0);
        for at in 0..node.len() / ops.len() {
            ops.store(load(ops, node, at), &mut start[at * ops.len()..]);
        }
        let start = share(start);
        let alpha = gap_and_room(ops, start, start).1;
        measures.clear();
        for other in others.iter() {
            let (gap, beta) = gap_and_room(ops, start, other);
            let x = 2.0 * gap / (alpha * beta);
            let s = (x * (x + 2.0)).sqrt();
            measures.push([gap, beta, s, (1.0 + x + s).recip().powi(2)]);
        }
        let negatives: f32 = measures[hypernyms..].iter().map(|it| it[3]).sum();
        let repulsion: f32 = measures[..hypernyms].iter().map(|it| (it[3] + negatives).recip()).sum();
        for (at, (other, &[gap, beta, s, closeness])) in others.iter().zip(measures.iter()).enumerate() {
            let pull = if at < hypernyms { negatives / (closeness + negatives) } else { -closeness * repulsion };
            if pull.abs() > LEAST_SHARE && s > 1e-12 {
                descend(ops, node, [start, other], rate * pull * alpha / (beta * s), gap / alpha);
                descend(ops, other, [other, start], rate * pull * beta / (alpha * s), gap / beta);
            }
        }
    }
}

/// δ, and v's β.
#[inline(always)]
fn gap_and_room<O: NumOps<f32>>(ops: O, u: Row, v: Row) -> (f32, f32) {
    let (mut gap, mut square) = (ops.zero(), ops.zero());
    for at in 0..u.len() / ops.len() {
        let (own, difference) = (load(ops, v, at), ops.sub(load(ops, u, at), load(ops, v, at)));
        (gap, square) = (ops.mul_add(difference, difference, gap), ops.mul_add(own, own, square));
    }
    // Another thread may be halfway through a step that leaves the ball.
    (ops.sum(gap), (1.0 - ops.sum(square)).max(1.0 - RADIUS))
}

/// `point −= size · (u − v + stretch · u)`, and back into the ball.
#[inline(always)]
fn descend<O: NumOps<f32>>(ops: O, point: Row, [u, v]: [Row; 2], size: f32, stretch: f32) {
    let (registers, mut square) = (point.len() / ops.len(), ops.zero());
    for at in 0..registers {
        let direction = ops.mul_add(ops.splat(stretch), load(ops, u, at), ops.sub(load(ops, u, at), load(ops, v, at)));
        let moved = ops.mul_add(ops.splat(-size), direction, load(ops, point, at));
        square = ops.mul_add(moved, moved, square);
        store(ops, point, at, moved);
    }
    let length = ops.sum(square).sqrt();
    if length > RADIUS {
        for at in 0..registers {
            store(ops, point, at, ops.mul(load(ops, point, at), ops.splat(RADIUS / length)));
        }
    }
}

/// How well the points give back the hypernyms of these nodes: the mean average precision of each node's hypernyms
/// among all other nodes, by distance.
pub fn reconstruction(points: &Matrix, above: &Graph, nodes: &[u32]) -> f64 {
    let rooms: Vec<f32> = points.each_row().map(|point| 1.0 - dot(point, point)).collect();
    let precision = |&node: &u32| {
        // For one node, the distance rises with δ / β.
        let gap =
            |other: u32| points.row(node).iter().zip(points.row(other)).map(|(u, v)| (u - v) * (u - v)).sum::<f32>();
        let farness = |other: u32| gap(other) / rooms[other as usize];
        let mut wanted: Vec<f32> = above[node].iter().map(|up| farness(up.id)).collect();
        wanted.sort_by(f32::total_cmp);
        let farthest = wanted.last().copied().unwrap_or(0.0);
        let near: Vec<f32> =
            above.nodes().filter(|&other| other != node).map(farness).filter(|&it| it <= farthest).collect();
        let ranks = wanted.iter().map(|wanted| near.iter().filter(|&other| other <= wanted).count());
        (1..).zip(ranks).map(|(found, rank)| f64::from(found) / rank as f64).sum::<f64>() / wanted.len().max(1) as f64
    };
    nodes.par_iter().map(precision).collect::<Vec<f64>>().iter().sum::<f64>() / nodes.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node under all its ancestors.
    fn closure(nodes: u32, parent: fn(u32) -> u32) -> Graph {
        let ancestors =
            move |node| std::iter::successors(Some(node), move |&node| (node > 0).then(|| parent(node))).skip(1);
        let edges = (0..nodes).flat_map(move |node| ancestors(node).map(move |up| (node, Scored::new(up, 1.0))));
        Graph::from_edges(nodes as usize, edges).unwrap()
    }

    #[test]
    fn a_step_follows_the_gradient_of_the_loss() {
        let start = [[0.3, -0.2], [0.1, 0.5], [-0.4, -0.3]];
        let loss = |points: [[f32; 2]; 3]| {
            let closeness = |other: usize| f64::from(-2.0 * poincare_distance(&points[0], &points[other])).exp();
            -(closeness(1) / (closeness(1) + closeness(2))).ln() / 2.0
        };
        let mut values = [[0.0; LANES]; 3];
        values.iter_mut().zip(start).for_each(|(row, point)| row[..2].copy_from_slice(&point));
        let shared = Hogwild::new(values.as_flattened_mut(), LANES);
        let mut scratch = Scratch { others: vec![shared.row(1), shared.row(2)], ..Scratch::default() };
        Step { node: shared.row(0), hypernyms: 1, scratch: &mut scratch, rate: 0.1 }.dispatch();
        for (point, axis) in (0..3).flat_map(|point| [(point, 0), (point, 1)]) {
            let (mut more, mut less) = (start, start);
            (more[point][axis], less[point][axis]) = (start[point][axis] + 0.01, start[point][axis] - 0.01);
            let scale = (1.0 - dot(&start[point], &start[point])).powi(2) / 4.0;
            let expected = start[point][axis] - 0.1 * scale * ((loss(more) - loss(less)) / 0.02) as f32;
            assert!((values[point][axis] - expected).abs() < 1e-4, "{point} {axis}");
        }
    }

    #[test]
    fn a_tree_is_given_back_with_any_seed() {
        let tree = closure(40, |node| (node - 1) / 3);
        for seed in 0..5 {
            let trainer = Poincare { dimensions: 5, epochs: 100, negatives: 8, rate: 0.15, seed };
            let score = reconstruction(&trainer.train(&tree, &|_| Ok(())).unwrap(), &tree, &Vec::from_iter(1..40));
            assert!(score > 0.8, "{score}");
        }
    }

    #[test]
    fn the_start_gives_a_deep_tree_back_in_few_epochs() {
        let tree = closure(1365, |node| (node - 1) / 4);
        let trainer = Poincare { dimensions: 10, epochs: 3, negatives: 20, rate: 0.12, seed: 0 };
        let sample = Vec::from_iter((1..1365).step_by(20));
        let score = reconstruction(&trainer.train(&tree, &|_| Ok(())).unwrap(), &tree, &sample);
        assert!(score > 0.7, "{score}");
    }

    #[test]
    fn a_tree_of_direct_parents_is_given_back_too() {
        let tree = Graph::from_edges(121, (1..121).map(|node| (node, Scored::new((node - 1) / 3, 1.0)))).unwrap();
        let trainer = Poincare { dimensions: 10, epochs: 200, negatives: 8, rate: 0.15, seed: 0 };
        let score = reconstruction(&trainer.train(&tree, &|_| Ok(())).unwrap(), &tree, &Vec::from_iter(40..121));
        assert!(score > 0.9, "{score}");
    }

    #[test]
    fn a_wild_rate_leaves_every_point_in_the_ball() {
        let trainer = Poincare { dimensions: 2, epochs: 200, negatives: 2, rate: 100.0, seed: 0 };
        let points = trainer.train(&closure(20, |node| node - 1), &|_| Ok(())).unwrap();
        assert!(points.each_row().all(|point| dot(point, point) < 1.0));
    }
}
