use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FloatType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use sensemill_base::{AtPath, Interner, Map, Result, Strings};

use super::mapped;
use super::seal::Seal;
use super::text_pages::TextCells;
use super::{Column, ColumnType, Schema};

const ZSTD_LEVEL: i32 = 1;
/// Hardly looks for matches, and so costs little more than a copy.
const DENSE_ZSTD_LEVEL: i32 = -1000;
/// Small enough that looking up a word is instant, large enough that dictionaries stay a small share.
const GROUP_ROWS: usize = 1 << 18;

enum Cells {
    Text(TextCells),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float32(Vec<f32>),
    Bytes(Vec<ByteArray>),
}

type Extract<'a> = Box<dyn Fn(Range<usize>) -> Cells + 'a>;

/// Writes a slice of rows as one Parquet file. Give each of the schema's columns, in order, then call `write`.
///
/// # Panics
/// On a column that is not the schema's next, as that is a fault in the program.
#[must_use]
pub struct Rows<'a, R> {
    rows: &'a [R],
    file: Draft<'a>,
}

/// All that does not depend on the type of a row, and so is compiled once.
struct Draft<'a> {
    path: PathBuf,
    schema: Cow<'a, Schema>,
    rows: usize,
    columns: Vec<Extract<'a>>,
    zstd_level: i32,
}

impl<'a, R> Rows<'a, R> {
    pub fn new(path: PathBuf, schema: &'a Schema, rows: &'a [R]) -> Self {
        let schema = Cow::Borrowed(schema);
        Self { rows, file: Draft { path, schema, rows: rows.len(), columns: Vec::new(), zstd_level: ZSTD_LEVEL } }
    }

    /// For a file that is worth more time to make smaller.
    pub fn compressed(mut self, zstd_level: i32) -> Self {
        self.file.zstd_level = zstd_level;
        self
    }

    /// Text that repeats, given as an id for each row and a way to spell an id.
    pub fn ids<S: AsRef<str>>(self, name: &str, id: impl Fn(&R) -> u32 + 'a, spell: impl Fn(u32) -> S + 'a) -> Self {
        self.column(name, ColumnType::Text, move |rows| {
            let mut keys: Vec<u32> = rows.iter().map(&id).collect();
            // Spelling in a loop of its own lets the cache misses overlap.
            let spellings: Vec<S> = number_as_met(&mut keys).into_iter().map(&spell).collect();
            dictionary(keys, &mut spellings.iter().map(S::as_ref))
        })
    }

    /// Text that seldom repeats.
    pub fn text<S: AsRef<str>>(self, name: &str, cell: impl Fn(&'a R) -> S + 'a) -> Self {
        self.column(name, ColumnType::Text, move |rows| Cells::Text(TextCells::Plain(rows.iter().map(&cell).collect())))
    }

    /// The same, for text that is put together from pieces: `append` adds a row's to the string that it is given.
    pub fn composed(self, name: &str, append: impl Fn(&R, &mut String) + 'a) -> Self {
        self.column(name, ColumnType::Text, move |rows| {
            let mut cells = Strings::default();
            for row in rows {
                cells.push_with(|text| append(row, text));
            }
            Cells::Text(TextCells::Plain(cells))
        })
    }

    pub fn int32(self, name: &str, cell: impl Fn(&R) -> i32 + 'a) -> Self {
        self.column(name, ColumnType::Int32, move |rows| Cells::Int32(rows.iter().map(&cell).collect()))
    }

    pub fn int64(self, name: &str, cell: impl Fn(&R) -> i64 + 'a) -> Self {
        self.column(name, ColumnType::Int64, move |rows| Cells::Int64(rows.iter().map(&cell).collect()))
    }

    pub fn float32(self, name: &str, cell: impl Fn(&R) -> f32 + 'a) -> Self {
        self.column(name, ColumnType::Float32, move |rows| Cells::Float32(rows.iter().map(&cell).collect()))
    }

    /// `append` adds a row's bytes to the buffer that it is given.
    pub fn bytes(self, name: &str, append: impl Fn(&R, &mut Vec<u8>) + 'a) -> Self {
        let is_mapped = self.file.next_column().is_some_and(|column| column.mapped);
        assert!(!is_mapped || self.rows.len() <= 1, "a file has one mapped cell of {name}");
        self.column(name, ColumnType::Bytes, move |rows| {
            let (mut all, mut bounds) = (Vec::new(), vec![0]);
            for row in rows {
                append(row, &mut all);
                if is_mapped {
                    mapped::end_cell(&mut all);
                }
                bounds.push(all.len());
            }
            let all = Bytes::from(all);
            Cells::Bytes(bounds.windows(2).map(|cell| all.slice(cell[0]..cell[1]).into()).collect())
        })
    }

    fn column(mut self, name: &str, kind: ColumnType, extract: impl Fn(&'a [R]) -> Cells + 'a) -> Self {
        let rows = self.rows;
        self.file.add(name, kind, Box::new(move |range| extract(&rows[range])));
        self
    }

    pub fn write(self) -> Result<()> {
        self.file.write()
    }
}

/// Replaces each id by its place among the distinct ones, which it returns.
fn number_as_met(ids: &mut [u32]) -> Vec<u32> {
    let (mut distinct, mut places, mut last) = (Vec::new(), Map::<u32, u32>::default(), None);
    let mut place_of = |id| {
        *places.entry(id).or_insert_with(|| {
            distinct.push(id);
            distinct.len() as u32 - 1
        })
    };
    for id in ids {
        *id = match last {
            Some((same, place)) if *id == same => place,
            _ => last.insert((*id, place_of(*id))).1,
        };
    }
    distinct
}

/// Two keys may share a spelling, and some readers need a dictionary without repeats.
fn dictionary(mut keys: Vec<u32>, spellings: &mut dyn Iterator<Item = &str>) -> Cells {
    let mut values = Interner::default();
    let renumbered: Vec<u32> = spellings.map(|spelling| values.intern(spelling)).collect();
    if values.len() < renumbered.len() {
        keys.iter_mut().for_each(|key| *key = renumbered[*key as usize]);
    }
    Cells::Text(TextCells::Dictionary { values: values.into_strings(), keys })
}

impl<'a> Draft<'a> {
    fn next_column(&self) -> Option<&Column> {
        self.schema.columns.get(self.columns.len())
    }

    fn add(&mut self, name: &str, kind: ColumnType, extract: Extract<'a>) {
        if self.schema.open && self.columns.len() == self.schema.columns.len() {
            self.schema.to_mut().columns.push(Column::new(name, kind));
        }
        let expected = self.next_column().map(|column| (column.name.as_str(), column.kind));
        assert_eq!(expected, Some((name, kind)), "the next column of {}", self.schema.name);
        self.columns.push(extract);
    }

    fn write(self) -> Result<()> {
        assert_eq!(self.columns.len(), self.schema.columns.len(), "the columns of {}", self.schema.name);
        let file = File::options().read(true).write(true).create(true).truncate(true).open(&self.path).at(&self.path)?;
        self.write_to(&file).map_err(system_error).and_then(|layout| Seal::write(&file, &layout)).at(&self.path)
    }

    fn write_to(&self, file: &File) -> parquet::errors::Result<ParquetMetaData> {
        let layout = ArrowSchemaConverter::new().convert(&self.schema.arrow())?;
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(self.zstd_level)?))
            .set_dictionary_enabled(false)
            .set_offset_index_disabled(true)
            .set_statistics_enabled(EnabledStatistics::Chunk);
        for column in &self.schema.columns {
            let name = || column.name.as_str().into();
            if column.kind == ColumnType::Bytes {
                properties = properties.set_column_statistics_enabled(name(), EnabledStatistics::None);
            }
            let fastest = Compression::ZSTD(ZstdLevel::try_new(DENSE_ZSTD_LEVEL)?);
            properties = match column {
                Column { mapped: true, .. } => properties.set_column_compression(name(), Compression::UNCOMPRESSED),
                Column { dense: true, .. } => properties.set_column_compression(name(), fastest),
                Column { rising: true, .. } => properties.set_column_encoding(name(), Encoding::DELTA_BINARY_PACKED),
                Column { few: true, .. } => properties.set_column_dictionary_enabled(name(), true),
                _ => properties,
            };
        }
        let mut writer = SerializedFileWriter::new(file, layout.root_schema_ptr(), Arc::new(properties.build()))?;
        let group_rows = self.schema.group_rows.unwrap_or(GROUP_ROWS);
        for start in (0..self.rows).step_by(group_rows) {
            let mut group = writer.next_row_group()?;
            for (extract, column) in self.columns.iter().zip(layout.columns()) {
                match extract(start..self.rows.min(start + group_rows)) {
                    Cells::Text(cells) => {
                        let (bytes, description) = cells.encode(column.clone(), self.zstd_level)?;
                        group.append_column(&bytes, description)?;
                    }
                    Cells::Int32(cells) => write_column::<Int32Type>(&mut group, &cells)?,
                    Cells::Int64(cells) => write_column::<Int64Type>(&mut group, &cells)?,
                    Cells::Float32(cells) => write_column::<FloatType>(&mut group, &cells)?,
                    Cells::Bytes(cells) => write_column::<ByteArrayType>(&mut group, &cells)?,
                }
            }
            group.close()?;
        }
        writer.close()
    }
}

/// A full disk is reported as what it is.
fn system_error(error: ParquetError) -> std::io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(std::io::Error::other, |cause| *cause),
        other => other.into(),
    }
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&File>,
    cells: &[T::T],
) -> parquet::errors::Result<()> {
    let mut column = group.next_column()?.expect("the schema has a column for each extractor");
    column.typed::<T>().write_batch(cells, None, None)?;
    column.close()
}
