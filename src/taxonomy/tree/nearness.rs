//! The parents of a draft, ranked for each term by an embedding (Aly et al. 2019).

use rayon::prelude::*;
use sensemill_base::{Result, Scored, Set, keep_best};
use sensemill_table::Matrix;

use crate::vectors::{Neighbors, Search, poincare_distance};

/// The parents that are ranked for a term. Any other has the rank after these.
const RANKED: usize = 30;

/// The log-odds that the nearest parent gains. The ball knows only what the patterns have said already.
const POINCARE_WEIGHT: f32 = 0.1;
const SIBLING_WEIGHT: f32 = 0.5;

#[derive(Default)]
pub struct Nearness {
    /// For each term, parents, nearest first; none for a term that has no vector.
    ranked: Vec<Vec<u32>>,
    pub weight: f32,
}

impl Nearness {
    /// By the distance from the term to the parent itself. `draft` holds each edge as term and parent.
    pub fn in_poincare_ball(points: &[Option<&[f32]>], draft: &[[u32; 2]]) -> Self {
        let mut parents: Vec<(u32, &[f32])> =
            draft.iter().filter_map(|&[_, up]| Some((up, points[up as usize]?))).collect();
        parents.sort_unstable_by_key(|parent| parent.0);
        parents.dedup_by_key(|parent| parent.0);
        let rank = |(term, point): (usize, &Option<&[f32]>)| {
            let Some(point) = point else { return Vec::new() };
            let others = parents.iter().filter(|parent| parent.0 != term as u32);
            let mut nearest = others.map(|&(id, other)| Scored::new(id, -poincare_distance(point, other))).collect();
            keep_best(&mut nearest, RANKED, Scored::best_first);
            nearest.iter().map(|near| near.id).collect()
        };
        Self { ranked: points.par_iter().enumerate().map(rank).collect(), weight: POINCARE_WEIGHT }
    }

    /// By the cosine with the parent's closest child, as words that are used alike are siblings. A term with no vector
    /// has a row of zeros.
    pub fn by_siblings(vectors: &Matrix, draft: &[[u32; 2]]) -> Result<Self> {
        let mut above = vec![Vec::new(); vectors.rows()];
        draft.iter().for_each(|&[term, parent]| above[term as usize].push(parent));
        let siblings = Neighbors::of_all(vectors, RANKED, Search::Auto, &|_| Ok(()))?.graph;
        let rank = |term: u32| {
            let mut seen = Set::from_iter([term]);
            let parents = siblings[term].iter().flat_map(|sibling| &above[sibling.id as usize]);
            parents.copied().filter(|&parent| seen.insert(parent)).take(RANKED).collect()
        };
        Ok(Self { ranked: siblings.nodes().map(rank).collect(), weight: SIBLING_WEIGHT })
    }

    pub fn nearest(&self, term: u32) -> &[u32] {
        self.ranked.get(term as usize).map_or(&[], Vec::as_slice)
    }

    /// From 1. None unless both have a vector.
    pub fn rank(&self, term: u32, parent: u32) -> Option<usize> {
        let place = self.nearest(term).iter().position(|&near| near == parent);
        let are_known = !self.nearest(term).is_empty() && !self.nearest(parent).is_empty();
        place.or(are_known.then_some(RANKED)).map(|place| place + 1)
    }
}
