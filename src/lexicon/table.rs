//! Any table of a build, as Arrow.

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_table::Batch;

/// One table of a build. It stays readable whatever later runs do.
#[derive(Clone)]
pub struct Table {
    stored: sensemill_table::Table,
    schema: SchemaRef,
}

impl Table {
    pub(super) fn new(stored: sensemill_table::Table) -> Self {
        let fields = stored.columns().into_iter().map(|column| Field::new(column.name, column.kind.arrow(), true));
        Self { schema: Arc::new(Schema::new(Vec::from_iter(fields))), stored }
    }

    /// Its columns, as docs/tables.md lists them.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// How many it has.
    pub fn rows(&self) -> usize {
        self.stored.rows()
    }

    /// Its rows in order. A few batches are decoded at a time, in parallel.
    pub fn batches(&self) -> impl Iterator<Item = Result<RecordBatch>> + Send + use<> {
        let (table, groups) = (self.clone(), self.stored.group_rows().len());
        (0..groups).step_by(GROUPS_AT_ONCE).flat_map(move |first| {
            let ahead = first..groups.min(first + GROUPS_AT_ONCE);
            ahead.into_par_iter().map(|group| table.read(group)).collect::<Vec<_>>()
        })
    }

    /// For a table of vectors: the NumPy file whose rows it names, after a check that it is whole.
    pub fn matrix_file(&self) -> Result<PathBuf> {
        self.stored.matrix().map(|_| self.stored.matrix_path())
    }

    fn read(&self, group: usize) -> Result<RecordBatch> {
        let names: Vec<&str> = self.schema.fields().iter().map(|field| field.name().as_str()).collect();
        let batch = self.stored.read_group(group, &names)?;
        let columns = names.iter().map(|name| plain(&batch, name)).collect();
        RecordBatch::try_new(self.schema(), columns).map_err(|cause| Error::Failed(cause.to_string()))
    }
}

const GROUPS_AT_ONCE: usize = 16;

/// Text is read through its dictionary, which a data frame would take for categories.
fn plain(batch: &Batch, name: &str) -> ArrayRef {
    match batch.column(name).data_type() {
        DataType::Dictionary(..) => Arc::new(StringArray::from_iter_values(batch.text(name).iter())),
        _ => batch.column(name).clone(),
    }
}
