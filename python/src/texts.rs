//! Texts from Python, to be parsed or tagged.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;
use sensemill::{Corpus, Parser, RecordBatch, Result};

use crate::arrow::Table;
use crate::calls::{call, call_stoppably, on_threads};
use crate::errors::usage;

/// Fewer bytes are done so soon that Ctrl-C can wait, and no thread is started to watch for it.
const QUICK_BYTES: usize = 1 << 16;

/// From a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Texts<'py> {
    texts: Vec<Bound<'py, PyString>>,
    ids: Option<Vec<String>>,
    threads: Option<NonZeroUsize>,
}

/// As UTF-8, with no copy. An error counts from `first`.
pub fn strings(texts: &[Bound<PyString>], first: usize) -> PyResult<Vec<PyBackedStr>> {
    let surrogate = |place| usage(format!("text {place} has a lone surrogate, which is no character; decode it again"));
    texts.iter().zip(first..).map(|(text, place)| text.clone().try_into().map_err(|_| surrogate(place))).collect()
}

impl Texts<'_> {
    pub fn annotate(
        self,
        py: Python,
        work: impl FnOnce(&sensemill::Texts) -> Result<Vec<RecordBatch>> + Send,
    ) -> PyResult<Table> {
        let (held, stop, threads) = (strings(&self.texts, 0)?, AtomicBool::new(false), self.threads);
        let texts: Vec<&str> = held.iter().map(|text| &**text).collect();
        let ids: Option<Vec<&str>> = self.ids.as_ref().map(|ids| ids.iter().map(String::as_str).collect());
        let batch = sensemill::Texts { texts: &texts, ids: ids.as_deref(), stop: Some(&stop) };
        let work = || on_threads(threads, || work(&batch));
        let is_quick = texts.iter().map(|text| text.len()).sum::<usize>() < QUICK_BYTES;
        if is_quick { call(py, work) } else { call_stoppably(py, &stop, |_, _| Ok(()), |_| work()) }
            .map(Table::of_batches)
    }
}

#[pyfunction]
pub fn parse(py: Python, texts: Texts, language: &str) -> PyResult<Table> {
    let settings = Corpus::default().set("sentences.language", language);
    texts.annotate(py, |texts| Parser::for_corpus(&settings, None)?.parse_all(texts))
}
