//! Checksums inside a Parquet file, by which a reader checks just the bytes that it reads.
//!
//! Parquet's own page checksums leave out the page headers and the footer. A seal lies between the last column chunk and
//! the footer, where other readers do not look. It is little-endian XXH3-64: a hash for each chunk, their number, a hash
//! of those hashes and of the file's head and footer, and `MARK`.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MARK: [u8; 8] = *b"SMSEAL01";
/// The number of chunks, the hash and the mark.
const FIXED_BYTES: u64 = 24;
/// The footer's length, and "PAR1".
pub const TAIL_BYTES: usize = 8;

/// The hash of each column chunk, row group by row group.
pub struct Seal(Vec<[u8; 8]>);

/// A file or a stretch of one, read at any place. What lies outside it is `InvalidData`, since a damaged number led there.
pub struct Source<'a> {
    file: &'a File,
    start: u64,
    pub bytes: u64,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a File) -> io::Result<Self> {
        Ok(Self::within(file, &(0..file.metadata()?.len())))
    }

    pub fn within(file: &'a File, bytes: &Range<u64>) -> Self {
        Self { file, start: bytes.start, bytes: bytes.end - bytes.start }
    }

    fn before(&self, end: u64, length: u64) -> io::Result<Vec<u8>> {
        let start = end.checked_sub(length).filter(|_| end <= self.bytes).ok_or(ErrorKind::InvalidData)?;
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(&mut bytes, self.start + start).map(|()| bytes)
    }

    /// With its place in the file.
    pub fn chunk(&self, chunk: &ColumnChunkMetaData) -> io::Result<(u64, Vec<u8>)> {
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()) as u64;
        let length = chunk.compressed_size() as u64;
        Ok((start, self.before(start.saturating_add(length), length)?))
    }

    /// With its tail.
    pub fn footer(&self) -> io::Result<Vec<u8>> {
        let tail = self.before(self.bytes, TAIL_BYTES as u64)?;
        self.before(self.bytes, u64::from(u32::from_le_bytes(tail.as_chunks().0[0])) + TAIL_BYTES as u64)
    }
}

impl Seal {
    /// Seals a finished file, which is open for reading and writing.
    pub fn write(file: &File, layout: &ParquetMetaData) -> io::Result<()> {
        let source = Source::new(file)?;
        let chunks = layout.row_groups().iter().flat_map(|group| group.columns());
        let hashes = chunks.map(|chunk| Ok(xxh3_64(&source.chunk(chunk)?.1).to_le_bytes()));
        let (seal, footer) = (Self(hashes.collect::<io::Result<_>>()?), source.footer()?);
        let fixed = [(seal.0.len() as u64).to_le_bytes(), seal.hash(&source, &footer)?, MARK];
        let end = [seal.0.as_flattened(), fixed.as_flattened(), &footer].concat();
        file.write_all_at(&end, source.bytes - footer.len() as u64)
    }

    /// Checks the footer. None for a file with no seal.
    pub fn read(source: &Source, footer: &[u8]) -> io::Result<Option<Self>> {
        let end = source.bytes - footer.len() as u64;
        let fixed = source.before(end, FIXED_BYTES.min(end))?;
        let &[count, hash, MARK] = fixed.as_chunks().0 else { return Ok(None) };
        let hashes = source.before(end - FIXED_BYTES, u64::from_le_bytes(count).saturating_mul(8))?;
        let seal = Self(hashes.as_chunks().0.to_vec());
        if seal.hash(source, footer)? == hash { Ok(Some(seal)) } else { Err(ErrorKind::InvalidData.into()) }
    }

    pub fn holds(&self, chunk: usize, bytes: &[u8]) -> bool {
        self.0.get(chunk) == Some(&xxh3_64(bytes).to_le_bytes())
    }

    fn hash(&self, source: &Source, footer: &[u8]) -> io::Result<[u8; 8]> {
        let mut hasher = Xxh3Default::new();
        [self.0.as_flattened(), &source.before(4, 4)?, footer].iter().for_each(|bytes| hasher.update(bytes));
        Ok(hasher.digest().to_le_bytes())
    }
}
