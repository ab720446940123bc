//! Hypernyms from a word's vector alone. Every cluster's projection is tried, as the right one is not known.

use sensemill_base::{Map, Result, Scored, keep_best, sort_best_first};
use sensemill_table::Matrix;

use crate::vectors::{Index, Projection, cosine};

/// How much a cluster's predictions lose for each unit of cosine by which another cluster fits the word better.
const FIT_WEIGHT: f32 = 0.5;

pub struct Predictor<'a> {
    projections: &'a [Projection],
    /// The candidates, in groups that gain the same.
    groups: Vec<(Index<'a>, f32)>,
}

impl<'a> Predictor<'a> {
    /// `candidates` are rows of `vectors`, each with what its cosine gains.
    pub fn new(vectors: &'a Matrix, projections: &'a [Projection], candidates: &[Scored]) -> Result<Self> {
        let mut candidates = candidates.to_vec();
        sort_best_first(&mut candidates);
        let index = |group: &[Scored]| Ok((Index::new(vectors, group.iter().map(|it| it.id))?, group[0].score));
        Ok(Self {
            projections,
            groups: candidates.chunk_by(|a, b| a.score == b.score).map(index).collect::<Result<_>>()?,
        })
    }

    /// For each word, the `k` best candidates.
    pub fn predict(&self, words: &[&[f32]], k: usize) -> Vec<Vec<Scored>> {
        let fit = |projection: &Projection, word| cosine(&projection.centre, word);
        let best_fit = |&word| self.projections.iter().map(|it| fit(it, word)).fold(f32::MIN, f32::max);
        let best_fits: Vec<f32> = words.iter().map(best_fit).collect();
        let mut scores = vec![Map::<u32, f32>::default(); words.len()];
        for projection in self.projections {
            let projected = projection.apply(&words.concat());
            let queries: Vec<&[f32]> = projected.chunks(projection.centre.len()).collect();
            for (index, bonus) in &self.groups {
                for (at, nearest) in index.nearest(&queries, k).into_iter().enumerate() {
                    let gain = bonus + FIT_WEIGHT * (fit(projection, words[at]) - best_fits[at]);
                    for Scored { id, score } in nearest {
                        scores[at].entry(id).and_modify(|best| *best = best.max(score + gain)).or_insert(score + gain);
                    }
                }
            }
        }
        let best = |scores: Map<u32, f32>| {
            let mut all = scores.into_iter().map(|(id, score)| Scored::new(id, score)).collect();
            keep_best(&mut all, k, Scored::best_first);
            all
        };
        scores.into_iter().map(best).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cluster_that_fits_the_word_wins() {
        let vectors = Matrix::from_rows(2, [1.0, 0.0, 0.0, 1.0].chunks(2)).unwrap();
        // Each sends every word to the axis that its hyponyms do not lie on.
        let projections = [([0.0, 1.0, 0.0, 1.0], [1.0, 0.0]), ([1.0, 0.0, 1.0, 0.0], [0.0, 1.0])]
            .map(|(matrix, centre)| Projection { matrix: matrix.to_vec(), centre: centre.to_vec() });
        let predictor = Predictor::new(&vectors, &projections, &[Scored::new(0, 0.0), Scored::new(1, 0.0)]).unwrap();
        let best = predictor.predict(&[&[0.9, 0.1], &[0.1, 0.9]], 1);
        assert_eq!(best, [[Scored::new(1, 1.0)], [Scored::new(0, 1.0)]]);
    }
}
