//! The induced resource as WN-LMF and SKOS see it: a concept for each sense.

use sensemill_base::{Error, Map, Result};

use super::format::Source;
use super::forms::Forms;
use crate::build::claims::{shown_rows, with_shown};
use crate::build::senses::{Detail, Sense, by_initial};

pub struct Concept {
    pub sense: Sense,
    /// The ids of other senses.
    pub broader: Vec<i64>,
    pub narrower: Vec<i64>,
}

pub struct Concepts<'a> {
    /// In the order of their names.
    pub all: Vec<Concept>,
    pub forms: Forms,
    pub language: &'a str,
}

impl<'a> Concepts<'a> {
    pub fn read(&Source { build, tables, .. }: &Source<'a>) -> Result<Self> {
        tables.require("senses")?;
        let detail = Detail { members: 1, hypernyms: 0, class_words: Some(0) };
        let senses = Vec::from_iter(by_initial(tables, detail, |_, senses| Ok(senses))?.into_iter().flatten());
        if senses.is_empty() {
            return Err(Error::Failed("the build has no senses to export".into()));
        }
        let places: Map<&str, usize> = senses.iter().map(|sense| sense.name.as_str()).zip(0..).collect();
        let mut links = vec![(Vec::new(), Vec::new()); senses.len()];
        if let Some(table) = build.optional_table("hypernyms")? {
            let columns = ["sense", "hypernym_sense"];
            for batch in table.batches(&with_shown(&table, &columns)) {
                let batch = batch?;
                let [narrow, broad] = columns.map(|column| batch.text(column).map(|name| places.get(name).copied()));
                let pairs = shown_rows(&table, &batch).filter_map(|row| narrow[row].zip(broad[row]));
                for (narrow, broad) in pairs.filter(|(a, b)| a != b) {
                    links[narrow].0.push(senses[broad].id);
                    links[broad].1.push(senses[narrow].id);
                }
            }
        }
        let forms = Forms::read(build, &senses.iter().map(|sense| sense.word.as_str()).collect())?;
        let all =
            senses.into_iter().zip(links).map(|(sense, (broader, narrower))| Concept { sense, broader, narrower });
        let language = Some(tables.language_code()?).filter(|code| !code.is_empty()).unwrap_or("und");
        Ok(Self { all: all.collect(), forms, language })
    }
}
