//! One Parquet file of a table.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow_schema::{DataType, Field};
use bytes::{Buf, Bytes};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::reader::{ChunkReader, Length};
use sensemill_base::{AtPath, Error, Result};

use crate::batch::Batch;
use crate::checksum::{damaged, verify};
use crate::mapped::Mapped;
use crate::seal::{Seal, Source, TAIL_BYTES};

pub struct Part {
    pub path: PathBuf,
    /// For one that is a stretch of a larger file. A file of its own is opened for each read, as there may be very many.
    within: Option<Within>,
    pub footer: ArrowReaderMetadata,
    seal: Option<Seal>,
    is_verified: AtomicBool,
}

pub type Within = (Arc<File>, Range<u64>);

impl Part {
    pub fn open(path: PathBuf, within: Option<Within>) -> Result<Self> {
        let read = |source: Source| source.footer().and_then(|footer| Ok((Seal::read(&source, &footer)?, footer)));
        let (seal, footer) = or_damaged(with_source(&path, &within, read), &path)?;
        let footer = decode(&footer[..footer.len() - TAIL_BYTES]).map_err(|_| damaged(&path))?;
        Ok(Self { path, within, footer, is_verified: seal.is_some().into(), seal })
    }

    /// A file with no seal can be checked only as a whole, which is done once.
    pub fn verify_unsealed(&self, checksum: &str) -> Result<()> {
        if !self.is_verified.load(Relaxed) {
            verify(&self.path, checksum)?;
            self.is_verified.store(true, Relaxed);
        }
        Ok(())
    }

    pub fn read(&self, group: usize, columns: &[&str]) -> Result<Batch> {
        let Self { path, footer, .. } = self;
        let positions = columns.iter().map(|name| self.position(name)).collect::<Result<Vec<_>>>()?;
        let chunks =
            or_damaged(with_source(path, &self.within, |source| self.chunks(source, group, &positions)), path)?;
        let mut reader = ParquetRecordBatchReaderBuilder::new_with_metadata(chunks, footer.clone())
            .with_projection(ProjectionMask::roots(footer.parquet_schema(), positions))
            .with_row_groups(vec![group])
            .with_batch_size(footer.metadata().row_group(group).num_rows() as usize)
            .build()
            .at(path)?;
        let batch = reader.next().ok_or_else(|| Error::bad_file(path, "a row group is empty"))?;
        batch.map(Batch).map_err(|cause| Error::bad_file(path, cause))
    }

    pub fn mapped(&self, column: &str) -> Result<Mapped> {
        let group = self.footer.metadata().row_groups().first();
        let group = group.ok_or_else(|| Error::bad_file(&self.path, "it has no row"))?;
        let (start, length) = group.column(self.position(column)?).byte_range();
        match &self.within {
            Some((file, bytes)) => Mapped::open(file, bytes.start + start..bytes.start + start + length, &self.path),
            None => Mapped::open(&File::open(&self.path).at(&self.path)?, start..start + length, &self.path),
        }
    }

    fn position(&self, column: &str) -> Result<usize> {
        self.footer.schema().index_of(column).map_err(|_| Error::bad_file(&self.path, format!("no column `{column}`")))
    }

    fn chunks(&self, source: Source, group: usize, positions: &[usize]) -> io::Result<Chunks> {
        let all = self.footer.metadata().row_group(group).columns();
        let read = |&position: &usize| {
            let (start, bytes) = source.chunk(&all[position])?;
            let is_whole = self.seal.as_ref().is_none_or(|seal| seal.holds(group * all.len() + position, &bytes));
            if is_whole { Ok((start, bytes.into())) } else { Err(ErrorKind::InvalidData.into()) }
        };
        Ok(Chunks { read: positions.iter().map(read).collect::<io::Result<_>>()?, file_bytes: source.bytes })
    }
}

fn with_source<T>(path: &Path, within: &Option<Within>, read: impl FnOnce(Source) -> io::Result<T>) -> io::Result<T> {
    match within {
        Some((file, bytes)) => read(Source::within(file, bytes)),
        None => read(Source::new(&File::open(path)?)?),
    }
}

fn or_damaged<T>(outcome: io::Result<T>, path: &Path) -> Result<T> {
    match outcome {
        Err(cause) if cause.kind() == ErrorKind::InvalidData => Err(damaged(path)),
        outcome => outcome.at(path),
    }
}

/// Text that was stored through a dictionary is asked for as one, so that no string is copied for each row.
fn decode(footer: &[u8]) -> Result<ArrowReaderMetadata, ParquetError> {
    let layout = Arc::new(ParquetMetaDataReader::decode_metadata(footer)?);
    let stored = ArrowReaderMetadata::try_new(layout.clone(), ArrowReaderOptions::new())?;
    let chunks = layout.row_groups().first().map_or(&[][..], |group| group.columns());
    let decoded = |(index, field): (usize, &Arc<Field>)| {
        let coded = chunks.get(index).is_some_and(|chunk| chunk.dictionary_page_offset().is_some());
        let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
        let field = Field::clone(field);
        if coded && field.data_type() == &DataType::Utf8 { field.with_data_type(dictionary) } else { field }
    };
    let fields: Vec<Field> = stored.schema().fields().iter().enumerate().map(decoded).collect();
    let options = ArrowReaderOptions::new().with_schema(Arc::new(arrow_schema::Schema::new(fields)));
    ArrowReaderMetadata::try_new(layout, options)
}

/// The column chunks that were read and checked, each with its place in the file.
struct Chunks {
    read: Vec<(u64, Bytes)>,
    file_bytes: u64,
}

impl Chunks {
    /// To the end of its chunk.
    fn from(&self, place: u64) -> Result<Bytes, ParquetError> {
        let chunk = self.read.iter().find(|(start, bytes)| (*start..start + bytes.len() as u64).contains(&place));
        let (start, bytes) = chunk.ok_or_else(|| ParquetError::EOF("a page lies outside its column".into()))?;
        Ok(bytes.slice((place - start) as usize..))
    }
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.file_bytes
    }
}

impl ChunkReader for Chunks {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        self.from(start).map(Buf::reader)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        self.from(start)?.get_bytes(0, length)
    }
}
