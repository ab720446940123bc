//! The exact search of an index for its own rows. Each two cells are multiplied once, for the rows of both.

use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Result, Scored};

use super::index::{Cell, Index};
use super::quantized::{Queries, Rows};
use super::shortlist::{Scratch, Shortlists, Wanted};
use crate::vectors::Advance;

impl Index<'_> {
    /// Hands `take` each row's `k` nearest, itself among them. `advance` is told of as much work as there are rows.
    pub(super) fn all_pairs(&self, k: usize, advance: Advance, take: impl Fn(u32, Vec<Scored>) + Sync) -> Result<()> {
        let new_lists = |cell: &Cell| Mutex::new(Shortlists::new(cell.rows.len(), Wanted { k, slack: self.slack }));
        let lists: Vec<_> = self.cells.iter().map(new_lists).collect();
        let quantized = |cell: &Cell| Queries::new(self.vectors(&cell.rows).into_iter()).into_rows();
        let rows: Vec<Rows> = self.cells.par_iter().map(quantized).collect();
        let compare = |scratch: &mut Scratch, &[first, second]: &[usize; 2]| {
            rows[first].times(&self.cells[second].columns, &mut scratch.products);
            // The earlier cell is always locked first.
            let mut own = lists[first].lock().expect("no holder panics");
            let mut others = (first != second).then(|| lists[second].lock().expect("no holder panics"));
            let mirror = others.as_deref_mut().map(|lists| (lists, &self.cells[first].rows[..]));
            scratch.offer(&rows[first].steps, |row| row, &mut own, &self.cells[second], mirror);
        };
        // Waves keep the pairs roughly in order. There is one for each cell, whose rows measure its progress.
        let pairs = self.pairs_of_cells();
        for (wave, cell) in self.cells.iter().enumerate() {
            let bound = |wave: usize| wave * pairs.len() / self.cells.len();
            pairs[bound(wave)..bound(wave + 1)].par_iter().for_each_init(Scratch::default, compare);
            advance(cell.rows.len() as u64)?;
        }
        self.cells.par_iter().zip(lists).for_each(|(cell, lists)| {
            let mut lists = lists.into_inner().expect("no holder panics");
            for (at, &row) in cell.rows.iter().enumerate() {
                take(row, self.rescored(self.matrix.row(row), lists.take(at), k));
            }
        });
        Ok(())
    }

    /// The most alike come first, and the earlier cell of each pair.
    fn pairs_of_cells(&self) -> Vec<[usize; 2]> {
        let mut pairs: Vec<(usize, Scored)> = Vec::new();
        for (cell, others) in self.cell_cosines(&Vec::from_iter(self.centroids.each_row())).enumerate() {
            pairs.extend(others[cell..].iter().map(|&other| (cell, other)));
        }
        pairs.sort_by(|a, b| a.1.best_first(&b.1));
        pairs.into_iter().map(|(cell, other)| [cell, other.id as usize]).collect()
    }
}
