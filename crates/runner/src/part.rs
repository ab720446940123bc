use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sensemill_base::{AtPath, Result};
use sensemill_table::{ColumnType, Matrix, Rows, Schema, ShuffleWriter, checksum};

use super::shelf::{PartRecord, Record};
use super::stage::Stage;
use super::{Job, disk};

/// Where one task writes. Each call of `rows` adds a file to an output.
pub struct Part {
    stage: Arc<Stage>,
    index: usize,
    folder: PathBuf,
    files: Mutex<Vec<(&'static str, PathBuf, usize)>>,
    spills: Mutex<Vec<PathBuf>>,
}

impl Part {
    /// Does a task's work, whose files go in `folder`, and describes what it made.
    pub(super) fn fill(
        stage: &Arc<Stage>,
        index: usize,
        folder: PathBuf,
        work: impl FnOnce(&Job, &Self) -> Result<()>,
    ) -> Result<Record> {
        let (files, spills) = Default::default();
        let (job, part) = (Job::new(stage), Self { stage: stage.clone(), index, folder, files, spills });
        work(&job, &part)?;
        let mut record = Record { spills: part.spills.into_inner().unwrap(), ..job.into_record() };
        for (output, file, rows) in part.files.into_inner().unwrap() {
            let path = part.folder.join(&file);
            // The kind wrote the file; this stands for that write where faults are injected.
            let written = disk::change(&path, || File::open(&path))?;
            let bytes = written.metadata().at(&path)?.len();
            let hash = checksum(&written, bytes).at(&path)?;
            stage.session.store.syncer.add(&path)?;
            let part = PartRecord { file, rows: rows as u64, bytes, hash };
            record.outputs.entry(output.to_owned()).or_default().push(part);
        }
        Ok(record)
    }

    /// The task's place in its round, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The task's file among the spill files of that name, which later rounds read through `Job::spilled`.
    pub fn spill(&self, name: &str) -> Result<ShuffleWriter> {
        let file = Path::new(name).join(format!("{:08}", self.index));
        let writer = ShuffleWriter::create(self.stage.scratch.join(&file));
        self.spills.lock().unwrap().push(file);
        writer
    }

    /// # Panics
    /// If the kind has no such output.
    pub fn rows<'a, R>(&'a self, output: &str, rows: &'a [R]) -> Rows<'a, R> {
        let (path, schema) = self.add_file(output, "parquet", rows.len());
        Rows::new(path, schema, rows)
    }

    /// The matrix whose rows the output names. One task writes it, and the output's rows too, even if there are none.
    pub fn matrix(&self, output: &str, matrix: &Matrix) -> Result<()> {
        self.matrix_rows(output, matrix.dimensions(), matrix.each_row())
    }

    pub fn matrix_rows<'a>(
        &self,
        output: &str,
        dimensions: usize,
        rows: impl ExactSizeIterator<Item = &'a [f32]>,
    ) -> Result<()> {
        Matrix::write(&self.add_file(output, Matrix::EXTENSION, 0).0, dimensions, rows)
    }

    fn add_file(&self, output: &str, extension: &str, rows: usize) -> (PathBuf, &'static Schema) {
        let mut schemas = self.stage.node().outputs.iter().map(|output| output.1);
        let schema = schemas.find(|schema| schema.name == output).unwrap_or_else(|| panic!("no output `{output}`"));
        let mut files = self.files.lock().unwrap();
        let file = PathBuf::from(format!("part-{}{:06}.{extension}", self.index, files.len()));
        files.push((&schema.name, file.clone(), rows));
        (self.folder.join(file), schema)
    }

    /// A file with no rows, by which readers still learn the table's columns.
    pub(super) fn write_empty(&self, schema: &Schema) -> Result<()> {
        let mut rows = self.rows::<()>(&schema.name, &[]);
        for column in &schema.columns {
            rows = match column.kind {
                ColumnType::Text => rows.text(&column.name, |_| ""),
                ColumnType::Int32 => rows.int32(&column.name, |_| 0),
                ColumnType::Int64 => rows.int64(&column.name, |_| 0),
                ColumnType::Float32 => rows.float32(&column.name, |_| 0.0),
                ColumnType::Bytes => rows.bytes(&column.name, |_, _| {}),
            };
        }
        rows.write()
    }
}
