//! Rows in the order of their arrival, packed, in buffers that go to disk when memory is short.

use sensemill_base::{Buffer, Error, Result};
use sensemill_table::{ColumnType, Schema};

use super::Row;

const CHUNK_ROWS: usize = 1 << 18;

pub struct Store {
    columns: usize,
    /// The columns whose high halves follow the row's low halves.
    wide: Vec<usize>,
    chunks: Vec<Buffer<u32>>,
    len: usize,
}

impl Store {
    pub fn new(schema: &Schema) -> Self {
        let columns = schema.columns.len();
        let wide = (0..columns).filter(|&at| schema.columns[at].kind == ColumnType::Int64).collect();
        Self { columns, wide, chunks: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn stride(&self) -> usize {
        self.columns + self.wide.len()
    }

    pub fn push(&mut self, row: &Row) -> Result<()> {
        if self.len == u32::MAX as usize {
            return Err(Error::Failed(format!("a supplied table holds at most {} rows", u32::MAX)));
        }
        let stride = self.stride();
        if self.len.is_multiple_of(CHUNK_ROWS) {
            self.chunks.push(Buffer::zeroed(CHUNK_ROWS * stride)?);
        }
        let cells = &mut self.chunks[self.len / CHUNK_ROWS][self.len % CHUNK_ROWS * stride..][..stride];
        let halves = row.0[..self.columns].iter().copied().chain(self.wide.iter().map(|&at| row.0[at] >> 32));
        cells.iter_mut().zip(halves).for_each(|(cell, half)| *cell = half as u32);
        self.len += 1;
        Ok(())
    }

    pub fn get(&self, index: usize) -> Row {
        let cells = &self.chunks[index / CHUNK_ROWS][index % CHUNK_ROWS * self.stride()..][..self.stride()];
        let mut row = Row::EMPTY;
        for (value, &cell) in row.0.iter_mut().zip(&cells[..self.columns]).filter(|(_, cell)| **cell != u32::MAX) {
            *value = cell.into();
        }
        for (&at, &high) in self.wide.iter().zip(&cells[self.columns..]) {
            row.0[at] = u64::from(high) << 32 | u64::from(cells[at]);
        }
        row
    }
}
