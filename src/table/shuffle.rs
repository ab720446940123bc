//! Spill files: each task of one round sorts its records into numbered buckets, and each task of the next reads a
//! range of buckets from all of them.
//!
//! A file is the buckets' bytes, then a (bucket, end offset) pair for each, then the number of pairs, all as `u64`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bytemuck::Pod;

use crate::base::{AtPath, Grouped, Result};

pub struct ShuffleWriter {
    path: PathBuf,
    file: BufWriter<File>,
    index: Vec<[u64; 2]>,
}

impl ShuffleWriter {
    /// `task` orders the files of `folder`. A task that runs again replaces its file.
    pub fn create(folder: &Path, task: usize) -> Result<Self> {
        std::fs::create_dir_all(folder).at(folder)?;
        let path = folder.join(format!("{task:08}"));
        Ok(Self { file: BufWriter::with_capacity(1 << 20, File::create(&path).at(&path)?), path, index: Vec::new() })
    }

    /// Buckets must come in rising order; one may be continued.
    pub fn append<T: Pod>(&mut self, bucket: u32, records: &[T]) -> Result<()> {
        let end = self.index.last().map_or(0, |last| last[1]) + size_of_val(records) as u64;
        self.index.pop_if(|last| last[0] == u64::from(bucket));
        assert!(self.index.last().is_none_or(|last| last[0] < bucket.into()), "buckets must rise");
        self.index.push([bucket.into(), end]);
        self.file.write_all(bytemuck::cast_slice(records)).at(&self.path)
    }

    /// Writes the file's only bucket.
    pub fn whole<T: Pod>(mut self, bucket: u32, records: &[T]) -> Result<()> {
        self.append(bucket, records)?;
        self.finish()
    }

    /// Groups records that come in any order, and finishes the file.
    pub fn scatter<T: Pod>(mut self, records: &[T], bucket: impl Fn(&T) -> u32) -> Result<()> {
        let grouped = Grouped::new(records, &bucket);
        grouped.groups().try_for_each(|(bucket, records)| self.append(bucket, records))?;
        self.finish()
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.write_all(bytemuck::cast_slice(&self.index)).at(&self.path)?;
        self.file.write_all(&(self.index.len() as u64).to_ne_bytes()).at(&self.path)?;
        self.file.flush().at(&self.path)
    }
}

/// The files that the tasks of one round wrote into a folder.
pub struct Shuffle {
    files: Vec<(PathBuf, Vec<[u64; 2]>)>,
}

impl Shuffle {
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).at(folder)?;
        let entries = folder.read_dir().at(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<std::io::Result<Vec<_>>>().at(folder)?;
        paths.sort();
        let indexed = |path: PathBuf| read_index(&path).at(&path).map(|index| (path, index));
        Ok(Self { files: paths.into_iter().map(indexed).collect::<Result<_>>()? })
    }

    /// Splits the buckets into consecutive ranges of about `bytes` each. There is always one, so that a table with no
    /// rows is still written.
    pub fn ranges(&self, bytes: u64) -> Vec<Range<u32>> {
        let mut sizes = Vec::new();
        for (_, index) in &self.files {
            let mut start = 0;
            for &[bucket, end] in index {
                sizes.resize(sizes.len().max(bucket as usize + 1), 0);
                sizes[bucket as usize] += end - std::mem::replace(&mut start, end);
            }
        }
        let (mut ranges, mut start, mut held) = (Vec::new(), 0, 0);
        for (bucket, &size) in (0..).zip(&sizes) {
            if held > 0 && held + size > bytes {
                ranges.push(start..bucket);
                (start, held) = (bucket, 0);
            }
            held += size;
        }
        ranges.push(start..sizes.len() as u32);
        ranges
    }

    /// Visits each file's records of `buckets`, in task order, holding one file's share at a time.
    pub fn read<T: Pod>(&self, buckets: Range<u32>, mut visit: impl FnMut(&[T])) -> Result<()> {
        let mut records = Vec::new();
        for (path, index) in &self.files {
            let offset = |bucket: u32| {
                let before = index.partition_point(|entry| entry[0] < bucket.into());
                before.checked_sub(1).map_or(0, |last| index[last][1])
            };
            let (start, end) = (offset(buckets.start), offset(buckets.end));
            if start < end {
                records.resize((end - start) as usize / size_of::<T>(), T::zeroed());
                File::open(path).at(path)?.read_exact_at(bytemuck::cast_slice_mut(&mut records), start).at(path)?;
                visit(&records);
            }
        }
        Ok(())
    }

    /// All the records of `buckets`, in task order.
    pub fn collect<T: Pod>(&self, buckets: Range<u32>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.read(buckets, |records| all.extend_from_slice(records))?;
        Ok(all)
    }
}

fn read_index(path: &Path) -> std::io::Result<Vec<[u64; 2]>> {
    let file = File::open(path)?;
    let end = file.metadata()?.len().saturating_sub(8);
    let mut count = [0; 8];
    file.read_exact_at(&mut count, end)?;
    let size = u64::from_ne_bytes(count).saturating_mul(16);
    let start = end.checked_sub(size).ok_or(std::io::ErrorKind::UnexpectedEof)?;
    let mut index = vec![[0; 2]; size as usize / 16];
    file.read_exact_at(bytemuck::cast_slice_mut(&mut index), start)?;
    Ok(index)
}
