//! Each row's most similar rows of a sparse matrix: a row-by-row product into a dense accumulator.

use sensemill_base::{Buffer, Map, Result, Scored, keep_best};

use crate::graph::Graph;

const LANES: usize = 32;

/// The columns of some rows of a matrix: the rows that may be each other's neighbours.
pub struct SimilarityIndex {
    rows: Vec<u32>,
    appeals: Vec<f32>,
    /// For each of `rows`, its weights in `columns`.
    weights: Graph,
    /// For each feature that two rows share, positions in `rows` with their weights.
    columns: Graph,
}

#[derive(Default)]
pub struct SimilarityScratch {
    sums: Vec<f32>,
    best: Vec<Scored>,
    /// A bit for each column.
    marks: Vec<u64>,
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
        Ok(Self { rows, appeals, weights, columns })
    }

    /// The `k` other rows with the greatest dot product, if that is `least` or more; best first.
    pub fn nearest<'s>(&self, row: u32, k: usize, least: f32, scratch: &'s mut SimilarityScratch) -> &'s [Scored] {
        scratch.best.clear();
        if let Ok(position) = self.rows.binary_search(&row) {
            self.search(position, &self.weights[position as u32], k, least, scratch);
        }
        self.as_rows(&mut scratch.best)
    }

    /// The `k` rows that best match the features which none of `nearest` has, with their whole dot products. A word's
    /// main sense can fill its list; what that leaves unexplained leads to the others.
    pub fn nearest_otherwise<'s>(
        &self,
        row: u32,
        nearest: &[Scored],
        k: usize,
        scratch: &'s mut SimilarityScratch,
    ) -> &'s [Scored] {
        scratch.best.clear();
        let Ok(position) = self.rows.binary_search(&row) else { return &scratch.best };
        let (own, mut marks) = (&self.weights[position as u32], std::mem::take(&mut scratch.marks));
        marks.resize(marks.len().max(self.columns.len().div_ceil(64)), 0);
        let bit = |cell: &Scored| (cell.id as usize / 64, 1u64 << (cell.id % 64));
        own.iter().map(bit).for_each(|(word, bit)| marks[word] |= bit);
        let cells = nearest
            .iter()
            .flat_map(|near| self.rows.binary_search(&near.id))
            .flat_map(|near| &self.weights[near as u32]);
        cells.map(bit).for_each(|(word, bit)| marks[word] &= !bit);
        let unexplained: Vec<Scored> =
            own.iter().filter(|cell| marks[bit(cell).0] & bit(cell).1 != 0).copied().collect();
        own.iter().for_each(|cell| marks[bit(cell).0] = 0);
        scratch.marks = marks;
        self.search(position, &unexplained, k, 0.0, scratch);
        let own: Map<u32, f32> = own.iter().map(|cell| (cell.id, cell.score)).collect();
        for other in &mut scratch.best {
            let products = self.weights[other.id].iter().filter_map(|cell| Some(cell.score * own.get(&cell.id)?));
            other.score = products.sum::<f32>() * self.appeals[other.id as usize];
        }
        self.as_rows(&mut scratch.best)
    }

    fn as_rows<'s>(&self, found: &'s mut [Scored]) -> &'s [Scored] {
        found.iter_mut().for_each(|other| other.id = self.rows[other.id as usize]);
        found
    }

    /// Leaves in `scratch.best` the positions that best match `cells`, other than `position`.
    fn search(&self, position: usize, cells: &[Scored], k: usize, least: f32, scratch: &mut SimilarityScratch) {
        let SimilarityScratch { sums, best, .. } = scratch;
        let size = self.rows.len().next_multiple_of(LANES);
        sums.resize(sums.len().max(size), 0.0);
        let sums = &mut sums[..size];
        // Finding all columns first lets their cache misses overlap.
        let columns: Vec<&[Scored]> = cells.iter().map(|cell| &self.columns[cell.id]).collect();
        std::hint::black_box(columns.iter().fold(0, |sum, column| sum ^ column[0].id));
        for (cell, column) in cells.iter().zip(&columns) {
            column.iter().for_each(|other| sums[other.id as usize] += cell.score * other.score);
        }
        sums[position] = 0.0;
        let mut top = Top { best, k, bar: least.max(f32::MIN_POSITIVE) };
        // Both ways leave the sums zero for the next row.
        if columns.iter().map(|column| column.len()).sum::<usize>() * 12 > size {
            drain_all(sums, &mut top);
        } else {
            for other in columns.into_iter().flatten() {
                top.offer(other.id, std::mem::take(&mut sums[other.id as usize]));
            }
        }
        keep_best(best, k, Scored::best_first);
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
    fn unexplained_features_lead_to_other_neighbours() {
        let rows: [&[u32]; 4] = [&[0, 1, 2, 3], &[0, 1, 2], &[0, 1], &[0, 3]];
        let cells = (0..).zip(rows).flat_map(|(row, cells)| cells.iter().map(move |&id| (row, Scored::new(id, 1.0))));
        let index =
            SimilarityIndex::new(&Graph::from_edges(4, cells).unwrap(), 4, vec![0, 1, 2, 3], 9, |_| 1.0).unwrap();
        let mut scratch = SimilarityScratch::default();
        let nearest = index.nearest(0, 1, 0.0, &mut scratch).to_vec();
        assert_eq!(nearest, [Scored::new(1, 3.0)]);
        assert_eq!(index.nearest_otherwise(0, &nearest, 5, &mut scratch), [Scored::new(3, 2.0)]);
    }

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
