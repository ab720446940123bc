use std::cell::Cell;

use rten_simd::ops::NumOps;

/// Rows that are read a register at a time are padded with zeros to a multiple of this: one cache line, and the widest register.
pub(super) const LANES: usize = 16;

pub type Row<'a> = &'a [Cell<f32>];

/// A matrix that threads read and update with no locks (Recht et al. 2011).
///
/// Two threads seldom touch one row at once. When they do an update is lost or half seen, which gradient descent takes
/// as noise. So results vary from run to run, except on one thread.
pub struct Hogwild<'a> {
    cells: &'a [Cell<f32>],
    width: usize,
}

// SAFETY: the races are meant. Cells are only copied in and out, and any bits are a valid float.
unsafe impl Sync for Hogwild<'_> {}

impl<'a> Hogwild<'a> {
    pub fn new(values: &'a mut [f32], width: usize) -> Self {
        Self { cells: Cell::from_mut(values).as_slice_of_cells(), width }
    }

    #[inline]
    pub fn row(&self, row: u32) -> Row<'a> {
        &self.cells[row as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn read(&self, row: u32, into: &mut [f32]) {
        into.iter_mut().zip(self.row(row)).for_each(|(value, cell)| *value = cell.get());
    }

    #[inline]
    pub fn write(&self, row: u32, values: &[f32]) {
        self.row(row).iter().zip(values).for_each(|(cell, &value)| cell.set(value));
    }

    /// Asks for a row that will soon be needed.
    #[inline]
    pub fn prefetch(&self, row: u32) {
        let row = self.row(row);
        for line in 0..size_of_val(row).div_ceil(64) {
            sensemill_base::prefetch(row.as_ptr().cast::<u8>().wrapping_add(64 * line));
        }
    }
}

#[inline(always)]
pub(super) fn load<O: NumOps<f32>>(ops: O, row: Row, register: usize) -> O::Simd {
    // SAFETY: the slice is a register long, and a cell is laid out as its value.
    unsafe { ops.load_ptr(row[register * ops.len()..(register + 1) * ops.len()].as_ptr().cast()) }
}

#[inline(always)]
pub(super) fn store<O: NumOps<f32>>(ops: O, row: Row, register: usize, values: O::Simd) {
    // SAFETY: likewise, and cells may be written through a shared reference.
    unsafe { ops.store_ptr(values, row[register * ops.len()..(register + 1) * ops.len()].as_ptr().cast_mut().cast()) }
}
