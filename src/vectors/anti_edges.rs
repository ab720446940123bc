//! egvi's anti-edges (Logacheva et al. 2020).
//!
//! The anti-node of a word w's neighbour n is the word x, other than w, that is nearest to w − n. The two form an
//! anti-edge if x is a neighbour of w too. As x·(w − n) = x·w − x·n, no search is needed: the best x among the
//! neighbours sets a bar, and the claim stands unless another word clears it. One product of all words with a block of
//! rivals tests every claim, and most need only the block's greatest x·w and least x·n.

use rayon::prelude::*;
use sensemill_base::{Buffer, Result, Scored};
use sensemill_table::Matrix;

use super::kernels::products_into;
use super::search::unit_rows;
use super::{Advance, Index, dot, products};

const RIVALS_PER_BLOCK: usize = 256;
const ROWS_PER_PRODUCT: usize = 512;
/// A neighbour's own product may differ by this much between two ways to sum it.
const ROUNDING: f32 = 1e-5;

/// Stands until a rival's x·w − x·n passes `bar`. Words are places in the order that keeps like ones together.
#[derive(Clone, Copy)]
struct Claim {
    node: u32,
    anti_node: u32,
    bar: f32,
}

type Block = [f32; RIVALS_PER_BLOCK];

/// For each row of `vectors`, its anti-edges, each once and sorted. Only `egos` get any. `advance` is told of
/// twice as much work as there are rows.
pub fn anti_edges<'a>(
    vectors: &Matrix,
    neighbors: impl Fn(u32) -> &'a [Scored] + Sync,
    egos: &[u32],
    advance: Advance,
) -> Result<Vec<Vec<[u32; 2]>>> {
    let order: Vec<u32> = Index::new(vectors, 0..vectors.rows() as u32)?.rows().collect();
    let units = unit_rows(vectors.dimensions(), order.iter().map(|&row| vectors.row(row)))?;
    let (mut places, mut is_ego) = (vec![None; vectors.rows()], vec![false; vectors.rows()]);
    (0..).zip(&order).for_each(|(place, &row)| places[row as usize] = Some(place));
    egos.iter().for_each(|&row| is_ego[row as usize] = true);
    let claim = |gram: &mut Vec<f32>, (ego, &row): (usize, &u32)| {
        let wanted = if is_ego[row as usize] { neighbors(row) } else { &[] };
        let nodes: Vec<u32> = wanted.iter().filter_map(|near| places[near.id as usize]).collect();
        advance(1).map(|()| claims_of(ego as u32, &nodes, &units, gram))
    };
    let mut claims: Vec<Vec<Claim>> = order.par_iter().enumerate().map_init(Vec::new, claim).collect::<Result<_>>()?;
    let mut cosines = Buffer::<Block>::zeroed(units.rows())?;
    for first in (0..units.rows()).step_by(RIVALS_PER_BLOCK) {
        let ranges = compare_with_rivals(&units, first, &mut cosines);
        claims.par_iter_mut().enumerate().filter(|(_, claims)| !claims.is_empty()).for_each(|(ego, claims)| {
            let masked = (first..first + RIVALS_PER_BLOCK).contains(&ego).then(|| {
                // A word is no rival for itself.
                let (mut own, rivals) = (cosines[ego], rivals(first, units.rows()));
                own.iter_mut().zip(rivals).filter(|it| it.1 == ego as u32).for_each(|it| *it.0 = f32::MIN);
                own
            });
            test_claims(claims, masked.as_ref().unwrap_or(&cosines[ego]), ranges[ego].1, &cosines, &ranges);
        });
        advance(RIVALS_PER_BLOCK.min(units.rows() - first) as u64)?;
    }
    let mut found = vec![Vec::new(); vectors.rows()];
    for (&row, claims) in order.iter().zip(claims) {
        let ends = claims.iter().map(|claim| [order[claim.node as usize], order[claim.anti_node as usize]]);
        let edges: &mut Vec<_> = &mut found[row as usize];
        edges.extend(ends.map(|[a, b]| [a.min(b), a.max(b)]));
        edges.sort_unstable();
        edges.dedup();
    }
    Ok(found)
}

/// Each node with the best of the other nodes.
fn claims_of(ego: u32, nodes: &[u32], units: &Matrix, gram: &mut Vec<f32>) -> Vec<Claim> {
    if nodes.len() < 2 {
        return Vec::new();
    }
    let rows = nodes.iter().map(|&node| units.row(node)).collect::<Vec<_>>().concat();
    let to_ego: Vec<f32> = nodes.iter().map(|&node| dot(units.row(ego), units.row(node))).collect();
    products(&rows, &rows, units.dimensions(), gram);
    let claim = |(&node, to_node): (&u32, &[f32])| {
        let (best, bar) = greatest_difference(&to_ego, to_node);
        (nodes[best] != node).then_some(Claim { node, anti_node: nodes[best], bar: bar + ROUNDING })
    };
    nodes.iter().zip(gram.chunks(nodes.len())).filter_map(claim).collect()
}

/// An integer that rises with a difference of cosines. Unlike floats, integers have a maximum that vectorises.
#[inline(always)]
fn ordered(difference: f32) -> i32 {
    (difference + 4.0).to_bits() as i32
}

#[inline(always)]
fn from_ordered(key: i32) -> f32 {
    f32::from_bits(key as u32) - 4.0
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn greatest_difference(a: &[f32], b: &[f32]) -> (usize, f32) {
    let (mut best, mut first) = (i32::MIN, u32::MAX);
    for (a, b) in a.iter().zip(b) {
        best = best.max(ordered(a - b));
    }
    for (place, (a, b)) in a.iter().zip(b).enumerate() {
        first = first.min(if ordered(a - b) == best { place as u32 } else { u32::MAX });
    }
    (first as usize, from_ordered(best))
}

/// The last word fills up the last block.
fn rivals(first: usize, words: usize) -> impl Iterator<Item = u32> {
    (first..first + RIVALS_PER_BLOCK).map(move |rival| rival.min(words - 1) as u32)
}

/// Fills in every word's cosines with the block of rivals that starts at `first`, and returns the least and the
/// greatest of each word's.
fn compare_with_rivals(units: &Matrix, first: usize, cosines: &mut [Block]) -> Vec<(f32, f32)> {
    let rivals = rivals(first, units.rows()).map(|rival| units.row(rival));
    let (rivals, dimensions) = (rivals.collect::<Vec<_>>().concat(), units.dimensions());
    let mut ranges = vec![(0.0, 0.0); units.rows()];
    let pieces = units.par_chunks(ROWS_PER_PRODUCT * dimensions).zip(cosines.par_chunks_mut(ROWS_PER_PRODUCT));
    pieces.zip(ranges.par_chunks_mut(ROWS_PER_PRODUCT)).for_each(|((rows, cosines), ranges)| {
        products_into(rows, &rivals, dimensions, cosines.as_flattened_mut());
        ranges.iter_mut().zip(cosines).for_each(|(range, block)| *range = range_of(block));
    });
    ranges
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn range_of(cosines: &[f32]) -> (f32, f32) {
    let (mut least, mut greatest) = (i32::MAX, i32::MIN);
    for &cosine in cosines {
        (least, greatest) = (least.min(ordered(cosine)), greatest.max(ordered(cosine)));
    }
    (from_ordered(least), from_ordered(greatest))
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn test_claims(claims: &mut Vec<Claim>, own: &Block, own_greatest: f32, cosines: &[Block], ranges: &[(f32, f32)]) {
    let mut kept = 0;
    for at in 0..claims.len() {
        let claim = claims[at];
        let mut stands = own_greatest - ranges[claim.node as usize].0 <= claim.bar;
        if !stands {
            stands = true;
            for (own, other) in own.iter().zip(&cosines[claim.node as usize]) {
                stands &= own - other <= claim.bar;
            }
        }
        claims[kept] = claim;
        kept += usize::from(stands);
    }
    claims.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectors::{Neighbors, Search, dot, normalize};

    #[test]
    fn they_are_those_of_a_search_for_each_difference() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut vectors = Matrix::from_rows(24, (0..300).map(|_| [(); 24].map(|()| rng.f32() - 0.4))).unwrap();
        vectors.chunks_exact_mut(24).for_each(normalize);
        let neighbors = Neighbors::of_all(&vectors, 40, Search::Exact, &|_| Ok(())).unwrap().graph;
        let egos: Vec<u32> = (0..300).step_by(13).collect();
        let found = anti_edges(&vectors, |ego| &neighbors[ego], &egos, &|_| Ok(())).unwrap();
        for &ego in &egos {
            let anti_edge = |node: u32| {
                let score = |x: u32| dot(vectors.row(x), vectors.row(ego)) - dot(vectors.row(x), vectors.row(node));
                let scored = (0..300).filter(|&x| x != ego).map(|x| (x, score(x)));
                let anti_node = scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
                let is_near = neighbors[ego].iter().any(|near| near.id == anti_node);
                is_near.then_some([node.min(anti_node), node.max(anti_node)])
            };
            let expected: std::collections::BTreeSet<_> =
                neighbors[ego].iter().filter_map(|near| anti_edge(near.id)).collect();
            assert_eq!(found[ego as usize], Vec::from_iter(expected));
        }
        let total: usize = found.iter().map(Vec::len).sum();
        assert!(total > 50 && total < egos.len() * 38 && found[1].is_empty(), "{total}");
    }
}
