//! Matrices that threads read and update with no locks (Recht et al. 2011).
//!
//! Two threads seldom touch one row at once. When they do an update is lost or half seen, which gradient descent takes
//! as noise. So results vary from run to run, except on one thread.
//!
//! The values are atomics, and no reference to a float in them ever exists. Rust has no atomic access to a whole
//! register, and the compiler does not vectorise single ones. So the race is confined to the `unsafe` copies below,
//! which rely on what every target guarantees: an aligned four bytes are read or written whole. Any bits are a float,
//! and no address or length depends on one without a check of its bounds.

use std::sync::atomic::AtomicU32;

use rten_simd::ops::NumOps;

/// Rows that are read a register at a time are padded with zeros to a multiple of this: one cache line, and the widest register.
pub(super) const LANES: usize = 16;

/// A float that threads share. It is opaque outside this file.
#[repr(transparent)]
pub struct Shared(AtomicU32);

pub type Row<'a> = &'a [Shared];

/// Lends floats to the kernels, which treat a thread's own rows as they do a matrix's.
#[inline(always)]
pub(super) fn share(values: &mut [f32]) -> Row<'_> {
    const { assert!(size_of::<Shared>() == size_of::<f32>() && align_of::<Shared>() == align_of::<f32>()) };
    // SAFETY: the two are laid out alike, any bits are valid for both, and the borrow is exclusive while it lasts.
    unsafe { std::slice::from_raw_parts(values.as_mut_ptr().cast(), values.len()) }
}

pub struct Hogwild<'a> {
    values: Row<'a>,
    width: usize,
}

impl<'a> Hogwild<'a> {
    pub fn new(values: &'a mut [f32], width: usize) -> Self {
        Self { values: share(values), width }
    }

    #[inline]
    pub(super) fn row(&self, row: u32) -> Row<'a> {
        &self.values[row as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn read(&self, row: u32, into: &mut [f32]) {
        // SAFETY: both are a row long, and `into` is borrowed exclusively. The race is the one stated above.
        unsafe { floats(self.row(row)).copy_to_nonoverlapping(into[..self.width].as_mut_ptr(), self.width) }
    }

    #[inline]
    pub fn write(&self, row: u32, values: &[f32]) {
        // SAFETY: likewise, as no `&[f32]` can point into the matrix.
        unsafe { floats(self.row(row)).copy_from_nonoverlapping(values[..self.width].as_ptr(), self.width) }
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
    // SAFETY: the slice is a register long. The race is the one stated above.
    unsafe { ops.load_ptr(floats(&row[register * ops.len()..(register + 1) * ops.len()])) }
}

#[inline(always)]
pub(super) fn store<O: NumOps<f32>>(ops: O, row: Row, register: usize, values: O::Simd) {
    // SAFETY: likewise.
    unsafe { ops.store_ptr(values, floats(&row[register * ops.len()..(register + 1) * ops.len()])) }
}

/// Atomics may be written through a shared reference.
#[inline(always)]
fn floats(row: Row) -> *mut f32 {
    row.as_ptr().cast_mut().cast()
}
