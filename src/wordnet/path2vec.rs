//! path2vec (Kutuzov et al. 2019): vectors whose cosines are the similarities of a graph's nodes.
//!
//! The loss of a pair is (cos − s)², with s = 0 for a random pair, less a reward for the cosine of adjacent nodes. The
//! vectors stay on the unit sphere, where a step of gradient descent turns two of them towards or away from each other.

use rayon::prelude::*;
use sensemill_base::{Result, Scored};
use sensemill_table::Matrix;

use crate::graph::Graph;
use crate::vectors::{Advance, Hogwild, dot, norm, normalize};

#[derive(Clone, Copy)]
pub struct Path2Vec {
    pub dimensions: usize,
    /// The random nodes for each pair.
    pub negatives: usize,
    /// The pull between a node and one of its neighbours for each pair, where an error of 1 pulls by 1.
    pub regularizer: f32,
    pub epochs: usize,
    /// At the start. It falls in a line.
    pub rate: f32,
    /// Training stops after an epoch that lowers the loss by less than this share.
    pub min_gain: f32,
    pub seed: u64,
}

pub struct Trained {
    /// Of unit length; zeros for a node that is in no pair.
    pub vectors: Matrix,
    pub epochs: usize,
    /// The mean squared error of the last epoch's pairs, random ones too.
    pub loss: f32,
}

struct Model<'a> {
    settings: Path2Vec,
    vectors: Hogwild<'a>,
    similar: &'a Graph,
    neighbors: &'a Graph,
    /// The nodes that are in a pair, rising.
    trained: &'a [u32],
}

/// The squared errors of some pairs, and their number.
type Errors = (f64, usize);

impl Path2Vec {
    /// `similar` has the pairs with their similarities, and `neighbors` the graph's edges both ways. `advance` is told
    /// of the pairs times the epochs, at most.
    pub fn train(self, similar: &Graph, mut neighbors: Graph, advance: Advance) -> Result<Trained> {
        let (pairs, mut rng) = (pair_counts(similar), fastrand::Rng::with_seed(self.seed));
        let trained: Vec<u32> = similar.nodes().filter(|&node| pairs[node as usize] > 0).collect();
        neighbors.retain_edges(|_, neighbor| pairs[neighbor.id as usize] > 0);
        let mut vectors = Matrix::zeroed(similar.len(), self.dimensions)?;
        for &node in &trained {
            vectors.row_mut(node).fill_with(|| rng.f32() - 0.5);
            normalize(vectors.row_mut(node));
        }
        let shared = Hogwild::new(&mut vectors, self.dimensions);
        let model = Model { settings: self, vectors: shared, similar, neighbors: &neighbors, trained: &trained };
        let (mut epochs, mut loss) = (0, f32::INFINITY);
        while epochs < self.epochs {
            let before = loss;
            loss = model.epoch(epochs, &mut rng, advance)?;
            epochs += 1;
            if loss > before * (1.0 - self.min_gain) {
                break;
            }
        }
        vectors.par_chunks_exact_mut(self.dimensions).for_each(normalize);
        Ok(Trained { vectors, epochs, loss })
    }
}

/// For each node, the pairs that it is in.
pub fn pair_counts(similar: &Graph) -> Vec<u32> {
    let mut counts = vec![0; similar.len()];
    similar.edges().flat_map(|(node, other)| [node, other.id]).for_each(|node| counts[node as usize] += 1);
    counts
}

impl Model<'_> {
    /// Visits the nodes in a new order, and gives the loss.
    fn epoch(&self, epoch: usize, rng: &mut fastrand::Rng, advance: Advance) -> Result<f32> {
        const NODES_AT_ONCE: usize = 256;
        let mut order = self.trained.to_vec();
        rng.shuffle(&mut order);
        let (seed, batches) = (rng.u64(..), order.len().div_ceil(NODES_AT_ONCE));
        let learn = |(index, nodes): (usize, &[u32])| {
            let progress = (epoch * batches + index) as f32 / (self.settings.epochs * batches) as f32;
            let (rate, mut rng) =
                (self.settings.rate * (1.0 - progress), fastrand::Rng::with_seed(seed ^ index as u64));
            let errors = nodes.iter().map(|&node| self.visit(node, rate, &mut rng)).fold((0.0, 0), add);
            advance(nodes.iter().map(|&node| self.similar[node].len() as u64).sum()).map(|()| errors)
        };
        let batches = order.chunks(NODES_AT_ONCE).enumerate().par_bridge();
        let (squares, pairs) = batches.map(learn).try_reduce(|| (0.0, 0), |a, b| Ok(add(a, b)))?;
        Ok((squares / pairs.max(1) as f64) as f32)
    }

    /// Learns all of one node's pairs while its vector is at hand.
    fn visit(&self, node: u32, rate: f32, rng: &mut fastrand::Rng) -> Errors {
        let steps = self.steps(node, rng);
        let [mut own, mut other] = [(); 2].map(|()| vec![0.0; self.settings.dimensions]);
        self.vectors.read(node, &mut own);
        let mut errors = (0.0, 0);
        for (at, &(id, similarity)) in steps.iter().enumerate() {
            steps.get(at + 2).into_iter().for_each(|&(soon, _)| self.vectors.prefetch(soon));
            self.vectors.read(id, &mut other);
            // Rounding and races leave the lengths a little off 1, and each turn would make that worse.
            let scales = [norm(&own).recip(), norm(&other).recip()];
            let cosine = dot(&own, &other) * scales[0] * scales[1];
            let error = similarity.map(|similarity| similarity - cosine);
            errors = error.map_or(errors, |error| add(errors, (f64::from(error * error), 1)));
            turn(&mut own, &mut other, scales, cosine, rate * error.unwrap_or(self.settings.regularizer));
            self.vectors.write(id, &other);
        }
        self.vectors.write(node, &own);
        errors
    }

    /// The nodes that one node meets, each with the cosine wanted; with none, a neighbour that is to come closer.
    fn steps(&self, node: u32, rng: &mut fastrand::Rng) -> Vec<(u32, Option<f32>)> {
        let mut pairs = self.similar[node].to_vec();
        rng.shuffle(&mut pairs);
        let mut known: Vec<u32> = pairs.iter().map(|pair| pair.id).chain([node]).collect();
        known.sort_unstable();
        let neighbors = if self.settings.regularizer > 0.0 { &self.neighbors[node] } else { &[] };
        let mut steps = Vec::new();
        for Scored { id, score } in pairs {
            steps.push((id, Some(score)));
            let random = (0..self.settings.negatives).map(|_| self.trained[rng.usize(..self.trained.len())]);
            steps.extend(random.filter(|id| known.binary_search(id).is_err()).map(|id| (id, Some(0.0))));
            steps.extend(rng.choice(neighbors).map(|neighbor| (neighbor.id, None)));
        }
        steps
    }
}

fn add(one: Errors, other: Errors) -> Errors {
    (one.0 + other.0, one.1 + other.1)
}

/// Moves each of two vectors by `pull` times the gradient of their cosine, which for `one` is `other − cosine · one`,
/// and scales them back to unit length. `scales` are 1 over their lengths before.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn turn(one: &mut [f32], other: &mut [f32], scales: [f32; 2], cosine: f32, pull: f32) {
    let length = (1.0 + pull * pull * (1.0 - cosine * cosine).max(0.0)).sqrt();
    let (kept, taken) = ((1.0 - pull * cosine) / length, pull / length);
    for (one, other) in one.iter_mut().zip(other) {
        let (a, b) = (*one * scales[0], *other * scales[1]);
        (*one, *other) = (kept * a + taken * b, kept * b + taken * a);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wordnet::{Exact, Measure, Sample};

    const SETTINGS: Path2Vec =
        Path2Vec { dimensions: 24, negatives: 3, regularizer: 0.0, epochs: 20, rate: 0.3, min_gain: -1.0, seed: 0 };

    /// A chain of 20 nodes, and one apart.
    fn train(settings: Path2Vec) -> (Trained, Exact) {
        let chain = Graph::from_edges(21, (1..20).map(|node| (node, Scored::new(node - 1, 1.0)))).unwrap();
        let exact = Exact::of_graph(&chain, Measure::Path).unwrap();
        let similar =
            exact.pairs(&chain.nodes().collect::<Vec<_>>(), Sample { k: 50, walks: 0, seed: 0 }, &|_| Ok(())).unwrap();
        (settings.train(&similar, chain.both_ways().unwrap(), &|_| Ok(())).unwrap(), exact)
    }

    fn cosine(trained: &Trained, one: u32, other: u32) -> f32 {
        dot(trained.vectors.row(one), trained.vectors.row(other))
    }

    #[test]
    fn cosines_become_the_similarities_and_a_node_in_no_pair_gets_zeros() {
        for (trained, exact) in (0..5).map(|seed| train(Path2Vec { seed, ..SETTINGS })) {
            let pairs = (0..20).flat_map(|one| (0..one).map(move |other| (one, other)));
            let errors: f32 =
                pairs.map(|(one, other)| (cosine(&trained, one, other) - exact.scaled(one, other)).abs()).sum();
            assert!(errors / 190.0 < 0.03, "{errors}");
            assert!(trained.vectors.row(20).iter().all(|&value| value == 0.0));
        }
    }

    #[test]
    fn the_regularizer_draws_neighbours_closer() {
        assert!(
            cosine(&train(Path2Vec { regularizer: 0.05, ..SETTINGS }).0, 9, 10)
                > cosine(&train(SETTINGS).0, 9, 10) + 0.05
        );
    }

    #[test]
    fn training_stops_when_it_no_longer_gains() {
        let trained = train(Path2Vec { epochs: 500, min_gain: 0.2, ..SETTINGS }).0;
        assert!(trained.epochs < 100 && trained.loss < 0.001, "{} {}", trained.epochs, trained.loss);
    }

    #[test]
    fn many_negatives_in_few_dimensions_leave_the_vectors_on_the_sphere() {
        let star = Graph::from_edges(200, (1..200).map(|node| (node, Scored::new(0, 0.5)))).unwrap();
        let settings = Path2Vec { dimensions: 3, negatives: 100, epochs: 2, rate: 0.5, ..SETTINGS };
        let trained = settings.train(&star, star.both_ways().unwrap(), &|_| Ok(())).unwrap();
        assert!(trained.loss < 1.0, "{}", trained.loss);
        assert!(trained.vectors.each_row().all(|row| (norm(row) - 1.0).abs() < 1e-5));
    }

    #[test]
    fn a_wild_rate_leaves_the_vectors_finite() {
        assert!(train(Path2Vec { rate: 100.0, ..SETTINGS }).0.vectors.iter().all(|value| value.is_finite()));
    }
}
