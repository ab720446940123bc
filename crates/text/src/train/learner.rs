//! Trains a `Network` by stochastic gradient descent on the log loss, in floats, one example at a time.

use multiversion::multiversion;
use sensemill_base::Map;

use crate::network::{Lanes, MAX_WEIGHT, Network, SLOTS, locate, members};

/// The first learning rate of the features' rows. It falls linearly to zero.
const RATE: f32 = 0.02;
/// Every example changes the classes' rows, so they learn more slowly.
const CLASS_RATE_SHARE: f32 = 0.3;
/// The share of each row that is lost after an epoch at the first rate.
const DECAY: f32 = 0.05;
/// A feature gets a row when the first epoch has met it this often.
const MIN_COUNT: u32 = 10;
/// The shares of features and of hidden units that each example goes without, in 256ths.
const FEATURE_DROPOUT: u8 = 25;
const HIDDEN_DROPOUT: u8 = 12;
/// A feature met this often is left out half of the time; a rarer one, more.
const RARE_COUNT: u32 = 5;
/// An example whose right classes are this likely has too little to teach to be worth an update.
const LEARNED: f32 = 0.995;
/// This share of the weights is clipped, which leaves finer steps for all the others.
const CLIPPED: f32 = 2e-5;

pub struct Learner<const H: usize> {
    rate: f32,
    /// Counts the features without a row, in the first epoch only.
    waiting: Option<Map<u32, u32>>,
    /// For each slot, its feature's row from 1.
    index: Vec<u16>,
    features: Vec<u32>,
    counts: Vec<u32>,
    rows: Vec<Lanes<f32, H>>,
    classes: Vec<Lanes<f32, H>>,
    rng: fastrand::Rng,
    /// The latest example: its rows, its hidden layer, and what has been learned of it.
    active: Vec<usize>,
    hidden: Lanes<f32, H>,
    change: Option<Lanes<f32, H>>,
}

impl<const H: usize> Learner<H> {
    pub fn new(classes: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        Self {
            rate: RATE,
            waiting: Some(Map::default()),
            index: vec![0; SLOTS],
            features: Vec::new(),
            counts: Vec::new(),
            rows: Vec::new(),
            classes: (0..classes).map(|_| random_row(&mut rng, 0.2)).collect(),
            rng,
            active: Vec::new(),
            hidden: Lanes([0.0; H]),
            change: None,
        }
    }

    /// Visits the examples in a new order in each epoch.
    pub fn run<T>(
        mut self,
        examples: &mut [T],
        epochs: usize,
        epoch_done: &dyn Fn(),
        mut visit: impl FnMut(&mut Self, &T, usize),
    ) -> Network<H> {
        let mut left = examples.len() * epochs;
        let step = RATE / left as f32;
        for epoch in 0..epochs {
            self.rng.shuffle(examples);
            for example in examples.iter() {
                (self.rate, left) = (step * left as f32, left - 1);
                visit(&mut self, example, epoch);
            }
            let keep = 1.0 - DECAY * self.rate / RATE;
            self.rows.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight *= keep);
            self.waiting = None;
            epoch_done();
        }
        self.quantize()
    }

    /// Starts on an example, which `choose` then decides one or more things about.
    pub fn look_at<'a>(&mut self, features: impl IntoIterator<Item = &'a u32>) {
        if let Some(change) = self.change.take() {
            add_to_rows(&mut self.rows, &self.active, &change);
        }
        self.active.clear();
        for &feature in features {
            if let Some(row) = self.row(feature) {
                let rare = (256 * RARE_COUNT / (RARE_COUNT + self.counts[row])) as u8;
                if self.rng.u8(..) >= FEATURE_DROPOUT.max(rare) {
                    self.active.push(row);
                }
            }
        }
        let mut noise = [0; H];
        self.rng.fill(&mut noise);
        self.hidden = activate(&self.rows, &self.active, &noise);
    }

    /// As `Network::choose`, and learns to prefer the choices in `right`, if there are any.
    pub fn choose(&mut self, first: usize, choices: u64, right: u64) -> usize {
        let classes = &mut self.classes[first..];
        let mut odds = [0.0; 64];
        score(classes, choices, &self.hidden, &mut odds);
        let best = members(choices).reduce(|a, b| if odds[b] > odds[a] { b } else { a }).expect("there is a choice");
        let top = odds[best];
        members(choices).for_each(|choice| odds[choice] = (odds[choice] - top).max(-30.0).exp());
        let [all, good] = [choices, choices & right].map(|set| members(set).map(|choice| odds[choice]).sum::<f32>());
        if good > 0.0 && good < LEARNED * all {
            let change = self.change.get_or_insert(Lanes([0.0; H]));
            for choice in members(choices) {
                let error = odds[choice] * (if right >> choice & 1 == 1 { 1.0 / good } else { 0.0 } - 1.0 / all);
                if error.abs() > 1e-3 {
                    descend(&mut classes[choice], change, &self.hidden, error * self.rate);
                }
            }
        }
        best
    }

    fn row(&mut self, feature: u32) -> Option<usize> {
        let slot = &mut self.index[locate(feature).0];
        if *slot == 0 {
            let count = self.waiting.as_mut()?.entry(feature).or_default();
            *count += 1;
            if *count < MIN_COUNT {
                return None;
            }
            *slot = u16::try_from(self.rows.len() + 1).ok()?;
            self.features.push(feature);
            self.counts.push(*count);
            self.rows.push(random_row(&mut self.rng, 0.05));
        }
        let row = usize::from(*slot) - 1;
        let is_own = self.features[row] == feature;
        self.counts[row] += u32::from(is_own && self.waiting.is_some());
        is_own.then_some(row)
    }

    fn quantize(self) -> Network<H> {
        let bytes = |rows: &[Lanes<f32, H>], limit: i8, clipped: f32| -> Vec<i8> {
            let weights = || rows.iter().flat_map(|row| row.0);
            let mut sizes: Vec<f32> = weights().map(f32::abs).chain([f32::MIN_POSITIVE]).collect();
            let rank = (sizes.len() as f32 * clipped) as usize;
            let scale = f32::from(limit) / *sizes.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
            weights().map(|weight| ((weight * scale).round() as i8).clamp(-limit, limit)).collect()
        };
        Network::new(&self.features, &bytes(&self.rows, MAX_WEIGHT, CLIPPED), &bytes(&self.classes, i8::MAX, 0.0))
            .expect("each feature has a row")
    }
}

fn random_row<const H: usize>(rng: &mut fastrand::Rng, size: f32) -> Lanes<f32, H> {
    Lanes(std::array::from_fn(|_| (rng.f32() * 2.0 - 1.0) * size))
}

// These four add in the same order at any vector width, so the model does not depend on it.

#[multiversion(targets = "simd")]
fn activate<const H: usize>(rows: &[Lanes<f32, H>], active: &[usize], noise: &[u8; H]) -> Lanes<f32, H> {
    let mut sums = [0.0; H];
    for &row in active {
        sums.iter_mut().zip(&rows[row].0).for_each(|(sum, weight)| *sum += weight);
    }
    for (sum, &noise) in sums.iter_mut().zip(noise) {
        *sum = if (*sum > 0.0) & (noise >= HIDDEN_DROPOUT) { *sum } else { 0.0 };
    }
    Lanes(sums)
}

#[multiversion(targets = "simd")]
fn score<const H: usize>(classes: &[Lanes<f32, H>], choices: u64, hidden: &Lanes<f32, H>, scores: &mut [f32; 64]) {
    for choice in members(choices) {
        let mut sums = [0.0; 16];
        for (weights, values) in classes[choice].0.as_chunks::<16>().0.iter().zip(hidden.0.as_chunks::<16>().0) {
            (0..16).for_each(|lane| sums[lane] += weights[lane] * values[lane]);
        }
        scores[choice] = sums.iter().sum();
    }
}

#[multiversion(targets = "simd")]
fn descend<const H: usize>(class: &mut Lanes<f32, H>, change: &mut Lanes<f32, H>, hidden: &Lanes<f32, H>, step: f32) {
    for ((weight, change), &value) in class.0.iter_mut().zip(&mut change.0).zip(&hidden.0) {
        *change += if value > 0.0 { step * *weight } else { 0.0 };
        *weight += step * CLASS_RATE_SHARE * value;
    }
}

#[multiversion(targets = "simd")]
fn add_to_rows<const H: usize>(rows: &mut [Lanes<f32, H>], active: &[usize], change: &Lanes<f32, H>) {
    for &row in active {
        rows[row].0.iter_mut().zip(&change.0).for_each(|(weight, change)| *weight += change);
    }
}
