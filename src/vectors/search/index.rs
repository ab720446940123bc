//! Vectors in cells of like ones, searched a block at a time.
//!
//! Products of bytes give rough cosines. Whatever comes within their error of a query's k-th best is then scored in
//! floats. A query's nearest cells come first, so that most later candidates fall at once below its floor.

use rayon::prelude::*;
use sensemill_base::{Result, Scored, keep_best, prefetch};
use sensemill_table::Matrix;

use super::quantized::Columns;
use crate::vectors::{dot, kmeans, nearest_centroids, norm, normalize, products};

/// The mean size of a cell. A larger one is cut into pieces of `MOST_ROWS`, whose products stay in the cache.
const CELL_ROWS: usize = 384;
pub(super) const MOST_ROWS: usize = 512;
const SAMPLES_PER_CELL: usize = 40;
const ROWS_AT_ONCE: usize = 4096;
const KMEANS_ROUNDS: usize = 5;
/// In steps of the bytes. A rough cosine errs by 0.4 of one as a rule, so this is five standard deviations.
const SLACK: f32 = 2.0;

pub struct Index<'a> {
    pub(super) matrix: &'a Matrix,
    /// For each row of the matrix, 1 over its length.
    scales: Vec<f32>,
    pub(super) cells: Vec<Cell>,
    /// A unit vector for each cell.
    pub(super) centroids: Matrix,
    pub(super) slack: f32,
}

pub(super) struct Cell {
    pub(super) rows: Vec<u32>,
    pub(super) columns: Columns,
}

pub(in crate::vectors) fn unit_rows<'a>(
    dimensions: usize,
    rows: impl ExactSizeIterator<Item = &'a [f32]>,
) -> Result<Matrix> {
    let mut units = Matrix::from_rows(dimensions, rows)?;
    units.chunks_exact_mut(dimensions).for_each(normalize);
    Ok(units)
}

/// Groups the rows by k-means on a sample, and gives each group's direction.
fn group(matrix: &Matrix, rows: &[u32]) -> Result<(Matrix, Vec<Vec<u32>>)> {
    let (mut rng, count) = (fastrand::Rng::with_seed(0), rows.len().div_ceil(CELL_ROWS));
    let units = |rows: &[u32]| unit_rows(matrix.dimensions(), rows.iter().map(|&row| matrix.row(row)));
    let sample = units(&rng.choose_multiple(rows.iter().copied(), count * SAMPLES_PER_CELL))?;
    let directions = unit_rows(matrix.dimensions(), kmeans(&sample, count, KMEANS_ROUNDS, &mut rng)?.each_row())?;
    let mut groups = vec![Vec::new(); directions.rows()];
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let nearest = nearest_centroids(&units(rows)?, &directions);
        rows.iter().zip(nearest).for_each(|(&row, group)| groups[group as usize].push(row));
    }
    Ok((directions, groups))
}

pub(super) fn has_direction(vector: &[f32]) -> bool {
    norm(vector).is_normal()
}

impl<'a> Index<'a> {
    /// Of these rows of the matrix, less those that are all zeros.
    pub fn new(matrix: &'a Matrix, rows: impl IntoIterator<Item = u32>) -> Result<Self> {
        let rows: Vec<u32> = rows.into_iter().filter(|&row| has_direction(matrix.row(row))).collect();
        let (directions, groups) = group(matrix, &rows)?;
        let (mut centroids, mut pieces) = (Vec::new(), Vec::new());
        for (direction, group) in directions.each_row().zip(&groups).filter(|(_, group)| !group.is_empty()) {
            for piece in group.chunks(group.len().div_ceil(group.len().div_ceil(MOST_ROWS))) {
                centroids.push(direction);
                pieces.push(piece);
            }
        }
        let columns = |rows: &[u32]| Columns::new(rows.iter().map(|&row| matrix.row(row)), matrix.dimensions());
        let cells: Vec<Cell> =
            pieces.into_par_iter().map(|rows| Cell { columns: columns(rows), rows: rows.to_vec() }).collect();
        let squares: f32 = cells.iter().map(|cell| dot(&cell.columns.steps, &cell.columns.steps)).sum();
        let mut scales = vec![0.0; matrix.rows()];
        rows.iter().for_each(|&row| scales[row as usize] = norm(matrix.row(row)).recip());
        let centroids = Matrix::from_rows(matrix.dimensions(), centroids.iter())?;
        Ok(Self { matrix, scales, cells, centroids, slack: SLACK * (squares / rows.len() as f32).sqrt() })
    }

    /// Its rows of the matrix, with like ones together.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().flat_map(|cell| cell.rows.iter().copied())
    }

    pub(super) fn vectors(&self, rows: &[u32]) -> Vec<&[f32]> {
        rows.iter().map(|&row| self.matrix.row(row)).collect()
    }

    /// For each query, every cell with the product of its centroid.
    pub(super) fn cell_cosines(&self, queries: &[&[f32]]) -> impl Iterator<Item = Vec<Scored>> {
        let mut all = Vec::new();
        products(&queries.concat(), &self.centroids, self.centroids.dimensions(), &mut all);
        let cells = self.cells.len();
        let scored = move |query: usize| {
            (0..).zip(&all[query * cells..][..cells]).map(|(id, &score)| Scored::new(id, score)).collect()
        };
        (0..queries.len()).map(scored)
    }

    /// The `k` best of the candidates, by their true cosines.
    pub(super) fn rescored(&self, query: &[f32], mut candidates: Vec<Scored>, k: usize) -> Vec<Scored> {
        let scale = norm(query).recip();
        for at in 0..candidates.len() {
            let ahead = candidates.get(at + 4).map_or(&[][..], |ahead| self.matrix.row(ahead.id));
            ahead.as_chunks::<16>().0.iter().for_each(|line| prefetch(line));
            let Scored { id, score } = &mut candidates[at];
            *score = (dot(query, self.matrix.row(*id)) * (scale * self.scales[*id as usize])).clamp(-1.0, 1.0);
        }
        keep_best(&mut candidates, k, Scored::best_first);
        candidates
    }
}
