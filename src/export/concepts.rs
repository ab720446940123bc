//! The induced resource as WN-LMF and SKOS see it: a concept for each sense.

use std::collections::BTreeMap;

use sensemill_base::{Error, Result, lasting_id};
use sensemill_table::Batch;

use super::forms::Forms;
use crate::build::Build;
use crate::build::hypernyms::read_language;

pub struct Concept {
    pub id: i64,
    pub word: String,
    pub pos: String,
    /// Its best members.
    pub label: String,
    /// The ids of other concepts.
    pub broader: Vec<i64>,
    pub narrower: Vec<i64>,
    /// In the lexical resource that the build was linked to.
    pub synset: Option<String>,
    pub class: Option<i64>,
}

pub struct Concepts {
    pub by_name: BTreeMap<String, Concept>,
    pub forms: Forms,
    pub language: String,
}

/// Visits each row of a table, if the build has it.
fn each_row(build: &Build, table: &str, columns: &[&str], mut visit: impl FnMut(&Batch, usize)) -> Result<()> {
    let Some(table) = build.optional_table(table)? else { return Ok(()) };
    let columns: Vec<&str> = columns.iter().copied().filter(|column| table.has_column(column)).collect();
    for batch in table.batches(&columns) {
        let batch = batch?;
        (0..batch.len()).for_each(|row| visit(&batch, row));
    }
    Ok(())
}

impl Concepts {
    pub fn read(build: &Build) -> Result<Self> {
        let mut by_name = read_senses(build)?;
        each_row(build, "hypernyms", &["sense", "hypernym_sense"], |batch, row| {
            let [narrow, broad] = ["sense", "hypernym_sense"].map(|column| batch.text(column).get(row));
            let ids = by_name.get(narrow).zip(by_name.get(broad)).map(|(narrow, broad)| (narrow.id, broad.id));
            if let Some((narrow_id, broad_id)) = ids.filter(|(a, b)| a != b) {
                by_name.get_mut(narrow).into_iter().for_each(|concept| concept.broader.push(broad_id));
                by_name.get_mut(broad).into_iter().for_each(|concept| concept.narrower.push(narrow_id));
            }
        })?;
        each_row(build, "wordnet_links", &["sense", "synset"], |batch, row| {
            if let Some(concept) = by_name.get_mut(batch.text("sense").get(row)) {
                concept.synset = Some(batch.text("synset").get(row).to_owned());
            }
        })?;
        let has_ids = build.optional_table("classes")?.is_some_and(|classes| classes.has_column("class_id"));
        each_row(build, "classes", &["sense", "class", "class_id"], |batch, row| {
            if let Some(concept) = by_name.get_mut(batch.text("sense").get(row)) {
                concept.class =
                    Some(if has_ids { batch.int64("class_id")[row] } else { batch.int32("class")[row].into() });
            }
        })?;
        let forms = Forms::read(build, &by_name.values().map(|concept| concept.word.as_str()).collect())?;
        let language = build.optional_table("shards")?.map(|shards| read_language(&shards)).transpose()?;
        Ok(Self { by_name, forms, language: language.unwrap_or_else(|| "und".into()) })
    }
}

/// A supplied `senses` has no summary, so its best member stands for a label.
fn read_senses(build: &Build) -> Result<BTreeMap<String, Concept>> {
    let has_summary = build.manifest().tables.contains_key("sense_summary");
    let (table, label) = if has_summary { ("sense_summary", "label") } else { ("senses", "member") };
    let (has_ids, mut concepts) = (build.table(table)?.has_column("sense_id"), BTreeMap::new());
    each_row(build, table, &["sense", "word", "pos", label, "sense_id"], |batch, row| {
        let name = batch.text("sense").get(row);
        if concepts.last_key_value().is_none_or(|(last, _)| last != name) {
            let [word, pos, label] = ["word", "pos", label].map(|column| batch.text(column).get(row).to_owned());
            let id = if has_ids { batch.int64("sense_id")[row] } else { lasting_id(name) };
            let (broader, narrower, synset, class) = Default::default();
            concepts.insert(name.to_owned(), Concept { id, word, pos, label, broader, narrower, synset, class });
        }
    })?;
    if concepts.is_empty() { Err(Error::Failed("the build has no senses to export".into())) } else { Ok(concepts) }
}
