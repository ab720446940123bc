//! Matrices that take a word's vector to its hypernym's (Fu et al. 2014; Ustalov et al. 2017).
//!
//! The loss is the mean of ‖xΦ − y‖² + λ (q·z)², where q is xΦ, or xΦΦ with re-projection, and z is x or a neighbour of
//! it. A hyponym's pairs share a batch, so that its products are computed once for all of them.

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

use super::kernels::{multiply, view};
use super::{Advance, add_scaled, dot, kmeans, nearest_centroids, normalize};

const KMEANS_ROUNDS: usize = 30;
const START_SPREAD: f32 = 0.02;
/// Adam's usual β₁, β₂ and ε.
const ADAM: (f32, f32, f32) = (0.9, 0.999, 1e-8);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Regularizer {
    None,
    /// Keeps the projection away from the hyponym.
    Asymmetric,
    /// Keeps it away from the hyponym's neighbours too.
    Neighbor,
}

#[derive(Clone, Copy, Debug)]
pub struct ProjectionTrainer {
    pub clusters: usize,
    pub regularizer: Regularizer,
    pub reproject: bool,
    pub lambda: f32,
    pub epochs: usize,
    /// In pairs.
    pub batch: usize,
    pub rate: f32,
    pub seed: u64,
}

/// A word with its hypernyms and its neighbours, as rows of the unit vectors.
#[derive(Clone)]
pub struct Hyponym {
    pub word: u32,
    pub hypernyms: Vec<u32>,
    pub neighbors: Vec<u32>,
}

/// One cluster's.
pub struct Projection {
    /// Φ, by rows.
    pub matrix: Vec<f32>,
    /// The direction of the mean of the hyponyms that it was trained on.
    pub centre: Vec<f32>,
}

impl ProjectionTrainer {
    /// `advance` is told of the pairs times the epochs, in all.
    pub fn train(self, units: &Matrix, hyponyms: &[Hyponym], advance: Advance) -> Result<Vec<Projection>> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let clusters: Vec<_> =
            self.cluster(units, hyponyms, &mut rng)?.into_iter().map(|it| (it, rng.fork())).collect();
        clusters.into_par_iter().map(|(hyponyms, rng)| self.fit(units, hyponyms, rng, advance)).collect()
    }

    /// Parts the pairs by their offsets y − x.
    fn cluster(self, units: &Matrix, hyponyms: &[Hyponym], rng: &mut fastrand::Rng) -> Result<Vec<Vec<Hyponym>>> {
        let pairs: Vec<(&Hyponym, u32)> =
            hyponyms.iter().flat_map(|it| it.hypernyms.iter().map(move |&up| (it, up))).collect();
        let mut offsets = Matrix::from_rows(units.dimensions(), pairs.iter().map(|pair| units.row(pair.1)))?;
        (0..).zip(&pairs).for_each(|(row, pair)| add_scaled(offsets.row_mut(row), -1.0, units.row(pair.0.word)));
        let centroids = kmeans(&offsets, self.clusters, KMEANS_ROUNDS, rng)?;
        let mut clusters: Vec<Vec<Hyponym>> = vec![Vec::new(); centroids.rows()];
        for ((hyponym, hypernym), cluster) in pairs.into_iter().zip(nearest_centroids(&offsets, &centroids)) {
            match clusters[cluster as usize].last_mut().filter(|last| last.word == hyponym.word) {
                Some(last) => last.hypernyms.push(hypernym),
                None => clusters[cluster as usize].push(Hyponym { hypernyms: vec![hypernym], ..hyponym.clone() }),
            }
        }
        clusters.retain(|cluster| !cluster.is_empty());
        Ok(clusters)
    }

    fn fit(
        self,
        units: &Matrix,
        mut hyponyms: Vec<Hyponym>,
        mut rng: fastrand::Rng,
        advance: Advance,
    ) -> Result<Projection> {
        let dimensions = units.dimensions();
        let mut matrix: Vec<f32> =
            (0..dimensions * dimensions).map(|_| (2.0 * rng.f32() - 1.0) * START_SPREAD).collect();
        let pairs: usize = hyponyms.iter().map(|it| it.hypernyms.len()).sum();
        let per_batch = hyponyms.len().div_ceil(pairs.div_ceil(self.batch));
        let (mut adam, mut scratch) = (Adam::new(matrix.len()), Scratch::default());
        for _ in 0..self.epochs {
            rng.shuffle(&mut hyponyms);
            for batch in hyponyms.chunks(per_batch) {
                self.gradient(&matrix, units, batch, &mut rng, &mut scratch);
                adam.step(&mut matrix, &scratch.gradient, self.rate);
            }
            advance(pairs as u64)?;
        }
        let mut centre = vec![0.0; dimensions];
        hyponyms.iter().for_each(|it| add_scaled(&mut centre, 1.0, units.row(it.word)));
        normalize(&mut centre);
        Ok(Projection { matrix, centre })
    }

    /// With P = XΦ and Q = PΦ, the gradient is Xᵀ(∂P + ∂Q Φᵀ) + Pᵀ ∂Q.
    fn gradient(
        self,
        matrix: &[f32],
        units: &Matrix,
        batch: &[Hyponym],
        rng: &mut fastrand::Rng,
        scratch: &mut Scratch,
    ) {
        let (Scratch { x, p, q, for_p, for_q, gradient }, width) = (scratch, units.dimensions());
        let (phi, reprojects) = (view(matrix, width), self.reproject && self.regularizer != Regularizer::None);
        x.clear();
        batch.iter().for_each(|it| x.extend_from_slice(units.row(it.word)));
        for rows in [&mut *p, q, for_p, for_q] {
            rows.clear();
            rows.resize(x.len(), 0.0);
        }
        gradient.resize(matrix.len(), 0.0);
        multiply(view(x, width), phi, 0.0, p);
        if reprojects {
            multiply(view(p, width), phi, 0.0, q);
        }
        let scale = 2.0 / batch.iter().map(|it| it.hypernyms.len()).sum::<usize>() as f32;
        for (at, hyponym) in batch.iter().enumerate() {
            let row = at * width..(at + 1) * width;
            add_scaled(&mut for_p[row.clone()], scale * hyponym.hypernyms.len() as f32, &p[row.clone()]);
            for &hypernym in &hyponym.hypernyms {
                add_scaled(&mut for_p[row.clone()], -scale, units.row(hypernym));
                let Some(avoided) = self.avoided(hyponym, rng).map(|word| units.row(word)) else { continue };
                let (projected, pull) = if reprojects { (&*q, &mut *for_q) } else { (&*p, &mut *for_p) };
                add_scaled(
                    &mut pull[row.clone()],
                    scale * self.lambda * dot(&projected[row.clone()], avoided),
                    avoided,
                );
            }
        }
        if reprojects {
            multiply(view(for_q, width), phi.transposed(), 1.0, for_p);
        }
        multiply(view(x, width).transposed(), view(for_p, width), 0.0, gradient);
        if reprojects {
            multiply(view(p, width).transposed(), view(for_q, width), 1.0, gradient);
        }
    }

    fn avoided(self, hyponym: &Hyponym, rng: &mut fastrand::Rng) -> Option<u32> {
        match self.regularizer {
            Regularizer::None => None,
            Regularizer::Asymmetric => Some(hyponym.word),
            Regularizer::Neighbor => {
                Some(*hyponym.neighbors.get(rng.usize(..=hyponym.neighbors.len())).unwrap_or(&hyponym.word))
            }
        }
    }
}

#[derive(Default)]
struct Scratch {
    x: Vec<f32>,
    p: Vec<f32>,
    q: Vec<f32>,
    for_p: Vec<f32>,
    for_q: Vec<f32>,
    gradient: Vec<f32>,
}

struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    fn new(size: usize) -> Self {
        Self { means: vec![0.0; size], squares: vec![0.0; size], steps: 0 }
    }

    fn step(&mut self, values: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps += 1;
        let rate = rate * (1.0 - ADAM.1.powi(self.steps)).sqrt() / (1.0 - ADAM.0.powi(self.steps));
        adam_step(values, gradient, &mut self.means, &mut self.squares, rate);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn adam_step(values: &mut [f32], gradient: &[f32], means: &mut [f32], squares: &mut [f32], rate: f32) {
    for (((value, gradient), mean), square) in values.iter_mut().zip(gradient).zip(means).zip(squares) {
        *mean = ADAM.0 * *mean + (1.0 - ADAM.0) * gradient;
        *square = ADAM.1 * *square + (1.0 - ADAM.1) * gradient * gradient;
        *value -= rate * *mean / (square.sqrt() + ADAM.2);
    }
}

impl Projection {
    /// Each row of `words` times Φ.
    pub fn apply(&self, words: &[f32]) -> Vec<f32> {
        let (mut projected, width) = (vec![0.0; words.len()], self.centre.len());
        multiply(view(words, width), view(&self.matrix, width), 0.0, &mut projected);
        projected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trainer(regularizer: Regularizer, reproject: bool) -> ProjectionTrainer {
        ProjectionTrainer {
            clusters: 1,
            regularizer,
            reproject,
            lambda: 0.7,
            epochs: 300,
            batch: 8,
            rate: 0.02,
            seed: 0,
        }
    }

    #[test]
    fn the_gradient_is_that_of_the_loss() {
        let units = Matrix::from_rows(2, [0.6, 0.8, 1.0, 0.0, 0.0, -1.0, -0.8, 0.6].chunks(2)).unwrap();
        let hyponym = |word, hypernyms: &[u32]| Hyponym { word, hypernyms: hypernyms.to_vec(), neighbors: Vec::new() };
        let (batch, start) = ([hyponym(0, &[1, 2]), hyponym(3, &[1])], [0.5, -0.3, 0.2, 0.9]);
        for reproject in [false, true] {
            let loss = |phi: [f32; 4]| {
                let times = |x: &[f32]| [x[0] * phi[0] + x[1] * phi[2], x[0] * phi[1] + x[1] * phi[3]];
                let of_pair = |(x, y): (u32, u32)| {
                    let (x, y) = (units.row(x), units.row(y));
                    let (p, q) = (times(x), if reproject { times(&times(x)) } else { times(x) });
                    (p[0] - y[0]).powi(2) + (p[1] - y[1]).powi(2) + 0.7 * dot(&q, x).powi(2)
                };
                [(0, 1), (0, 2), (3, 1)].map(of_pair).iter().sum::<f32>() / 3.0
            };
            let (mut scratch, mut rng) = (Scratch::default(), fastrand::Rng::with_seed(0));
            trainer(Regularizer::Neighbor, reproject).gradient(&start, &units, &batch, &mut rng, &mut scratch);
            for at in 0..4 {
                let (mut more, mut less) = (start, start);
                (more[at], less[at]) = (start[at] + 0.01, start[at] - 0.01);
                assert!((scratch.gradient[at] - (loss(more) - loss(less)) / 0.02).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn a_rotation_is_learnt() {
        let point = |step: usize| [(step as f32 / 2.0).cos(), (step as f32 / 2.0).sin()];
        let units = Matrix::from_rows(2, (0..12).map(point)).unwrap();
        let hyponyms: Vec<_> =
            (0..9).map(|word| Hyponym { word, hypernyms: vec![word + 1], neighbors: Vec::new() }).collect();
        let learnt = trainer(Regularizer::None, false).train(&units, &hyponyms, &|_| Ok(())).unwrap();
        assert!(dot(&learnt[0].apply(units.row(10)), units.row(11)) > 0.99);
    }
}
