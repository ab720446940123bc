//! The parents of a draft, ranked for each term by an embedding (Aly et al. 2019).

use rayon::prelude::*;
use sensemill_base::{Result, Scored, Set, keep_best};
use sensemill_table::Matrix;

use super::clues::WEIGHTS;
use crate::vectors::{Group, Neighbors, Search, dot, poincare_distance};

/// The parents that are ranked for a term. Any other has the rank after these.
const RANKED: usize = 30;

/// Up to so many parents, a term is measured against them all.
const FEW_PARENTS: usize = 500;
/// Beyond that, against so many of the most central, and of those most in its direction.
const SHORTLISTED: usize = 100;

#[derive(Default)]
pub struct Nearness {
    /// For each term, parents, nearest first; none for a term that has no vector.
    ranked: Vec<Vec<u32>>,
    pub weight: f32,
}

impl Nearness {
    /// By the distance from the term to the parent itself. `draft` holds each edge as term and parent.
    pub fn in_poincare_ball(points: &[Option<&[f32]>], draft: &[[u32; 2]]) -> Result<Self> {
        let point = |term: u32| points[term as usize].unwrap_or_default();
        let mut parents: Vec<u32> = draft.iter().map(|edge| edge[1]).filter(|&up| !point(up).is_empty()).collect();
        parents.sort_unstable();
        parents.dedup();
        // The distance of two points grows with how far out each lies, and with the angle between them.
        let alike = (parents.len() > FEW_PARENTS).then(|| by_direction(points, &parents)).transpose()?;
        if alike.is_some() {
            parents.sort_by(|&a, &b| dot(point(a), point(a)).total_cmp(&dot(point(b), point(b))));
            parents.truncate(SHORTLISTED);
        }
        let above = parents_by_term(points.len(), draft);
        let rank = |term: u32| {
            let alike = alike.iter().flat_map(|alike| &alike.graph[term]).map(|near| near.id);
            let mut others: Vec<u32> = parents.iter().chain(&above[term as usize]).copied().chain(alike).collect();
            others.retain(|&other| other != term && !point(other).is_empty());
            others.sort_unstable();
            others.dedup();
            let measured = |&other: &u32| Scored::new(other, -poincare_distance(point(term), point(other)));
            let mut nearest = others.iter().map(measured).collect();
            keep_best(&mut nearest, RANKED, Scored::best_first);
            nearest.iter().map(|near| near.id).collect()
        };
        let ranked = points.par_iter().enumerate().map(|(term, point)| point.map_or(Vec::new(), |_| rank(term as u32)));
        Ok(Self { ranked: ranked.collect(), weight: WEIGHTS.nearest_in_ball })
    }

    /// By the cosine with the parent's closest child, as words that are used alike are siblings. A term with no vector
    /// has a row of zeros.
    pub fn by_siblings(vectors: &Matrix, draft: &[[u32; 2]]) -> Result<Self> {
        let above = parents_by_term(vectors.rows(), draft);
        let siblings = Neighbors::of_all(vectors, RANKED, Search::Auto, &|_| Ok(()))?.graph;
        let rank = |term: u32| {
            let mut seen = Set::from_iter([term]);
            let parents = siblings[term].iter().flat_map(|sibling| &above[sibling.id as usize]);
            parents.copied().filter(|&parent| seen.insert(parent)).take(RANKED).collect()
        };
        Ok(Self { ranked: siblings.nodes().map(rank).collect(), weight: WEIGHTS.nearest_by_siblings })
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

fn parents_by_term(terms: usize, draft: &[[u32; 2]]) -> Vec<Vec<u32>> {
    let mut above = vec![Vec::new(); terms];
    draft.iter().for_each(|&[term, parent]| above[term as usize].push(parent));
    above
}

/// For each term, the parents at the smallest angles to it. `parents` is sorted.
fn by_direction(points: &[Option<&[f32]>], parents: &[u32]) -> Result<Neighbors> {
    let zeros = vec![0.0; points.iter().flatten().next().map_or(0, |point| point.len())];
    let matrix = Matrix::from_rows(zeros.len(), points.iter().map(|point| point.unwrap_or(&zeros)))?;
    let is_guest = |term: &u32| points[*term as usize].is_some() && parents.binary_search(term).is_err();
    let group = Group { rows: parents.to_vec(), guests: (0..points.len() as u32).filter(is_guest).collect() };
    Neighbors::within(&matrix, &[group], SHORTLISTED, Search::Approximate, &|_| Ok(()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn among_many_parents_the_shortlist_holds_the_nearest() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut point = |_| {
            let (direction, radius) = ([(); 6].map(|()| random.f32() - 0.5), 1.0 - 0.1f32.powf(2.0 * random.f32()));
            direction.map(|value| value * radius / dot(&direction, &direction).sqrt())
        };
        let points: Vec<[f32; 6]> = (0..2000).map(&mut point).collect();
        let draft: Vec<[u32; 2]> = (1..2000).map(|term| [term, term / 2]).collect();
        let known: Vec<_> = points.iter().map(|point| Some(&point[..])).collect();
        let nearness = Nearness::in_poincare_ball(&known, &draft).unwrap();
        let is_right = |&term: &usize| {
            let distance = |&other: &usize| poincare_distance(&points[term], &points[other]);
            let nearest = (0..1000).filter(|&other| other != term).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest == Some(nearness.nearest(term as u32)[0] as usize)
        };
        assert!((0..2000).step_by(20).filter(is_right).count() >= 97);
    }
}
