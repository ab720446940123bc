//! Rows of floats, stored as NumPy's `.npy`.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::ops::{Deref, DerefMut};
use std::path::Path;

use npyz::{DType, NpyHeader, Order, WriteOptions, WriterBuilder};
use sensemill_base::{AtPath, Buffer, Error, Result};

/// A dense matrix. As a slice it is its rows, one after the other.
pub struct Matrix {
    values: Buffer<f32>,
    dimensions: usize,
}

fn float32() -> DType {
    DType::Plain("<f4".parse().expect("the name of a NumPy type"))
}

impl Matrix {
    pub const EXTENSION: &str = "npy";

    /// # Panics
    /// With no dimensions.
    pub fn zeroed(rows: usize, dimensions: usize) -> Result<Self> {
        assert!(dimensions > 0);
        Ok(Self { values: Buffer::zeroed(rows * dimensions)?, dimensions })
    }

    pub fn from_rows<R: AsRef<[f32]>>(dimensions: usize, rows: impl ExactSizeIterator<Item = R>) -> Result<Self> {
        let mut matrix = Self::zeroed(rows.len(), dimensions)?;
        matrix.chunks_exact_mut(dimensions).zip(rows).for_each(|(to, row)| to.copy_from_slice(row.as_ref()));
        Ok(matrix)
    }

    /// Maps a file that `write` made, reading none of its rows. Changes stay in this process.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).at(path)?;
        let header = NpyHeader::from_reader(&mut file).at(path)?;
        let start = file.stream_position().at(path)?;
        let values = Buffer::mapped(&file, start).at(path)?;
        match *header.shape() {
            [rows, dimensions @ (1..)]
                if header.dtype() == float32()
                    && header.order() == Order::C
                    && rows.checked_mul(dimensions) == Some(values.len() as u64) =>
            {
                Ok(Self { values, dimensions: dimensions as usize })
            }
            _ => Err(Error::bad_file(path, "it is not a whole matrix of float32; run its stage again")),
        }
    }

    pub fn write<'a>(path: &Path, dimensions: usize, mut rows: impl ExactSizeIterator<Item = &'a [f32]>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 20, File::create(path).at(path)?);
        let shape = [rows.len() as u64, dimensions as u64];
        WriteOptions::new_header_only().dtype(float32()).shape(&shape).writer(&mut out).write_header_only().at(path)?;
        rows.try_for_each(|row| out.write_all(bytemuck::cast_slice(row))).and_then(|()| out.flush()).at(path)
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.dimensions
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[f32] {
        &self.values[row as usize * self.dimensions..][..self.dimensions]
    }

    #[inline]
    pub fn row_mut(&mut self, row: u32) -> &mut [f32] {
        &mut self.values[row as usize * self.dimensions..][..self.dimensions]
    }

    pub fn each_row(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.dimensions)
    }
}

impl Deref for Matrix {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.values
    }
}

impl DerefMut for Matrix {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_matrix_maps_back_and_a_cut_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.npy");
        Matrix::write(&path, 2, [1.0, 2.0, 3.0, 4.5].chunks(2)).unwrap();
        assert_eq!(Matrix::open(&path).unwrap().row(1), [3.0, 4.5]);
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(&path, &bytes[..bytes.len() - 4]).unwrap();
        assert!(Matrix::open(&path).is_err());
        Matrix::write(&path, 3, [].chunks(3)).unwrap();
        assert_eq!(Matrix::open(&path).unwrap().rows(), 0);
    }
}
