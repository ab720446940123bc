//! Tables to and from Python, by Arrow's PyCapsule interface.

use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::types::{Float32Type, Int32Type, Int64Type};
use arrow_array::{Array, RecordBatch, RecordBatchIterator};
use arrow_schema::{ArrowError, DataType, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyList};
use sensemill::Result;

use crate::calls::{call, on_threads};
use crate::errors::{describe, usage};

const STREAM: &CStr = c"arrow_array_stream";
const SCHEMA: &CStr = c"arrow_schema";

type Batches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// Rows that Polars, pandas, PyArrow and DuckDB take as they are, any number of times.
#[pyclass(frozen, module = "sensemill")]
pub struct Table {
    schema: SchemaRef,
    rows: usize,
    read: Box<dyn Fn() -> Batches + Send + Sync>,
}

impl Table {
    /// There is at least one.
    pub fn of_batches(batches: Vec<RecordBatch>) -> Self {
        let (schema, rows) = (batches[0].schema(), batches.iter().map(RecordBatch::num_rows).sum());
        Self { schema, rows, read: Box::new(move || Box::new(batches.clone().into_iter().map(Ok))) }
    }

    /// It is decoded as it is read.
    pub fn stored(table: sensemill::Table) -> Self {
        Self { schema: table.schema(), rows: table.rows(), read: Box::new(move || Box::new(table.batches())) }
    }
}

#[pymethods]
impl Table {
    /// The names of the columns.
    #[getter]
    fn column_names(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    /// Each column as a list, for use with no data frame library.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let batches: Vec<RecordBatch> = call(py, || (self.read)().collect())?;
        let columns = PyDict::new(py);
        for (place, field) in self.schema.fields().iter().enumerate() {
            let cells = PyList::empty(py);
            batches.iter().try_for_each(|batch| append(&cells, batch.column(place)))?;
            columns.set_item(field.name(), cells)?;
        }
        Ok(columns)
    }

    fn __len__(&self) -> usize {
        self.rows
    }

    fn __repr__(&self) -> String {
        format!("<sensemill.Table of {} rows: {}>", self.rows, self.column_names().join(", "))
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        PyCapsule::new_with_value(py, FFI_ArrowSchema::try_from(&*self.schema).map_err(usage)?, SCHEMA)
    }

    /// The interface lets a producer keep to its own schema.
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let mut batches = (self.read)();
        // The reader calls this from C, which no panic may enter.
        let next = move || match catch_unwind(AssertUnwindSafe(|| on_threads(None, || batches.next().transpose()))) {
            Ok(batch) => batch.map_err(|error| ArrowError::ExternalError(error.into())).transpose(),
            Err(panic) => Some(Err(ArrowError::ComputeError(describe(&*panic)))),
        };
        let reader = RecordBatchIterator::new(std::iter::from_fn(next), Arc::clone(&self.schema));
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), STREAM)
    }
}

fn append(list: &Bound<PyList>, cells: &dyn Array) -> PyResult<()> {
    match cells.data_type() {
        DataType::Utf8 => cells.as_string::<i32>().iter().try_for_each(|cell| list.append(cell)),
        DataType::LargeUtf8 => cells.as_string::<i64>().iter().try_for_each(|cell| list.append(cell)),
        DataType::Binary => cells.as_binary::<i32>().iter().try_for_each(|cell| list.append(cell)),
        DataType::Int32 => cells.as_primitive::<Int32Type>().iter().try_for_each(|cell| list.append(cell)),
        DataType::Int64 => cells.as_primitive::<Int64Type>().iter().try_for_each(|cell| list.append(cell)),
        DataType::Float32 => cells.as_primitive::<Float32Type>().iter().try_for_each(|cell| list.append(cell)),
        other => Err(usage(format!("a column of {other} needs a data frame library"))),
    }
}

/// The rows of any object that has `__arrow_c_stream__`.
pub fn import(table: &Bound<PyAny>) -> PyResult<RecordBatchStreamReader> {
    let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(STREAM))?;
    // SAFETY: a capsule of this name holds an `ArrowArrayStream`, which is moved out and marked as released.
    unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) }.map_err(usage)
}
