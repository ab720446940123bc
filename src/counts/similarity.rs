//! Each row's most similar rows of a sparse matrix: a row-by-row product into a dense accumulator.

use crate::base::{Buffer, Result, Scored, keep_best};
use crate::graph::Graph;

const LANES: usize = 32;

/// The columns of some rows of a matrix: the rows that may be each other's neighbours.
pub struct SimilarityIndex {
    rows: Vec<u32>,
    /// For each of `rows`, its weights in `columns`.
    weights: Graph,
    /// For each feature that two rows share, positions in `rows` with their weights.
    columns: Graph,
}

#[derive(Default)]
pub struct SimilarityScratch {
    sums: Vec<f32>,
    best: Vec<Scored>,
}

impl SimilarityIndex {
    /// Indexes `rows`, which rise. As a neighbour, a row's weights are multiplied by `appeal`, and a column keeps only
    /// its `column_limit` heaviest rows.
    pub fn new(
        matrix: &Graph,
        features: usize,
        rows: Vec<u32>,
        column_limit: usize,
        appeal: impl Fn(u32) -> f32,
    ) -> Result<Self> {
        let mut column_ids = vec![0u32; if rows.is_empty() { 0 } else { features }];
        rows.iter().flat_map(|&row| &matrix[row]).for_each(|cell| column_ids[cell.id as usize] += 1);
        let (mut column_count, mut cell_count) = (0, 0);
        for id in &mut column_ids {
            let width = std::mem::replace(id, u32::MAX) as usize;
            if width > 1 {
                (*id, column_count, cell_count) = (column_count, column_count + 1, cell_count + width);
            }
        }
        let (mut cells, mut degrees, mut filled) = (Buffer::zeroed(cell_count)?, Vec::new(), 0);
        for &row in &rows {
            let renumbered = matrix[row].iter().map(|cell| Scored::new(column_ids[cell.id as usize], cell.score));
            let shared = renumbered.filter(|cell| cell.id != u32::MAX);
            let degree = cells[filled..].iter_mut().zip(shared).map(|(slot, cell)| *slot = cell).count();
            degrees.push(degree);
            filled += degree;
        }
        let weights = Graph::from_degrees(degrees, cells);
        let appeals: Vec<f32> = rows.iter().map(|&row| appeal(row)).collect();
        let flipped =
            weights.edges().map(|(row, cell)| (cell.id, Scored::new(row, cell.score * appeals[row as usize])));
        let mut columns = Graph::from_edges(column_count as usize, flipped)?;
        columns.retain_rows(|_, column| {
            if column.len() > column_limit {
                column.select_nth_unstable_by(column_limit, Scored::best_first);
                column[..column_limit].sort_unstable_by_key(|cell| cell.id);
            }
            column.len().min(column_limit)
        });
        Ok(Self { rows, weights, columns })
    }

    /// The `k` other rows with the greatest dot product, if that is `least` or more; best first.
    pub fn nearest<'s>(&self, row: u32, k: usize, least: f32, scratch: &'s mut SimilarityScratch) -> &'s [Scored] {
        let SimilarityScratch { sums, best } = scratch;
        best.clear();
        let Ok(position) = self.rows.binary_search(&row) else { return best };
        let size = self.rows.len().next_multiple_of(LANES);
        sums.resize(sums.len().max(size), 0.0);
        let (sums, cells, mut products) = (&mut sums[..size], &self.weights[position as u32], 0);
        for cell in cells {
            let column = &self.columns[cell.id];
            column.iter().for_each(|other| sums[other.id as usize] += cell.score * other.score);
            products += column.len();
        }
        sums[position] = 0.0;
        let mut top = Top { best, k, bar: least.max(f32::MIN_POSITIVE) };
        // Both ways leave the sums zero for the next row.
        if products * 12 > size {
            drain_all(sums, &mut top);
        } else {
            for other in cells.iter().flat_map(|cell| &self.columns[cell.id]) {
                top.offer(other.id, std::mem::take(&mut sums[other.id as usize]));
            }
        }
        keep_best(best, k, Scored::best_first);
        best.iter_mut().for_each(|neighbor| neighbor.id = self.rows[neighbor.id as usize]);
        best
    }
}

/// Collects candidates, and raises its bar whenever it holds twice what is wanted.
struct Top<'a> {
    best: &'a mut Vec<Scored>,
    k: usize,
    bar: f32,
}

impl Top<'_> {
    #[inline]
    fn offer(&mut self, id: u32, score: f32) {
        if score >= self.bar {
            self.best.push(Scored::new(id, score));
            if self.best.len() > 2 * self.k {
                self.bar = self.best.select_nth_unstable_by(self.k, Scored::best_first).1.score;
                self.best.truncate(self.k);
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn drain_all(sums: &mut [f32], top: &mut Top) {
    for (block, first) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip((0..).step_by(LANES)) {
        let mut passing =
            block.iter().enumerate().fold(0u32, |mask, (lane, &sum)| mask | u32::from(sum >= top.bar) << lane);
        while passing != 0 {
            let lane = passing.trailing_zeros();
            top.offer(first + lane, block[lane as usize]);
            passing &= passing - 1;
        }
        *block = [0.0; LANES];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_equal_those_of_dense_dot_products() {
        let mut rng = fastrand::Rng::with_seed(3);
        // The sparse matrix drains by revisiting columns, and the dense one by scanning.
        for (features, density) in [(400, 0.004), (40, 0.3)] {
            let mut cell = || if rng.f32() < density { rng.u8(1..4).into() } else { 0.0 };
            let dense: Vec<Vec<f32>> = (0..300).map(|_| (0..features).map(|_| cell()).collect()).collect();
            let cells = (0..)
                .zip(&dense)
                .flat_map(|(row, cells)| (0..).zip(cells).map(move |(id, &weight)| (row, Scored::new(id, weight))));
            let matrix = Graph::from_edges(300, cells.filter(|(_, cell)| cell.score > 0.0)).unwrap();
            let rows: Vec<u32> = (0..300).filter(|row| row % 7 != 0).collect();
            let index = SimilarityIndex::new(&matrix, features, rows.clone(), usize::MAX, |_| 1.0).unwrap();
            let mut scratch = SimilarityScratch::default();
            for &row in &rows {
                let dot = |other: u32| dense[row as usize].iter().zip(&dense[other as usize]).map(|(a, b)| a * b).sum();
                let mut expected: Vec<_> = rows.iter().map(|&other| Scored::new(other, dot(other))).collect();
                expected.retain(|other| other.id != row && other.score >= 2.0);
                expected.sort_by(|a, b| b.score.total_cmp(&a.score));
                expected.truncate(5);
                assert_eq!(index.nearest(row, 5, 2.0, &mut scratch), expected);
            }
        }
    }
}
