//! A cell that is read where it lies in its file, a few bytes at a time.
//!
//! Its column is not compressed and its file has one row, so the cell ends where the column chunk does. It holds the
//! content, an XXH3-64 hash for each page of that, and the content's length, all little-endian.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::{Mmap, MmapOptions};
use sensemill_base::{AtPath, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::checksum::damaged;

const PAGE_BYTES: usize = 4096;

/// Each page is checked when it is first read. A place outside the content is an error too.
pub struct Mapped {
    path: PathBuf,
    chunk: Mmap,
    content: Range<usize>,
    checked: Box<[AtomicBool]>,
}

/// Makes a cell of its content.
pub fn end_cell(bytes: &mut Vec<u8>) {
    let hashes: Vec<_> = bytes.chunks(PAGE_BYTES).map(|page| xxh3_64(page).to_le_bytes()).collect();
    let length = bytes.len() as u64;
    bytes.extend(hashes.as_flattened());
    bytes.extend(length.to_le_bytes());
}

impl Mapped {
    pub(crate) fn open(file: &File, chunk: Range<u64>, path: &Path) -> Result<Self> {
        if chunk.end > file.metadata().at(path)?.len() {
            return Err(damaged(path));
        }
        let mut options = MmapOptions::new();
        // SAFETY: the store never changes a file that it has published.
        let chunk =
            unsafe { options.offset(chunk.start).len((chunk.end - chunk.start) as usize).map(file) }.at(path)?;
        let find = || {
            let (rest, length) = chunk.split_last_chunk()?;
            let length = usize::try_from(u64::from_le_bytes(*length)).ok()?;
            let end = rest.len().checked_sub(length.div_ceil(PAGE_BYTES) * 8)?;
            Some(end.checked_sub(length)?..end)
        };
        let content = find().ok_or_else(|| damaged(path))?;
        let checked = (0..content.len().div_ceil(PAGE_BYTES)).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { path: path.to_owned(), chunk, content, checked })
    }

    /// How many records of that type it holds.
    pub fn count<T>(&self) -> usize {
        self.content.len() / size_of::<T>()
    }

    #[inline]
    pub fn bytes(&self, range: Range<usize>) -> Result<&[u8]> {
        let bytes = self.chunk[self.content.clone()].get(range.clone()).ok_or_else(|| damaged(&self.path))?;
        for page in range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES) {
            if !self.checked[page].load(Relaxed) {
                self.check(page)?;
            }
        }
        Ok(bytes)
    }

    pub fn text(&self, range: Range<usize>) -> Result<&str> {
        str::from_utf8(self.bytes(range)?).map_err(|_| damaged(&self.path))
    }

    #[inline]
    pub fn get<T: Pod>(&self, index: usize) -> Result<T> {
        self.bytes(index * size_of::<T>()..(index + 1) * size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// For records that each say where something ends: from the end of the one before to this one's.
    #[inline]
    pub fn span<T: Pod>(&self, index: usize, end: impl Fn(T) -> u32) -> Result<Range<usize>> {
        let start = if index == 0 { 0 } else { end(self.get(index - 1)?) };
        Ok(start as usize..end(self.get(index)?) as usize)
    }

    /// The first record that is not before some point, among records that are sorted.
    pub fn partition_point<T>(&self, is_before: impl Fn(usize) -> Result<bool>) -> Result<usize> {
        let mut range = 0..self.count::<T>();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if is_before(middle)? { range.start = middle + 1 } else { range.end = middle }
        }
        Ok(range.start)
    }

    #[cold]
    fn check(&self, page: usize) -> Result<()> {
        let bytes = &self.chunk[self.content.clone()][page * PAGE_BYTES..];
        let hash = xxh3_64(&bytes[..bytes.len().min(PAGE_BYTES)]).to_le_bytes();
        if !self.chunk[self.content.end + 8 * page..].starts_with(&hash) {
            return Err(damaged(&self.path));
        }
        self.checked[page].store(true, Relaxed);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Column, ColumnType, Rows, Schema, Table};

    #[test]
    fn a_cell_reads_in_place_and_only_its_damaged_page_is_refused() {
        let (folder, numbers) = (tempfile::tempdir().unwrap(), Vec::from_iter(0..5000u32));
        let columns = ["empty", "numbers"].map(|name| Column { mapped: true, ..Column::new(name, ColumnType::Bytes) });
        let (path, schema) = (folder.path().join("a.parquet"), Schema { columns: columns.into(), ..Schema::default() });
        Rows::new(path.clone(), &schema, &[()])
            .bytes("empty", |(), _| ())
            .bytes("numbers", |(), bytes| bytes.extend_from_slice(bytemuck::cast_slice(&numbers)))
            .write()
            .unwrap();
        let open = |column| Table::open(folder.path()).unwrap().mapped(0, column).unwrap();
        let cell = open("numbers");
        assert!(numbers.iter().all(|&number| cell.get::<u32>(number as usize).unwrap() == number));
        assert_eq!(cell.partition_point::<u32>(|at| Ok(cell.get::<u32>(at)? < 77)).unwrap(), 77);
        assert!(cell.get::<u32>(5000).is_err() && open("empty").count::<u8>() == 0);
        drop(cell);

        let mut bytes = std::fs::read(&path).unwrap();
        bytes[10_000] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert!(open("numbers").get::<u32>(0).is_ok());
        assert!(open("numbers").get::<u32>(2500).unwrap_err().to_string().contains("damaged"));
    }
}
