//! A sense has no contexts of its own, so it borrows those of its members.
//!
//! `mix` averages, over a sense's 30 best members, how much more often each has a feature than chance predicts. It also
//! reduces each dependency to its word, so that "predator" counts wherever it stands. That gives most of what
//! co-occurrence counts give, without a second pass over the corpus.

use sensemill_base::{Result, Scored, keep_best};

use super::Draft;
use crate::graph::Graph;

/// Added to a pair's expected count, so that one chance meeting of two rare words proves little.
const EXPECTED_FLOOR: f32 = 0.07;
/// How likely a sense is to have a feature that none of its members has, against any word's having it.
const UNSEEN_RATIO: f32 = 0.3;
/// The features of one context are far from independent, so each counts only so much.
const TRUST: f32 = 0.55;
const COMMON_FEATURES: usize = 150_000;
/// A short profile has room only for the members' best features, so it reads one for so many that it keeps.
const KEPT_PER_READ: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weighting {
    /// From counts: the logarithm of how much more often the members have the feature than words do at large.
    Likelihood,
    /// The members' mean.
    Mean,
}

/// The weighted features of each word.
pub struct Evidence {
    cells: Graph,
    /// For each feature, its key in a profile.
    keys: Vec<u32>,
    weighting: Weighting,
    /// For `Weighting::Likelihood`: each feature's share of all counts.
    shares: Vec<f32>,
}

impl Evidence {
    /// Each word's features come the most significant first.
    pub fn new(cells: Graph, keys: Vec<u32>, weighting: Weighting) -> Self {
        let mut evidence = Self { cells, keys, weighting, shares: Vec::new() };
        if weighting == Weighting::Likelihood {
            evidence.turn_counts_into_ratios();
        }
        evidence
    }

    /// The same with each feature reduced to its word, whatever the relation. `words` gives that for each feature, as
    /// an index of `keys`; one past them leaves the feature out.
    pub fn of_words(cells: &Graph, words: &[u32], keys: Vec<u32>, weighting: Weighting) -> Result<Self> {
        let as_word = |(row, cell): (u32, Scored)| (row, Scored::new(words[cell.id as usize], cell.score));
        let reduced = cells.edges().map(as_word).filter(|(_, cell)| (cell.id as usize) < keys.len());
        let (mut bags, mut places) = (Graph::from_edges(cells.len(), reduced)?, vec![0; keys.len()]);
        bags.retain_rows(|_, row| {
            let mut distinct = 0;
            for at in 0..row.len() {
                let (cell, place) = (row[at], &mut places[row[at].id as usize]);
                if *place < distinct && row[*place].id == cell.id {
                    row[*place].score += cell.score;
                } else {
                    (*place, row[distinct]) = (distinct, cell);
                    distinct += 1;
                }
            }
            distinct
        });
        Ok(Self::new(bags, keys, weighting))
    }

    /// What keeping a feature is worth, given its pooled value for each sense.
    #[inline]
    fn worth(&self, feature: u32, pooled: &[f32]) -> f32 {
        let (least, most) = pooled.iter().fold((f32::MAX, 0f32), |(least, most), &it| {
            (if it < least { it } else { least }, if it > most { it } else { most })
        });
        match self.weighting {
            // Like a term of χ²: the feature is common, and the senses differ in it.
            Weighting::Likelihood => self.shares[feature as usize] * (most - least).powi(2) / (most + UNSEEN_RATIO),
            Weighting::Mean => most,
        }
    }

    fn weight(&self, pooled: f32) -> f32 {
        match self.weighting {
            Weighting::Likelihood => TRUST * (1.0 + pooled / UNSEEN_RATIO).ln(),
            Weighting::Mean => pooled,
        }
    }

    /// Divides each count by what its word's and its feature's totals predict. Only the commonest features are kept,
    /// and numbered in that order: the rest would seldom be worth keeping, and pooling then works in the cache.
    fn turn_counts_into_ratios(&mut self) {
        let mut totals = vec![0.0; self.keys.len()];
        self.cells.edges().for_each(|(_, cell)| totals[cell.id as usize] += f64::from(cell.score));
        let all = totals.iter().sum::<f64>().max(1.0);
        let mut common: Vec<Scored> =
            (0..).zip(&totals).map(|(id, total)| Scored::new(id, (total / all) as f32)).collect();
        keep_best(&mut common, COMMON_FEATURES, Scored::best_first);
        let mut new_ids = vec![None; self.keys.len()];
        common.iter().zip(0..).for_each(|(feature, id)| new_ids[feature.id as usize] = Some(id));
        (self.keys, self.shares) = common.iter().map(|it| (self.keys[it.id as usize], it.score)).unzip();
        self.cells.retain_rows(|_, row| {
            let (total, mut kept) = (row.iter().map(|cell| cell.score).sum::<f32>(), 0);
            for at in 0..row.len() {
                if let Some(id) = new_ids[row[at].id as usize] {
                    row[kept] = Scored::new(id, row[at].score / (total * self.shares[id as usize] + EXPECTED_FLOOR));
                    kept += 1;
                }
            }
            kept
        });
    }
}

/// Scratch space, reused from word to word.
#[derive(Default)]
pub struct Pooler {
    /// For each feature that has been met, 1 more than its place in `features`; otherwise 0.
    places: Vec<u32>,
    features: Vec<u32>,
    /// For each of `features`, a sum for each sense.
    sums: Vec<f32>,
}

impl Pooler {
    /// Adds to `draft` the `limit` features that best tell the senses apart. A sense is its members, each with a weight.
    pub fn pool(&mut self, evidence: &Evidence, senses: &[Vec<Scored>], limit: usize, draft: &mut Draft) {
        self.sum(evidence, senses, limit.div_ceil(KEPT_PER_READ));
        let pooled = |place: u32| &self.sums[place as usize * senses.len()..][..senses.len()];
        let worth = |(place, &feature)| Scored::new(place, evidence.worth(feature, pooled(place)));
        let mut best: Vec<Scored> = (0..).zip(&self.features).map(worth).collect();
        if best.len() > limit {
            best.select_nth_unstable_by(limit, Scored::best_first);
        }
        for Scored { id: place, .. } in best.into_iter().take(limit) {
            let key = evidence.keys[self.features[place as usize] as usize];
            draft.add(key, pooled(place).iter().map(|&value| evidence.weight(value)));
        }
    }

    fn sum(&mut self, evidence: &Evidence, senses: &[Vec<Scored>], read: usize) {
        self.features.drain(..).for_each(|feature| self.places[feature as usize] = 0);
        self.places.resize(self.places.len().max(evidence.keys.len()), 0);
        let cells: usize = senses.iter().flatten().map(|member| evidence.cells.first(member.id, read).len()).sum();
        self.features.resize(cells + 1, 0);
        self.sums.clear();
        self.sums.resize(cells * senses.len(), 0.0);
        let mut met = 0;
        for (sense, members) in senses.iter().enumerate() {
            for member in members {
                // Whether a feature is new is a coin toss, so nothing branches on it.
                for cell in evidence.cells.first(member.id, read) {
                    let place = &mut self.places[cell.id as usize];
                    let is_new = *place == 0;
                    self.features[met] = cell.id;
                    met += usize::from(is_new);
                    *place = std::hint::select_unpredictable(is_new, met as u32, *place);
                    self.sums[(*place as usize - 1) * senses.len() + sense] += member.score * cell.score;
                }
            }
        }
        self.features.truncate(met);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disambiguate::profile::Weights;

    fn cells() -> Graph {
        let cells = [(0, 0, 6.0), (0, 1, 2.0), (1, 1, 4.0), (2, 2, 8.0), (2, 0, 1.0)];
        Graph::from_edges(3, cells.into_iter().map(|(word, id, count)| (word, Scored::new(id, count)))).unwrap()
    }

    /// The weights of the keys 10, 11 and 12, for the senses {0, 1} and {2}.
    fn pooled(evidence: &Evidence, limit: usize) -> [Option<Vec<f32>>; 3] {
        let (senses, mut draft) =
            ([vec![Scored::new(0, 0.5), Scored::new(1, 0.5)], vec![Scored::new(2, 1.0)]], Draft::new(2));
        Pooler::default().pool(evidence, &senses, limit, &mut draft);
        let profile = draft.finish();
        let rounded = |weights: Weights| [0, 1].map(|sense| (weights.of(sense) * 10.0).round() / 10.0).to_vec();
        [10, 11, 12].map(|key| profile.find([key].into_iter()).pop().map(|(_, weights)| rounded(weights)))
    }

    #[test]
    fn pooled_weights_match_worked_examples() {
        let mean = Evidence::new(cells(), vec![10, 11, 12], Weighting::Mean);
        assert_eq!(pooled(&mean, 99), [Some(vec![3.0, 1.0]), Some(vec![3.0, 0.0]), Some(vec![0.0, 8.0])]);
        let words = Evidence::of_words(&cells(), &[0, 0, 1], vec![10], Weighting::Mean).unwrap();
        assert_eq!(pooled(&words, 99), [Some(vec![6.0, 1.0]), None, None]);
        // Word 2 has 9 of the 21 counts and feature 2 has 8: 0.55 · ln(1 + 8 / (9 · 8 / 21 + 0.07) / 0.3) = 1.18.
        let likelihood = Evidence::new(cells(), vec![10, 11, 12], Weighting::Likelihood);
        assert_eq!(pooled(&likelihood, 1), [None, None, Some(vec![0.0, 1.2])]);
    }
}
