use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::file::metadata::RowGroupMetaData;
use parquet::file::statistics::Statistics;
use rayon::prelude::*;
use sensemill_base::{AtPath, Error, Result};

use crate::batch::Batch;
use crate::checksum::verify;
use crate::mapped::Mapped;
use crate::matrix::Matrix;
use crate::part::Part;
use crate::schema::{Column, ColumnType};

#[derive(Clone)]
struct Group {
    part: Arc<Part>,
    index: usize,
}

/// What the store that holds a table knows of it.
#[derive(Default)]
pub struct Stored {
    /// Of each file, the matrix among them, by name.
    pub checksums: BTreeMap<String, String>,
    /// While this is open, the store keeps the files.
    pub lease: Option<Arc<File>>,
}

/// The Parquet files of one folder, read as a sequence of row groups. Opening reads only their footers. Whatever is
/// read is checked, and damage is an error that names the file.
#[derive(Clone)]
pub struct Table {
    parts: Vec<Arc<Part>>,
    groups: Vec<Group>,
    stored: Arc<Stored>,
}

impl Table {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_stored(folder, Stored::default())
    }

    pub fn open_stored(folder: &Path, stored: Stored) -> Result<Self> {
        // A later build may repoint the folder; this reader keeps to the one that it opened.
        let folder = folder.canonicalize().at(folder)?;
        let entries = folder.read_dir().at(&folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<std::io::Result<Vec<_>>>().at(&folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "parquet"));
        paths.sort();
        let parts = paths.into_iter().map(|path| Part::open(path, None).map(Arc::new));
        Ok(Self::of_parts(parts.collect::<Result<_>>()?, Arc::new(stored)))
    }

    /// Parquet files that lie within a larger file, each at some bytes of it. `path` names that in errors.
    pub fn open_within(path: &Path, file: &Arc<File>, parts: impl Iterator<Item = Range<u64>>) -> Result<Self> {
        let parts = parts.map(|bytes| Part::open(path.to_owned(), Some((file.clone(), bytes))).map(Arc::new));
        Ok(Self::of_parts(parts.collect::<Result<_>>()?, Arc::default()))
    }

    fn of_parts(parts: Vec<Arc<Part>>, stored: Arc<Stored>) -> Self {
        let groups_of = |part: &Arc<Part>| {
            let part = part.clone();
            (0..part.footer.metadata().num_row_groups()).map(move |index| Group { part: part.clone(), index })
        };
        Self { groups: parts.iter().flat_map(groups_of).collect(), parts, stored }
    }

    /// Checks every byte against the store's checksums.
    pub fn verify(&self) -> Result<()> {
        self.stored.checksums.par_iter().try_for_each(|(name, checksum)| {
            verify(&if is_matrix(name) { self.matrix_path() } else { self.folder().join(name) }, checksum)
        })
    }

    pub fn rows(&self) -> usize {
        self.group_rows().fold(0, usize::saturating_add)
    }

    pub fn group_rows(&self) -> impl ExactSizeIterator<Item = usize> {
        self.groups.iter().map(|group| group.metadata().num_rows() as usize)
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// One file as a table of its own.
    pub fn part(&self, index: usize) -> Self {
        Self::of_parts(vec![self.parts[index].clone()], self.stored.clone())
    }

    /// The one cell that a file has of a mapped column.
    pub fn mapped(&self, part: usize, column: &str) -> Result<Mapped> {
        self.parts[part].mapped(column)
    }

    /// The matrix whose rows this table names. It lies beside the table's folder.
    pub fn matrix(&self) -> Result<Matrix> {
        let (folder, path) = (self.folder(), self.matrix_path());
        if !path.exists() {
            return Err(Error::bad_file(folder, "it has no matrix; take it from its build, with --input lexicon=DIR"));
        }
        let checksum = self.stored.checksums.iter().find(|(name, _)| is_matrix(name));
        checksum.map_or(Ok(()), |(_, checksum)| verify(&path, checksum))?;
        let matrix = Matrix::open(&path)?;
        if matrix.rows() != self.rows() {
            return Err(Error::bad_file(&path, "it does not fit its table; run its stage again"));
        }
        Ok(matrix)
    }

    fn folder(&self) -> &Path {
        self.parts.first().and_then(|part| part.path.parent()).unwrap_or(Path::new("a table"))
    }

    pub fn matrix_path(&self) -> PathBuf {
        self.folder().with_extension(Matrix::EXTENSION)
    }

    /// As its first file declares them.
    pub fn columns(&self) -> Vec<Column> {
        let fields = self.parts.iter().take(1).flat_map(|part| part.footer.schema().fields());
        fields.filter_map(|field| Some(Column::new(field.name(), ColumnType::of(field.data_type())?))).collect()
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.parts.iter().all(|part| part.footer.schema().index_of(name).is_ok())
    }

    pub fn read_group(&self, index: usize, columns: &[&str]) -> Result<Batch> {
        let part = &self.groups[index].part;
        let checksum = part.path.file_name().and_then(|name| self.stored.checksums.get(name.to_str()?));
        checksum.map_or(Ok(()), |checksum| part.verify_unsealed(checksum))?;
        part.read(self.groups[index].index, columns)
    }

    /// The row groups in order, one at a time.
    pub fn batches(&self, columns: &[&str]) -> impl Iterator<Item = Result<Batch>> {
        (0..self.groups.len()).map(move |index| self.read_group(index, columns))
    }

    /// Decodes and visits the row groups in parallel. The results are in the table's order.
    pub fn scan<T: Send>(&self, columns: &[&str], visit: impl Fn(Batch) -> Result<T> + Sync) -> Result<Vec<T>> {
        let groups = (0..self.groups.len()).into_par_iter().with_max_len(1);
        groups.map(|index| visit(self.read_group(index, columns)?)).collect()
    }

    pub fn first_column(&self) -> Option<&str> {
        self.parts.first().map(|part| part.footer.schema().field(0).name().as_str())
    }

    /// The row groups that may hold such keys in their first column.
    pub fn groups_between(&self, keys: &Range<&str>) -> Range<usize> {
        let is_below = |group: &Group| {
            group.keys().and_then(Statistics::max_bytes_opt).is_some_and(|greatest| greatest < keys.start.as_bytes())
        };
        let is_above = |group: &Group| group.keys().and_then(Statistics::min_bytes_opt) >= Some(keys.end.as_bytes());
        self.groups.partition_point(is_below)..self.groups.partition_point(|group| !is_above(group))
    }
}

fn is_matrix(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension == Matrix::EXTENSION)
}

impl Group {
    fn metadata(&self) -> &RowGroupMetaData {
        self.part.footer.metadata().row_group(self.index)
    }

    fn keys(&self) -> Option<&Statistics> {
        self.metadata().column(0).statistics()
    }
}
