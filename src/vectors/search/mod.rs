//! Nearest neighbours by cosine.
//!
//! Vectors are sorted into cells by k-means, and multiplied a block at a time as 8-bit integers. Whatever comes within
//! five standard deviations of that rounding of a word's last neighbour is then scored in floats. If over four times
//! the wanted number are that near, rounding chooses among them.
//!
//! The exact search multiplies every two cells, once for both. The approximate one takes a word's nearest cells: 500
//! words decide how many, and 500 others measure the recall.

mod all_pairs;
mod index;
mod probing;
mod quantized;
mod shortlist;
mod triples;

use std::sync::Mutex;

use sensemill_base::{Buffer, Result, Scored};
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

pub use self::index::Index;
pub(super) use self::index::unit_rows;
pub use self::triples::{Triple, triple_graph};
use super::Advance;
use crate::graph::Graph;

/// Up to here the search is exact by default, and holds all rows' candidates at once to multiply each pair only once.
const SMALL_ROWS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Search {
    /// Exact up to 200,000 vectors.
    Auto,
    Exact,
    Approximate,
}

/// Rows that are compared with each other.
#[derive(Clone, Default)]
pub struct Group {
    pub rows: Vec<u32>,
    /// These get neighbours among `rows` too, but are none themselves.
    pub guests: Vec<u32>,
}

pub struct Neighbors {
    /// For each row of the matrix, other rows, best first.
    pub graph: Graph,
    /// Of an approximate search: the share of a sample's true neighbours that it found.
    pub recall: Option<f64>,
}

impl Neighbors {
    /// About what a search holds beside its result.
    pub fn working_bytes(rows: usize, k: usize) -> u64 {
        (rows.min(SMALL_ROWS) * 2 * k * size_of::<Scored>()) as u64
    }

    /// Each row's `k` nearest among all. `advance` is told of as much work as there are rows that are not all zeros.
    pub fn of_all(matrix: &Matrix, k: usize, search: Search, advance: Advance) -> Result<Self> {
        Self::within(
            matrix,
            &[Group { rows: (0..matrix.rows() as u32).collect(), guests: Vec::new() }],
            k,
            search,
            advance,
        )
    }

    /// The same, with each row compared only to those of its group.
    pub fn within(matrix: &Matrix, groups: &[Group], k: usize, search: Search, advance: Advance) -> Result<Self> {
        let k = k.min(matrix.rows());
        let (mut edges, mut degrees) = (Buffer::<Scored>::zeroed(matrix.rows() * k)?, vec![0; matrix.rows()]);
        let slots = Mutex::new((&mut edges[..], &mut degrees));
        let take = |row: u32, mut nearest: Vec<Scored>| {
            nearest.retain(|near| near.id != row);
            nearest.truncate(k);
            let (edges, degrees) = &mut *slots.lock().expect("no holder panics");
            edges[row as usize * k..][..nearest.len()].copy_from_slice(&nearest);
            degrees[row as usize] = nearest.len();
        };
        let mut recalls = Vec::new();
        for Group { rows, guests } in groups {
            let (index, is_small) = (Index::new(matrix, rows.iter().copied())?, rows.len() <= SMALL_ROWS);
            let is_exact = search == Search::Exact || search == Search::Auto && is_small;
            let (probes, recall) = if is_exact { (index.cells.len(), None) } else { index.calibrate(k + 1) };
            recalls.extend(recall);
            if is_exact && is_small {
                index.all_pairs(k + 1, advance, take)?;
            } else {
                index.probe_all(&Vec::from_iter(index.rows()), k + 1, probes, advance, take)?;
            }
            index.probe_all(guests, k, probes, advance, take)?;
        }
        let mut graph = Graph::from_degrees(std::iter::repeat_n(k, matrix.rows()), edges);
        graph.retain_rows(|row, _| degrees[row as usize]);
        Ok(Self { graph, recall: recalls.into_iter().min_by(f64::total_cmp) })
    }
}

#[cfg(test)]
mod tests {
    use sensemill_base::keep_best;

    use super::*;
    use crate::vectors::cosine;

    /// Points around twenty centres, of many lengths.
    fn clustered(rows: usize) -> Matrix {
        let mut rng = fastrand::Rng::with_seed(3);
        let centres: Vec<[f32; 11]> = (0..20).map(|_| [(); 11].map(|()| rng.f32() - 0.5)).collect();
        let point =
            |row: usize| centres[row % 20].map(|value| (value + (rng.f32() - 0.5) / 2.0) * (1 + row % 7) as f32);
        Matrix::from_rows(11, (0..rows).map(point)).unwrap()
    }

    fn plain_scan(matrix: &Matrix, row: u32, k: usize) -> Vec<u32> {
        let others = (0..matrix.rows() as u32).filter(|&other| other != row);
        let mut all = others.map(|other| Scored::new(other, cosine(matrix.row(row), matrix.row(other)))).collect();
        keep_best(&mut all, k, Scored::best_first);
        ids(&all)
    }

    fn nearest(query: &[f32], matrix: &Matrix, k: usize) -> Vec<Scored> {
        Index::new(matrix, 0..matrix.rows() as u32).unwrap().nearest(&[query], k).remove(0)
    }

    fn ids(nearest: &[Scored]) -> Vec<u32> {
        nearest.iter().map(|near| near.id).collect()
    }

    #[test]
    fn the_exact_searches_agree_with_a_plain_scan_and_the_approximate_one_knows_its_recall() {
        let matrix = clustered(1300);
        let exact = Neighbors::of_all(&matrix, 12, Search::Exact, &|_| Ok(())).unwrap();
        for row in (0..1300).step_by(37) {
            assert_eq!(ids(&exact.graph[row]), plain_scan(&matrix, row, 12));
        }
        assert_eq!(nearest(matrix.row(5), &matrix, 13)[1..], exact.graph[5]);
        let rough = Neighbors::of_all(&matrix, 12, Search::Approximate, &|_| Ok(())).unwrap();
        let found = exact.graph.edges().filter(|(row, near)| rough.graph[*row].contains(near)).count();
        let recall = found as f64 / exact.graph.edge_count() as f64;
        assert!(exact.recall.is_none() && recall > 0.95 && (recall - rough.recall.unwrap()).abs() < 0.02, "{recall}");
    }

    #[test]
    fn few_rows_and_a_row_of_zeros_give_no_padding() {
        let matrix = Matrix::from_rows(2, [1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 1.0, -1.0, 0.1].chunks(2)).unwrap();
        for search in [Search::Exact, Search::Approximate] {
            let graph = Neighbors::of_all(&matrix, 200, search, &|_| Ok(())).unwrap().graph;
            assert_eq!((ids(&graph[0]), ids(&graph[1])), (vec![2, 3, 4], vec![]));
        }
        assert_eq!(nearest(&[0.0, 0.0], &matrix, 3), []);
        assert_eq!(nearest(&[1.0, 0.0], &Matrix::zeroed(0, 2).unwrap(), 3), []);
    }

    #[test]
    fn ties_among_many_equal_rows_break_by_id() {
        let matrix = Matrix::from_rows(2, std::iter::repeat_n([0.6, 0.8], 700)).unwrap();
        assert_eq!(ids(&Neighbors::of_all(&matrix, 3, Search::Exact, &|_| Ok(())).unwrap().graph[600]), [0, 1, 2]);
    }
}
