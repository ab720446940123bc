//! Each method asks the library's `Lexicon` one question.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::prelude::*;
use sensemill::{Error, EvidenceLimits, ExportOptions, GlossaryTerms, Method, Named, Pos, Query, Result};
use sensemill::{Selection, SubstituteOptions, Word, WsdOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::arrow::Table;
use crate::calls::{ask, call};
use crate::texts::Texts;

#[pyclass(frozen, module = "sensemill._native")]
pub struct Lexicon(sensemill::Lexicon);

/// The lines that a sketch or a concordance is of, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Lines {
    word: String,
    pos: Option<String>,
    sense: Option<String>,
    collocate: Option<String>,
    relation: Option<String>,
    conditions: Vec<(String, String)>,
}

impl Lines {
    fn selection(self) -> Result<Selection> {
        let mut selection = Selection::from(&*self.word);
        (selection.pos, selection.sense) = (tag(self.pos.as_deref())?, self.sense);
        (selection.with, selection.relation, selection.conditions) = (self.collocate, self.relation, self.conditions);
        Ok(selection)
    }
}

fn tag(name: Option<&str>) -> Result<Option<Pos>> {
    let unknown = |name| Error::Usage(format!("`{name}` is no Universal POS tag, such as NOUN, VERB or ADJ"));
    name.map(|name| Pos::from_name(&name.to_uppercase()).ok_or_else(|| unknown(name))).transpose()
}

fn word<'a>(text: &'a str, pos: Option<&str>) -> Result<Word<'a>> {
    Ok(tag(pos)?.into_iter().fold(Word::from(text), Word::tagged))
}

fn method(name: &str) -> Result<Method> {
    let names = || Vec::from_iter(Method::ALL.iter().map(|method| method.name())).join(", ");
    Method::from_name(name)
        .ok_or_else(|| Error::Usage(format!("there is no model `{name}`; the choices are: {}", names())))
}

/// Options with some fields changed, as a JSON object says.
fn changed<T: Serialize + DeserializeOwned>(defaults: T, changes: &str) -> Result<T> {
    let wrong = |cause: serde_json::Error| Error::Usage(cause.to_string());
    let mut fields = serde_json::to_value(defaults).map_err(wrong)?;
    for (name, value) in serde_json::from_str::<serde_json::Map<_, _>>(changes).map_err(wrong)? {
        *fields.get_mut(&name).ok_or_else(|| Error::Usage(format!("there is no option `{name}`")))? = value;
    }
    serde_json::from_value(fields).map_err(wrong)
}

#[pymethods]
impl Lexicon {
    #[new]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        call(py, || sensemill::Lexicon::open(path).map(Self))
    }

    fn language(&self, py: Python) -> PyResult<Option<&str>> {
        call(py, || self.0.language())
    }

    fn table_names(&self) -> Vec<&str> {
        self.0.table_names().collect()
    }

    fn table(&self, py: Python, name: &str) -> PyResult<Table> {
        call(py, || self.0.table(name).map(Table::stored))
    }

    fn matrix(&self, py: Python, name: &str) -> PyResult<PathBuf> {
        call(py, || self.0.table(name)?.matrix_file())
    }

    fn lemmas(&self, py: Python, text: &str) -> PyResult<Vec<String>> {
        call(py, || self.0.lemmas(text))
    }

    fn entry(&self, py: Python, text: &str, pos: Option<&str>) -> PyResult<String> {
        ask(py, || self.0.entry(word(text, pos)?))
    }

    fn senses(&self, py: Python, text: &str, pos: Option<&str>, limit: usize) -> PyResult<String> {
        ask(py, || self.0.senses(word(text, pos)?, limit))
    }

    fn neighbors(&self, py: Python, text: &str, pos: Option<&str>, limit: usize) -> PyResult<String> {
        ask(py, || self.0.neighbors(word(text, pos)?, limit))
    }

    fn hypernyms(&self, py: Python, text: &str, limit: usize) -> PyResult<String> {
        ask(py, || self.0.hypernyms(text, limit))
    }

    fn synonyms(&self, py: Python, text: &str, pos: Option<&str>, limit: usize) -> PyResult<String> {
        ask(py, || self.0.synonyms(word(text, pos)?, limit))
    }

    fn similarity(&self, py: Python, first: &str, second: &str) -> PyResult<f64> {
        call(py, || self.0.similarity(first, second))
    }

    fn why(&self, py: Python, first: &str, second: &str) -> PyResult<String> {
        ask(py, || self.0.explain(first, second, EvidenceLimits::default()))
    }

    fn substitutes(
        &self,
        py: Python,
        text: &str,
        word: &str,
        nth: NonZeroUsize,
        model: Option<String>,
        limit: usize,
    ) -> PyResult<String> {
        ask(py, || {
            let query = Query { nth: Some(nth), ..Query::new(text, word) };
            let substituter = self.0.substituter(&SubstituteOptions { model, ..Default::default() })?;
            Ok(substituter.substitutes(vec![query], limit, &())?.remove(0).substitutes)
        })
    }

    fn sketch(&self, py: Python, lines: Lines, settings: &str) -> PyResult<String> {
        ask(py, || self.0.sketch(&lines.selection()?, &changed(Default::default(), settings)?))
    }

    fn concordance(&self, py: Python, lines: Lines, settings: &str) -> PyResult<String> {
        ask(py, || self.0.concordance(&lines.selection()?, &changed(Default::default(), settings)?))
    }

    fn glossary(&self, py: Python, top: usize, terms: Option<Vec<String>>) -> PyResult<String> {
        ask(py, || self.0.glossary(terms.as_deref().map_or(GlossaryTerms::Top(top), GlossaryTerms::Listed)))
    }

    fn export(&self, py: Python, format: &str, settings: &str) -> PyResult<Vec<PathBuf>> {
        call(py, || self.0.export(&changed(ExportOptions::new(format), settings)?, &|_| ()))
    }

    fn tag(&self, py: Python, texts: Texts, model: Option<&str>, reasons: bool) -> PyResult<Table> {
        texts.annotate(py, |texts| {
            let options = WsdOptions { method: model.map(method).transpose()?, ..Default::default() };
            self.0.disambiguator_with(&options)?.tag_all(texts, reasons)
        })
    }

    fn parse(&self, py: Python, texts: Texts) -> PyResult<Table> {
        texts.annotate(py, |texts| self.0.parser()?.parse_all(texts))
    }
}
