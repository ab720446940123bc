//! The search for queries from outside, in all cells or only in the nearest.

use rayon::prelude::*;
use sensemill_base::{Result, Scored, sort_best_first};

use super::index::{Index, MOST_ROWS, has_direction};
use super::quantized::Queries;
use super::shortlist::{Scratch, Shortlists, Wanted};
use crate::vectors::Advance;

/// The cells of each query that are searched before any others.
const FIRST_CELLS: usize = 3;
const QUERIES_PER_BATCH: usize = 4096;
/// The queries that decide how many cells to probe. As many others then measure the recall.
const TRIAL_QUERIES: usize = 500;
/// The share of the true neighbours that an approximate search sets out to find.
const TARGET_RECALL: f64 = 0.97;

impl Index<'_> {
    /// For each query, the `k` rows of greatest cosine, best first. A query of zeros has none.
    pub fn nearest(&self, queries: &[&[f32]], k: usize) -> Vec<Vec<Scored>> {
        let batch = queries.len().div_ceil(rayon::current_num_threads()).clamp(1, QUERIES_PER_BATCH);
        queries.par_chunks(batch).flat_map_iter(|queries| self.probe(queries, k, self.cells.len())).collect()
    }

    /// The same, looking only in each query's `probes` nearest cells.
    fn probe(&self, queries: &[&[f32]], k: usize, probes: usize) -> Vec<Vec<Scored>> {
        let mut visitors = vec![Vec::new(); 2 * self.cells.len()];
        for (query, cells) in (0..).zip(self.nearest_cells(queries, probes)) {
            let is_wanted = k > 0 && has_direction(queries[query as usize]);
            for (place, cell) in cells.into_iter().enumerate().filter(|_| is_wanted) {
                visitors[cell as usize + if place < FIRST_CELLS { 0 } else { self.cells.len() }].push(query);
            }
        }
        let (all, mut scratch) = (Queries::new(queries.iter().copied()), Scratch::default());
        let mut lists = Shortlists::new(queries.len(), Wanted { k, slack: self.slack });
        for (cell, visitors) in self.cells.iter().cycle().zip(&visitors) {
            for visitors in visitors.chunks(MOST_ROWS) {
                let chosen = all.select(visitors).into_rows();
                chosen.times(&cell.columns, &mut scratch.products);
                scratch.offer(&chosen.steps, |row| visitors[row] as usize, &mut lists, cell, None);
            }
        }
        queries.iter().enumerate().map(|(at, query)| self.rescored(query, lists.take(at), k)).collect()
    }

    /// For each query, its `count` nearest cells. The nearest few of them come first.
    fn nearest_cells(&self, queries: &[&[f32]], count: usize) -> impl Iterator<Item = Vec<u32>> {
        self.cell_cosines(queries).map(move |mut cells| {
            if count < cells.len() {
                cells.select_nth_unstable_by(count, Scored::best_first);
                cells.truncate(count);
            }
            if FIRST_CELLS < cells.len() {
                cells.select_nth_unstable_by(FIRST_CELLS, Scored::best_first);
            }
            cells.into_iter().map(|cell| cell.id).collect()
        })
    }

    /// For each of the queries' true neighbours, how many cells must be probed to find it.
    fn probes_needed(&self, queries: &[&[f32]], neighbors: &[Vec<Scored>]) -> Vec<usize> {
        let mut homes = vec![0; self.matrix.rows()];
        (0..).zip(&self.cells).for_each(|(at, cell)| cell.rows.iter().for_each(|&row| homes[row as usize] = at));
        let mut needed = Vec::new();
        for (mut cells, neighbors) in self.cell_cosines(queries).zip(neighbors) {
            let own: Vec<Scored> = neighbors.iter().map(|near| cells[homes[near.id as usize]]).collect();
            sort_best_first(&mut cells);
            needed.extend(own.iter().map(|own| cells.partition_point(|cell| cell.best_first(own).is_le())));
        }
        needed
    }

    pub(super) fn probe_all(
        &self,
        rows: &[u32],
        k: usize,
        probes: usize,
        advance: Advance,
        take: impl Fn(u32, Vec<Scored>) + Sync,
    ) -> Result<()> {
        rows.par_chunks(QUERIES_PER_BATCH).try_for_each(|rows| {
            rows.iter().zip(self.probe(&self.vectors(rows), k, probes)).for_each(|(&row, nearest)| take(row, nearest));
            advance(rows.len() as u64)
        })
    }

    /// The cells to probe for the target recall, and the recall that other queries have with that many.
    pub(super) fn calibrate(&self, k: usize) -> (usize, Option<f64>) {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut sample = rng.choose_multiple(self.rows(), 2 * TRIAL_QUERIES);
        rng.shuffle(&mut sample);
        let (trial, test) = sample.split_at(sample.len() / 2);
        let true_neighbors = |rows: &[u32]| {
            let mut all = self.nearest(&self.vectors(rows), k);
            all.iter_mut().zip(rows).for_each(|(nearest, &row)| nearest.retain(|near| near.id != row));
            all
        };
        let mut needed = self.probes_needed(&self.vectors(trial), &true_neighbors(trial));
        needed.sort_unstable();
        let probes = needed.get((needed.len() as f64 * TARGET_RECALL) as usize).copied().unwrap_or(self.cells.len());
        let (expected, found) = (true_neighbors(test), self.probe(&self.vectors(test), k, probes));
        let missed = |(expected, found): (&Vec<Scored>, &Vec<Scored>)| {
            expected.iter().filter(|near| !found.contains(near)).count()
        };
        let missed: usize = expected.iter().zip(&found).map(missed).sum();
        (probes, Some(1.0 - missed as f64 / expected.iter().map(Vec::len).sum::<usize>().max(1) as f64))
    }
}
