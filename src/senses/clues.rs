use sensemill_base::{Map, Scored, keep_best};

use crate::graph::Graph;

/// Pools the features of a sense's members into its context clues.
pub struct CluePooler<'a> {
    /// For each word, its weighted features.
    features: &'a Graph,
    sums: Map<u32, f32>,
    clues: Vec<Scored>,
}

impl<'a> CluePooler<'a> {
    pub fn new(features: &'a Graph) -> Self {
        Self { features, sums: Map::default(), clues: Vec::new() }
    }

    /// The `k` best features by their mean weight, in which each member counts by its own weight. Those that `word`
    /// has itself are multiplied by `own_bonus`.
    pub fn pool(&mut self, word: u32, members: &[Scored], own_bonus: f32, k: usize) -> &[Scored] {
        self.sums.clear();
        let total = members.iter().map(|member| member.score).sum::<f32>().max(f32::MIN_POSITIVE);
        for member in members {
            for feature in &self.features[member.id] {
                *self.sums.entry(feature.id).or_default() += feature.score * member.score / total;
            }
        }
        for feature in &self.features[word] {
            self.sums.get_mut(&feature.id).into_iter().for_each(|sum| *sum *= own_bonus);
        }
        self.clues.clear();
        self.clues.extend(self.sums.iter().map(|(&feature, &sum)| Scored::new(feature, sum)));
        keep_best(&mut self.clues, k, Scored::best_first);
        &self.clues
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clues_are_the_weighted_mean_with_a_bonus_for_the_word_s_own() {
        let cells = [(0, 2, 1.0), (1, 0, 0.5), (1, 1, 0.5), (2, 1, 0.25), (2, 2, 0.75)];
        let features =
            Graph::from_edges(3, cells.into_iter().map(|(word, id, weight)| (word, Scored::new(id, weight)))).unwrap();
        let members = [Scored::new(1, 3.0), Scored::new(2, 1.0)];
        let mut pooler = CluePooler::new(&features);
        assert_eq!(pooler.pool(0, &members, 1.0, 2), [Scored::new(1, 0.4375), Scored::new(0, 0.375)]);
        assert_eq!(pooler.pool(0, &members, 4.0, 1), [Scored::new(2, 0.75)]);
    }
}
