//! The columns of `word_features` that follow from its counts.

use sensemill_base::Map;
use sensemill_text::Pos;

use super::Row;
use super::row::Columns;
use super::store::Store;
use crate::counts::{Counts, Significance};

pub struct FeatureTotals {
    /// The places of `word`, `pos`, `feature`, `count`, `score`, `pmi` and `feature_id`.
    at: [usize; 7],
    /// By string: how often it is a feature, and its number among the features in byte order.
    features: Vec<(u64, u32)>,
    /// The totals that the user supplied, which know of the pairs that were pruned.
    words: Map<(u32, u32), u64>,
    all: u64,
}

impl FeatureTotals {
    /// `None` for any other table.
    pub fn count(columns: &Columns, rows: &Store, sorted_ids: &[u32], mut given: Map<(u32, u32), u64>) -> Option<Self> {
        let names = ["word", "pos", "feature", "count", "score", "pmi", "feature_id"];
        let at: [usize; 7] = names.iter().filter_map(|name| columns.at(name)).collect::<Vec<_>>().try_into().ok()?;
        let [_, _, feature, count, ..] = at;
        let mut seen = vec![None::<u64>; sorted_ids.len()];
        for row in (0..rows.len()).map(|index| rows.get(index)) {
            let total = seen[row.id(feature) as usize].get_or_insert(0);
            *total = total.saturating_add(row.0[count]);
        }
        // The words' totals and the features' each sum to the number of observations.
        let observed = given.values().fold(0u64, |sum, &total| sum.saturating_add(total)) / 2;
        let mut features = vec![(0, 0); sorted_ids.len()];
        for ((id, total), number) in sorted_ids.iter().filter_map(|&id| Some((id, seen[id as usize]?))).zip(0..) {
            features[id as usize] = (total.max(given.remove(&(id, Pos::X as u32)).unwrap_or(0)), number);
        }
        let all = features.iter().fold(0u64, |sum, feature| sum.saturating_add(feature.0));
        Some(Self { at, features, words: given, all: all.max(observed) })
    }

    /// `rows` are all of one spelling's, with each tag's together. A score that is given is taken to be LMI.
    pub fn score(&self, rows: &mut [Row]) {
        let [word, pos, feature, count, score, pmi, feature_id] = self.at;
        for rows in rows.chunk_by_mut(|a, b| a.id(pos) == b.id(pos)) {
            let given = self.words.get(&(rows[0].id(word), rows[0].id(pos))).copied().unwrap_or(0);
            let word = rows.iter().map(|row| row.0[count] as f64).sum::<f64>().max(given as f64);
            for row in rows {
                let ((total, number), pair) = (self.features[row.id(feature) as usize], row.0[count] as f64);
                let counts = Counts { pair, word, feature: total as f64, all: self.all as f64 };
                let (lmi, bits) = match row.has(score) {
                    _ if pair == 0.0 => (0.0, 0.0),
                    true => (0.0, f64::from(row.float(score)) / pair),
                    false => Significance::Lmi.score(counts),
                };
                row.fill(Some(score), lmi);
                row.fill(Some(pmi), bits);
                row.set(feature_id, number);
            }
        }
    }
}
