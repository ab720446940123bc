//! The matrix of walks. Its rows differ in length and are made on many threads, so it lies in pieces.

use std::ops::Index;

use rayon::prelude::*;
use sensemill_base::{Buffer, Result, Scored};

/// From this many entries a piece counts against the memory budget. For an ego network's, mapping would cost more
/// than the product.
const LARGE_PIECE: usize = 1 << 16;

pub struct Flow {
    pieces: Vec<Piece>,
    /// For each node, its piece and its row there.
    places: Vec<[u32; 2]>,
}

struct Piece {
    entries: Entries,
    /// Where each row starts, and then where the last ends.
    bounds: Vec<usize>,
}

enum Entries {
    Small(Vec<Scored>),
    Large(Buffer<Scored>),
}

/// A piece that is being filled.
pub struct Rows {
    entries: Vec<Scored>,
    bounds: Vec<usize>,
}

impl Rows {
    pub fn new() -> Self {
        Self { entries: Vec::new(), bounds: vec![0] }
    }

    pub fn push(&mut self, row: &[Scored]) {
        self.entries.extend_from_slice(row);
        self.bounds.push(self.entries.len());
    }

    fn finish(self) -> Result<Piece> {
        let Self { entries, bounds } = self;
        if entries.len() < LARGE_PIECE {
            return Ok(Piece { entries: Entries::Small(entries), bounds });
        }
        let mut buffer = Buffer::zeroed(entries.len())?;
        buffer.copy_from_slice(&entries);
        Ok(Piece { entries: Entries::Large(buffer), bounds })
    }
}

impl Flow {
    /// `order` holds each node once, and `rows_of` makes the rows of a run of them, whose length `block` divides.
    pub fn new(order: &[u32], block: usize, rows_of: impl Fn(&[u32]) -> Result<Rows> + Sync) -> Result<Self> {
        // Few enough that each can afford scratch space for all nodes.
        let length = (order.len() / 128).max(512).next_multiple_of(block);
        let pieces = order.par_chunks(length).with_max_len(1).map(|nodes| rows_of(nodes)?.finish());
        let mut places = vec![[0; 2]; order.len()];
        for (at, &node) in order.iter().enumerate() {
            places[node as usize] = [(at / length) as u32, (at % length) as u32];
        }
        Ok(Self { pieces: pieces.collect::<Result<_>>()?, places })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }
}

impl Index<u32> for Flow {
    type Output = [Scored];

    #[inline]
    fn index(&self, node: u32) -> &[Scored] {
        let [piece, row] = self.places[node as usize].map(|place| place as usize);
        let Piece { entries, bounds } = &self.pieces[piece];
        match entries {
            Entries::Small(entries) => &entries[bounds[row]..bounds[row + 1]],
            Entries::Large(entries) => &entries[bounds[row]..bounds[row + 1]],
        }
    }
}
