//! Spill files: each task of one round sorts its records into numbered buckets, and each task of the next reads a
//! range of buckets from all of them.
//!
//! A file is the buckets' bytes, then a (bucket, end offset) pair for each, then the number of pairs, all as `u64`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use sensemill_base::{AtPath, Error, Grouped, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

pub struct ShuffleWriter {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
    index: Vec<[u64; 2]>,
}

impl ShuffleWriter {
    /// The file gets its name only once it is whole, since a task that was given up for lost may still be writing.
    pub fn create(path: PathBuf) -> Result<Self> {
        let folder = path.parent().expect("a spill file lies in a folder");
        let file =
            std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::with_prefix_in(".", folder)).at(folder)?;
        Ok(Self { file: BufWriter::with_capacity(1 << 20, file), path, index: Vec::new() })
    }

    /// Buckets must come in rising order; one may be continued.
    pub fn append<T: Pod>(&mut self, bucket: u32, records: &[T]) -> Result<()> {
        let end = self.index.last().map_or(0, |last| last[1]) + size_of_val(records) as u64;
        self.index.pop_if(|last| last[0] == u64::from(bucket));
        assert!(self.index.last().is_none_or(|last| last[0] < bucket.into()), "buckets must rise");
        self.index.push([bucket.into(), end]);
        self.file.write_all(bytemuck::cast_slice(records)).at(&self.path)
    }

    /// Makes a bucket of one value of any type.
    pub fn append_value(&mut self, bucket: u32, value: &impl Serialize) -> Result<()> {
        self.append(bucket, &postcard::to_stdvec(value).map_err(|cause| Error::bad_file(&self.path, cause))?)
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
        let file = self.file.into_inner().map_err(io::Error::from).at(&self.path)?;
        file.persist(&self.path).map(drop).map_err(io::Error::from).at(&self.path)
    }
}

/// The files that the tasks of one round wrote into a folder, in the order of their names.
pub struct Shuffle {
    paths: Vec<PathBuf>,
}

impl Shuffle {
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).at(folder)?;
        let entries = folder.read_dir().at(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>().at(folder)?;
        paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
        paths.sort();
        Ok(Self { paths })
    }

    /// Splits the buckets into consecutive ranges of about `bytes` each. There is always one, so that a table with no
    /// rows is still written.
    pub fn ranges(&self, bytes: u64) -> Result<Vec<Range<u32>>> {
        let mut sizes = Vec::new();
        for path in &self.paths {
            let mut start = 0;
            for [bucket, end] in SpillFile::open(path).and_then(|file| file.entries(0..file.buckets)).at(path)? {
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
        Ok(ranges)
    }

    /// Visits each file's records of `buckets`, in task order, holding one file's share at a time.
    pub fn read<T: Pod>(&self, buckets: Range<u32>, mut visit: impl FnMut(&[T])) -> Result<()> {
        let mut records = Vec::new();
        for path in &self.paths {
            let file = SpillFile::open(path).at(path)?;
            let (start, end) = (file.offset(buckets.start).at(path)?, file.offset(buckets.end).at(path)?);
            if start < end {
                records.resize((end - start) as usize / size_of::<T>(), T::zeroed());
                file.file.read_exact_at(bytemuck::cast_slice_mut(&mut records), start).at(path)?;
                visit(&records);
            }
        }
        Ok(())
    }

    /// What `append_value` wrote to a bucket, in the first file that has it.
    pub fn value<T: DeserializeOwned>(&self, bucket: u32) -> Result<T> {
        let damaged = |cause| Error::Failed(format!("a spill file is damaged ({cause}); run its stage with --force"));
        postcard::from_bytes(&self.collect(bucket..bucket + 1)?).map_err(damaged)
    }

    /// All the records of `buckets`, in task order.
    pub fn collect<T: Pod>(&self, buckets: Range<u32>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.read(buckets, |records| all.extend_from_slice(records))?;
        Ok(all)
    }
}

/// A file whose index stays on disk: every task opens every file, so reading it whole would cost their product.
struct SpillFile {
    file: File,
    index_start: u64,
    buckets: u64,
}

impl SpillFile {
    fn open(path: &Path) -> io::Result<Self> {
        let (file, mut count) = (File::open(path)?, [0; 8]);
        let end = file.metadata()?.len().saturating_sub(8);
        file.read_exact_at(&mut count, end)?;
        let buckets = u64::from_ne_bytes(count);
        let index_start = end.checked_sub(buckets.saturating_mul(16)).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Self { file, index_start, buckets })
    }

    fn entries(&self, places: Range<u64>) -> io::Result<Vec<[u64; 2]>> {
        let mut entries = vec![[0; 2]; (places.end - places.start) as usize];
        self.file.read_exact_at(bytemuck::cast_slice_mut(&mut entries), self.index_start + places.start * 16)?;
        Ok(entries)
    }

    /// Where the records of `bucket` and all later ones start.
    fn offset(&self, bucket: u32) -> io::Result<u64> {
        const ONE_READ: u64 = 256;
        let (mut places, bucket) = (0..self.buckets, u64::from(bucket));
        while places.end - places.start > ONE_READ {
            let middle = places.start.midpoint(places.end);
            places = if self.entries(middle..middle + 1)?[0][0] < bucket {
                middle..places.end
            } else {
                places.start..middle
            };
        }
        Ok(self.entries(places)?.into_iter().rfind(|entry| entry[0] < bucket).map_or(0, |entry| entry[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_of_buckets_reads_back_in_task_order() {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let mut tasks: Vec<Vec<u32>> = [3000, 0, 40].map(|size| (0..size).map(|_| rng.u32(5..2000)).collect()).to_vec();
        for (task, records) in tasks.iter_mut().enumerate() {
            ShuffleWriter::create(folder.path().join(task.to_string()))
                .unwrap()
                .scatter(records, |&record| record)
                .unwrap();
            records.sort();
        }
        let shuffle = Shuffle::open(folder.path()).unwrap();
        for buckets in
            (0..200).map(|_| rng.u32(..2100)).map(|start| start..start + start % 90).chain(shuffle.ranges(999).unwrap())
        {
            let expected: Vec<u32> = tasks.concat().into_iter().filter(|record| buckets.contains(record)).collect();
            assert_eq!(shuffle.collect::<u32>(buckets).unwrap(), expected);
        }
    }
}
