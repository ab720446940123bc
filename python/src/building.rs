//! Runs a pipeline.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{LargeStringArray, RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use pyo3::prelude::*;
use sensemill::{Error, Run};

use crate::arrow;
use crate::calls::{call_stoppably, json};
use crate::errors::{raising, usage};
use crate::texts::strings;

/// The fields of `sensemill::Run` that Python sets, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    pipeline: String,
    out: PathBuf,
    stages: Vec<String>,
    inputs: BTreeMap<String, Vec<PathBuf>>,
    drop: Vec<String>,
    settings: BTreeMap<String, String>,
    seed: Option<u64>,
    threads: Option<NonZeroUsize>,
    memory: Option<u64>,
}

/// Signals are looked for after so many rows.
const ROWS_AT_ONCE: usize = 8192;

/// `rows` join the corpus. `observe` gets each event as JSON. Gives the run's warnings.
#[pyfunction]
pub fn run(py: Python, request: Request, rows: Option<Bound<PyAny>>, observe: Py<PyAny>) -> PyResult<Vec<String>> {
    let mut run = Run::new(request.pipeline, request.out);
    (run.stages, run.inputs, run.drop, run.settings) = (request.stages, request.inputs, request.drop, request.settings);
    (run.seed, run.threads, run.memory) = (request.seed, request.threads, request.memory);
    let run = match rows {
        Some(table) if table.hasattr("__arrow_c_stream__")? => spool_table(run, &table)?,
        Some(lists) => spool_texts(run, &lists)?,
        None => run,
    };
    let listen = |py: Python, event: String| observe.call1(py, (event,)).map(drop);
    call_stoppably(py, &run.stop, listen, |events| Ok(run.execute(|event| _ = events.send(json(&event)))?.warnings))
}

fn spool_table(run: Run, table: &Bound<PyAny>) -> PyResult<Run> {
    let reader = arrow::import(table)?;
    let slices = |batch: RecordBatch| {
        let slice = |first: usize| Ok(batch.slice(first, ROWS_AT_ONCE.min(batch.num_rows() - first)));
        (0..batch.num_rows()).step_by(ROWS_AT_ONCE).map(slice).collect::<Vec<_>>()
    };
    let schema = reader.schema();
    spool(table.py(), run, schema, reader.flat_map(|batch| batch.map_or_else(|cause| vec![Err(usage(cause))], slices)))
}

/// From an iterator of lists of texts.
fn spool_texts(run: Run, lists: &Bound<PyAny>) -> PyResult<Run> {
    let schema = Arc::new(Schema::new(vec![Field::new("text", DataType::LargeUtf8, false)]));
    let (iterator, mut count) = (lists.try_iter()?.unbind(), 0);
    let mut batch = |list: Bound<PyAny>| {
        let texts = strings(&list.extract::<Vec<_>>()?, count)?;
        count += texts.len();
        RecordBatch::try_new(schema.clone(), vec![Arc::new(LargeStringArray::from_iter_values(&texts))]).map_err(usage)
    };
    let next = || Python::attach(|py| iterator.bind(py).clone().next().map(|list| batch(list?)));
    spool(lists.py(), run, schema.clone(), std::iter::from_fn(next))
}

/// On the caller's thread, to which a database's cursor may be bound.
fn spool(
    py: Python,
    run: Run,
    schema: SchemaRef,
    batches: impl Iterator<Item = PyResult<RecordBatch>> + Send,
) -> PyResult<Run> {
    let mut raised = None;
    let unless_raised = |batch: PyResult<RecordBatch>| {
        Python::attach(|py| py.check_signals()).and(batch).map_err(|exception| {
            raised = Some(exception);
            Error::Interrupted
        })
    };
    let outcome = py.detach(|| raising(|| run.spool(schema, batches.map(unless_raised))));
    raised.map_or(outcome, Err)
}
