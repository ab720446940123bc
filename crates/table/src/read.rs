use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_schema::{DataType, Field};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::statistics::Statistics;
use rayon::prelude::*;
use sensemill_base::{AtPath, Error, Result};

use super::{Batch, Lookup, Matrix};

struct Part {
    path: PathBuf,
    footer: ArrowReaderMetadata,
}

#[derive(Clone)]
struct Group {
    part: Arc<Part>,
    index: usize,
}

/// The Parquet files of one folder, read as a sequence of row groups. Opening reads only their footers.
#[derive(Clone)]
pub struct Table {
    parts: Vec<Arc<Part>>,
    groups: Vec<Group>,
}

impl Table {
    pub fn open(folder: &Path) -> Result<Self> {
        // A later build may repoint the folder; this reader keeps to the one that it opened.
        let folder = folder.canonicalize().at(folder)?;
        let entries = folder.read_dir().at(&folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<std::io::Result<Vec<_>>>().at(&folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "parquet"));
        paths.sort();
        Ok(Self::of_parts(paths.into_iter().map(Part::open).collect::<Result<_>>()?))
    }

    fn of_parts(parts: Vec<Arc<Part>>) -> Self {
        let groups_of = |part: &Arc<Part>| {
            let part = part.clone();
            (0..part.footer.metadata().num_row_groups()).map(move |index| Group { part: part.clone(), index })
        };
        Self { groups: parts.iter().flat_map(groups_of).collect(), parts }
    }

    pub fn rows(&self) -> usize {
        self.group_rows().sum()
    }

    pub fn group_rows(&self) -> impl ExactSizeIterator<Item = usize> {
        self.groups.iter().map(|group| group.metadata().num_rows() as usize)
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// One file as a table of its own.
    pub fn part(&self, index: usize) -> Self {
        Self::of_parts(vec![self.parts[index].clone()])
    }

    /// The matrix whose rows this table names. It lies beside the table's folder.
    pub fn matrix(&self) -> Result<Matrix> {
        let folder = self.parts.first().and_then(|part| part.path.parent()).unwrap_or(Path::new("a table"));
        let path = folder.with_extension(Matrix::EXTENSION);
        if !path.exists() {
            return Err(Error::bad_file(folder, "it has no matrix; take it from its build, with --input lexicon=DIR"));
        }
        let matrix = Matrix::open(&path)?;
        if matrix.rows() != self.rows() {
            return Err(Error::bad_file(&path, "it does not fit its table; run its stage again"));
        }
        Ok(matrix)
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.parts.iter().all(|part| part.footer.schema().index_of(name).is_ok())
    }

    pub fn read_group(&self, index: usize, columns: &[&str]) -> Result<Batch> {
        self.groups[index].read(columns)
    }

    /// The row groups in order, one at a time.
    pub fn batches(&self, columns: &[&str]) -> impl Iterator<Item = Result<Batch>> {
        self.groups.iter().map(move |group| group.read(columns))
    }

    /// Decodes and visits the row groups in parallel. The results are in the table's order.
    pub fn scan<T: Send>(&self, columns: &[&str], visit: impl Fn(Batch) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.groups.par_iter().with_max_len(1).map(|group| visit(group.read(columns)?)).collect()
    }

    /// The rows whose first column, which must be text, is `key`.
    pub fn lookup(&self, key: &str, columns: &[&str]) -> Result<Vec<Batch>> {
        Lookup::new(self.clone(), columns).get(key)
    }

    /// The rows whose first column, which must be text, lies in `keys`. Only the row groups that hold them are read.
    pub fn between(&self, keys: Range<&str>, columns: &[&str]) -> Result<Vec<Batch>> {
        Lookup::new(self.clone(), columns).between(keys)
    }

    pub fn first_column(&self) -> Option<&str> {
        self.parts.first().map(|part| part.footer.schema().field(0).name().as_str())
    }

    /// The row groups that may hold such keys in their first column.
    pub(super) fn groups_between(&self, keys: &Range<&str>) -> Range<usize> {
        let is_below = |group: &Group| {
            group.keys().and_then(Statistics::max_bytes_opt).is_some_and(|greatest| greatest < keys.start.as_bytes())
        };
        let is_above = |group: &Group| group.keys().and_then(Statistics::min_bytes_opt) >= Some(keys.end.as_bytes());
        self.groups.partition_point(is_below)..self.groups.partition_point(|group| !is_above(group))
    }
}

impl Part {
    fn open(path: PathBuf) -> Result<Arc<Self>> {
        let file = File::open(&path).at(&path)?;
        let stored = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()).at(&path)?;
        // Text that was stored through a dictionary is asked for as one, so that no string is copied for each row.
        let first_group = stored.metadata().row_groups().first();
        let decoded = |(index, field): (usize, &Arc<Field>)| {
            let coded = first_group.is_some_and(|group| group.column(index).dictionary_page_offset().is_some());
            let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
            let field = Field::clone(field);
            if coded && field.data_type() == &DataType::Utf8 { field.with_data_type(dictionary) } else { field }
        };
        let fields: Vec<Field> = stored.schema().fields().iter().enumerate().map(decoded).collect();
        let options = ArrowReaderOptions::new().with_schema(Arc::new(arrow_schema::Schema::new(fields)));
        let footer = ArrowReaderMetadata::try_new(stored.metadata().clone(), options).at(&path)?;
        Ok(Arc::new(Self { path, footer }))
    }
}

impl Group {
    fn metadata(&self) -> &RowGroupMetaData {
        self.part.footer.metadata().row_group(self.index)
    }

    fn keys(&self) -> Option<&Statistics> {
        self.metadata().column(0).statistics()
    }

    fn read(&self, columns: &[&str]) -> Result<Batch> {
        let Part { path, footer } = &*self.part;
        let position = |name: &&str| {
            footer.schema().index_of(name).map_err(|_| Error::bad_file(path, format!("no column `{name}`")))
        };
        let positions = columns.iter().map(position).collect::<Result<Vec<_>>>()?;
        let mut reader = ParquetRecordBatchReaderBuilder::new_with_metadata(File::open(path).at(path)?, footer.clone())
            .with_projection(ProjectionMask::roots(footer.parquet_schema(), positions))
            .with_row_groups(vec![self.index])
            .with_batch_size(self.metadata().num_rows() as usize)
            .build()
            .at(path)?;
        let batch = reader.next().ok_or_else(|| Error::bad_file(path, "a row group is empty"))?;
        batch.map(Batch).map_err(|cause| Error::bad_file(path, cause))
    }
}
