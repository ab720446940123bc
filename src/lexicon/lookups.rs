//! Reads the rows of one word from any table, for commands and for a server that is asked many times.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use bytes::Bytes;
use sensemill_base::{Error, Map, Result};
use sensemill_runner::{Build, Input, Job};
use sensemill_table::{Batch, Lookup, Table};

use super::entry::Synsets;
use crate::build::SenseVectors;
use crate::build::classes::Classes;

/// The columns to read besides the first.
type Columns = &'static [&'static str];

/// Those of `senses`. Readers that ask for the same columns share what has been decoded.
pub const SENSE_COLUMNS: Columns = &["word", "pos", "member", "member_pos", "weight"];
/// Those of `words`.
pub const WORD_COLUMNS: Columns = &["pos", "count"];

/// None for a table that is absent.
type Opened = Arc<Option<Lookup>>;

enum Source {
    Build(Arc<Build>),
    Tables(Map<&'static str, Table>),
}

/// Opens each table when it is first needed. One that is absent reads as an empty one.
pub struct Lookups {
    source: Source,
    opened: RwLock<Map<(&'static str, Columns), Opened>>,
    classes: OnceLock<Classes>,
    sense_vectors: OnceLock<Option<SenseVectors>>,
    synsets: OnceLock<Option<Synsets>>,
}

impl Lookups {
    pub fn of_build(build: Arc<Build>) -> Self {
        Self::new(Source::Build(build))
    }

    /// For a stage, whose inputs are no build yet.
    pub fn of_tables(inputs: &[Input], job: &Job) -> Result<Self> {
        let mut tables = Map::default();
        for Input { name, .. } in inputs {
            tables.extend(job.optional_table(name)?.map(|table| (*name, table)));
        }
        Ok(Self::new(Source::Tables(tables)))
    }

    fn new(source: Source) -> Self {
        let (opened, classes, sense_vectors, synsets) = Default::default();
        Self { source, opened, classes, sense_vectors, synsets }
    }

    pub fn has(&self, table: &str) -> bool {
        match &self.source {
            Source::Build(build) => build.manifest().tables.contains_key(table),
            Source::Tables(tables) => tables.contains_key(table),
        }
    }

    /// Fails, with the way to build it, if the table is absent.
    pub fn table(&self, name: &str) -> Result<Table> {
        match &self.source {
            Source::Build(build) => build.table(name),
            Source::Tables(tables) => {
                tables.get(name).cloned().ok_or_else(|| Error::Failed(format!("no table `{name}`")))
            }
        }
    }

    pub fn optional_table(&self, name: &str) -> Result<Option<Table>> {
        self.has(name).then(|| self.table(name)).transpose()
    }

    /// Those of induced senses, if there are any.
    pub fn sense_vectors(&self) -> Result<Option<&SenseVectors>> {
        let table = || Ok(self.optional_table("sense_vectors")?.filter(|table| table.first_column() == Some("sense")));
        once(&self.sense_vectors, || table().and_then(|table| table.as_ref().map(SenseVectors::read).transpose()))
            .map(Option::as_ref)
    }

    /// If the build's senses are WordNet's own.
    pub(super) fn synsets(&self) -> Result<Option<&Synsets>> {
        once(&self.synsets, || Synsets::read(self)).map(Option::as_ref)
    }

    /// The rows whose first column is `key`.
    pub fn rows(&self, table: &'static str, key: &str, columns: Columns) -> Result<Found> {
        self.between(table, key..&format!("{key}\0"), columns)
    }

    /// The rows of a word's senses, and of any other word that starts with it and `#`.
    pub fn sense_rows(&self, table: &'static str, word: &str, columns: Columns) -> Result<Found> {
        self.between(table, &format!("{word}#")..&format!("{word}$"), columns)
    }

    pub fn starting_with(&self, table: &'static str, prefix: &str, columns: Columns) -> Result<Found> {
        self.between(table, prefix..&format!("{prefix}{}", char::MAX), columns)
    }

    fn between(&self, table: &'static str, keys: Range<&str>, columns: Columns) -> Result<Found> {
        let lookup = self.lookup(table, columns)?;
        Option::as_ref(&lookup).map_or(Ok(Vec::new()), |lookup| lookup.between(keys)).map(Found)
    }

    /// Reads a whole table, for what its order does not help to find.
    pub fn scan<T: Send>(
        &self,
        table: &str,
        columns: &[&str],
        pick: impl Fn(&Batch) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let Some(table) = self.optional_table(table)? else { return Ok(Vec::new()) };
        Ok(table.scan(columns, |batch| Ok(pick(&batch)))?.into_iter().flatten().collect())
    }

    pub fn classes(&self) -> Result<&Classes> {
        once(&self.classes, || Classes::read(self.optional_table("classes")?, self.optional_table("class_labels")?))
    }

    fn lookup(&self, table: &'static str, columns: Columns) -> Result<Opened> {
        if let Some(lookup) = self.opened.read().unwrap_or_else(PoisonError::into_inner).get(&(table, columns)) {
            return Ok(lookup.clone());
        }
        let lookup = Arc::new(self.optional_table(table)?.map(|table| Lookup::new(table, columns)));
        Ok(self
            .opened
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((table, columns))
            .or_insert(lookup)
            .clone())
    }
}

/// What the cell holds, after filling it if need be. Two threads may both do the work, and neither waits.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// Some rows of a table, read column by column.
pub struct Found(Vec<Batch>);

/// Consecutive rows with one key.
pub struct Run<'a> {
    pub key: &'a str,
    pub rows: usize,
    /// The first few cells of some column.
    pub cells: Vec<String>,
}

impl Found {
    /// The runs of the column `key`, each with up to `limit` cells of `column`.
    pub fn runs(&self, key: &str, column: &str, limit: usize) -> Vec<Run<'_>> {
        let mut runs = Vec::<Run>::new();
        for batch in &self.0 {
            let cells = batch.text(column);
            for (row, key) in batch.text(key).iter().enumerate() {
                // Equal keys are mostly one entry of a dictionary.
                let run = match runs.last_mut() {
                    Some(run) if std::ptr::eq(run.key, key) || run.key == key => run,
                    _ => runs.push_mut(Run { key, rows: 0, cells: Vec::with_capacity(limit) }),
                };
                run.rows += 1;
                if run.rows <= limit {
                    run.cells.push(cells.get(row).to_owned());
                }
            }
        }
        runs
    }

    pub fn text(&self, column: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(move |batch| batch.text(column).iter())
    }

    pub fn int32(&self, column: &'static str) -> impl Iterator<Item = i32> {
        self.0.iter().flat_map(move |batch| batch.int32(column).iter().copied())
    }

    pub fn int64(&self, column: &'static str) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(move |batch| batch.int64(column).iter().copied())
    }

    pub fn float32(&self, column: &'static str) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(move |batch| batch.float32(column).iter().copied())
    }

    /// The cells share the memory of their row group.
    pub fn bytes(&self, column: &'static str) -> impl Iterator<Item = Bytes> {
        self.0.iter().map(move |batch| batch.bytes(column)).flat_map(|cells| {
            let all = Bytes::from(cells.values().clone());
            cells.iter().flatten().map(move |cell| all.slice_ref(cell))
        })
    }

    /// Those of `cells`, one for each row, whose row has `value` in the column `key`.
    pub fn matching<T>(
        &self,
        key: &'static str,
        value: &str,
        cells: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = T> {
        self.text(key).zip(cells).filter(move |row| row.0 == value).map(|row| row.1)
    }

    /// The first `limit` cells of `column` in the rows where `key` is `value`.
    pub fn strings(&self, column: &'static str, (key, value): (&'static str, &str), limit: usize) -> Vec<String> {
        self.matching(key, value, self.text(column)).take(limit).map(String::from).collect()
    }
}
