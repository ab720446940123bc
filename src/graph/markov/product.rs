//! The sparse product, for sixteen rows at a time. The walks from neighbouring nodes pass through much the same nodes,
//! so a block of them reads each row of the right side once, and one vector operation serves all sixteen.

use sensemill_base::{Result, Scored, keep_best};

use super::flow::{Flow, Rows};
use super::pruning::{CUTOFF, prune};
use super::row::Row;

const LANES: usize = 16;

/// `left` times `right`, pruned. Each row passes through `finish` before it is stored, and `go_on` may stop the work.
pub fn product(
    left: &Flow,
    right: &Flow,
    go_on: impl Fn() -> Result<()> + Sync,
    finish: impl Fn(&mut Row) + Sync,
) -> Result<Flow> {
    Flow::new(&neighbors_together(left), LANES, |nodes| {
        go_on()?;
        let (mut multiplier, mut rows) = (Multiplier::new(left.len()), Rows::new());
        for block in nodes.chunks(LANES) {
            for row in multiplier.multiply(block.iter().map(|&node| &left[node]), right) {
                finish(row);
                rows.push(row);
            }
        }
        Ok(rows)
    })
}

/// All nodes, with each block filled from the heaviest entries of those already in it.
fn neighbors_together(flow: &Flow) -> Vec<u32> {
    let (mut order, mut is_placed, mut free) = (Vec::with_capacity(flow.len()), vec![false; flow.len()], Vec::new());
    let (mut unplaced, mut next) = (0..flow.len() as u32, 0);
    while order.len() < flow.len() {
        free.clear();
        if let Some(&node) = order.get(next) {
            free.extend(flow[node].iter().filter(|entry| !is_placed[entry.id as usize]));
            keep_best(&mut free, LANES - order.len() % LANES, Scored::best_first);
            next += 1;
        } else {
            free.extend(unplaced.find(|&node| !is_placed[node as usize]).map(|node| Scored::new(node, 0.0)));
        }
        free.iter().for_each(|entry| is_placed[entry.id as usize] = true);
        order.extend(free.iter().map(|entry| entry.id));
        next = next.max(order.len() / LANES * LANES);
    }
    order
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

/// A block of rows, as the lanes of each column that any of them has.
struct Block {
    /// For each node, its place among the columns, from 1; or 0.
    places: Vec<u32>,
    ids: Vec<u32>,
    columns: Vec<Lanes>,
}

impl Block {
    fn new(nodes: usize) -> Self {
        Self { places: vec![0; nodes], ids: Vec::new(), columns: Vec::new() }
    }

    fn clear(&mut self) {
        self.ids.drain(..).for_each(|id| self.places[id as usize] = 0);
        self.columns.clear();
    }

    #[inline(always)]
    fn column(&mut self, id: u32) -> &mut [f32; LANES] {
        let place = &mut self.places[id as usize];
        if *place == 0 {
            self.ids.push(id);
            self.columns.push(Lanes::default());
            *place = self.ids.len() as u32;
        }
        &mut self.columns[*place as usize - 1].0
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = (u32, [f32; LANES])> {
        self.ids.iter().zip(&self.columns).map(|(&id, lanes)| (id, lanes.0))
    }
}

struct Multiplier {
    left: Block,
    sums: Block,
    rows: [Row; LANES],
}

impl Multiplier {
    fn new(nodes: usize) -> Self {
        Self { left: Block::new(nodes), sums: Block::new(nodes), rows: Default::default() }
    }

    fn multiply<'a>(&mut self, rows: impl ExactSizeIterator<Item = &'a [Scored]>, right: &Flow) -> &mut [Row] {
        let count = rows.len();
        self.left.clear();
        self.sums.clear();
        for (lane, row) in rows.enumerate() {
            row.iter().for_each(|entry| self.left.column(entry.id)[lane] = entry.score);
        }
        accumulate(&self.left, right, &mut self.sums);
        split_lanes(&self.sums, &mut self.rows);
        for (lane, row) in self.rows[..count].iter_mut().enumerate() {
            prune(
                row,
                self.sums.iter().map(|(id, sums)| Scored::new(id, sums[lane])).filter(|entry| entry.score > 0.0),
            );
        }
        &mut self.rows[..count]
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn accumulate(left: &Block, right: &Flow, sums: &mut Block) {
    for (via, shares) in left.iter() {
        for entry in &right[via] {
            let (sums, share) = (sums.column(entry.id), entry.score);
            for lane in 0..LANES {
                sums[lane] += shares[lane] * share;
            }
        }
    }
}

/// Each lane's entries from `CUTOFF` up.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn split_lanes(sums: &Block, rows: &mut [Row; LANES]) {
    rows.iter_mut().for_each(Row::clear);
    for (id, sums) in sums.iter() {
        let mut lanes = 0u16;
        for (lane, &sum) in sums.iter().enumerate() {
            lanes |= u16::from(sum >= CUTOFF) << lane;
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            rows[lane].push(Scored::new(id, sums[lane]));
            lanes &= lanes - 1;
        }
    }
}
