//! A context a row, under a header: the nine columns of TWSI and SemEval-2013, or the six of RUSSE.

use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result, Set};
use sensemill_text::normal;

use super::key::labels;
use super::offsets::{byte_of, locate};
use super::sample::{Answers, Dataset, Instance, Related, Task};
use crate::formats::delimited::{Sheet, column};
use crate::formats::input::{files_beside, for_each_line};

const ID: &[&str] = &["context_id"];
const WORD: &[&str] = &["target", "word"];
const TAG: &[&str] = &["target_pos"];
const POSITION: &[&str] = &["target_position", "positions"];
const CONTEXT: &[&str] = &["context"];

/// The columns of one side's senses, and of the words that stand for them.
struct Side {
    senses: &'static [&'static str],
    related: &'static [&'static str],
}

const GOLD: Side = Side { senses: &["gold_sense_ids", "gold_sense_id"], related: &["golden_related"] };
const PREDICTED: Side = Side { senses: &["predict_sense_ids", "predict_sense_id"], related: &["predict_related"] };

/// The rows of a table, with one side's senses as `gold`.
struct Rows {
    instances: Vec<Instance>,
    related: Related,
    has_tags: bool,
}

/// None if the file has no such header.
pub(super) fn read_dataset(path: &Path) -> Result<Option<Dataset>> {
    let Some(Rows { mut instances, related, has_tags }) = read_rows(path, &GOLD)? else { return Ok(None) };
    instances.retain(|instance| !instance.gold.is_empty());
    let mut sources = Vec::new();
    let (task, substitutes) = if instances.iter().flat_map(|it| &it.gold).any(|(sense, _)| sense.contains('%')) {
        (Task::SemEval2013, Related::default())
    } else if has_tags {
        (Task::Twsi, inventory_beside(path, &mut sources)?.unwrap_or(related))
    } else {
        (Task::Russe, Related::default())
    };
    Ok(Some(Dataset { task, instances, substitutes, sources }))
}

pub(super) fn read_answers(path: &Path) -> Result<Option<Answers>> {
    Ok(read_rows(path, &PREDICTED)?.map(|Rows { instances, related, .. }| Answers {
        labels: instances.into_iter().map(|row| ((row.item, row.id), row.gold)).collect(),
        related,
    }))
}

fn read_rows(path: &Path, side: &Side) -> Result<Option<Rows>> {
    let Some((sheet, _)) = Sheet::headed(path, |row| column(row, ID).and(column(row, WORD)))? else {
        return Ok(None);
    };
    let header = sheet.header();
    let columns = [ID, WORD, TAG, POSITION, CONTEXT, side.senses, side.related].map(|names| column(&header, names));
    if columns[5].is_none() {
        return Err(Error::bad_file(path, format!("the header has no column `{}`", side.senses[0])));
    }
    let mut rows = Rows { instances: Vec::new(), related: Related::default(), has_tags: columns[2].is_some() };
    sheet.for_each_raw_row(|row| {
        let [id, target, tag, position, context, senses, related] =
            columns.map(|at| at.and_then(|at| row.get(at)).map_or("", |cell| cell));
        // RUSSE has one sense a row, such as `1.2`, which a spreadsheet may have made `1,2`.
        let (word, gold) = (target.to_lowercase(), labels(senses.split(|it| it == ',' && !tag.is_empty()))?);
        if let Some((sense, _)) = gold.first().filter(|_| !related.is_empty()) {
            rows.related
                .entry(word.clone())
                .or_default()
                .entry(sense.clone())
                .or_insert_with(|| weighted_words(related));
        }
        let start = position.split([',', '-']).next().and_then(|start| start.trim().parse().ok()).unwrap_or(0);
        let target = normal(target);
        let item = if tag.is_empty() { target.into_owned() } else { format!("{target}.{tag}") };
        let span = locate(context, &word, byte_of(context, start));
        rows.instances.push(Instance { id: id.to_owned(), item, word, context: context.to_owned(), span, gold });
        Ok(())
    })?;
    Ok(Some(rows))
}

/// `stamp:12, official mark:3`. A word with no weight has 1.
fn weighted_words(list: &str) -> Vec<(String, f64)> {
    let weighted = |item: &str| {
        let split = item.rsplit_once(':').and_then(|(word, weight)| Some((word, weight.trim().parse().ok()?)));
        let (word, weight) = split.unwrap_or((item, 1.0));
        (word.trim().to_lowercase(), weight)
    };
    list.split(',').map(weighted).filter(|(word, _)| !word.is_empty()).collect()
}

/// An inventory in TWSI's layout: a word, a sense and its weighted words, between tabs.
pub fn read_related(path: &Path) -> Result<Related> {
    let mut related = Related::default();
    for_each_line(path, |line| {
        let [word, sense, words, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("expected a word, a sense and its words, between tabs".into());
        };
        related.entry(word.trim().to_lowercase()).or_default().insert(sense.trim().to_owned(), weighted_words(words));
        Ok(())
    })?;
    Ok(related)
}

/// TWSI's whole inventory, less the senses that no context was given, if its files lie beside the contexts.
fn inventory_beside(contexts: &Path, sources: &mut Vec<PathBuf>) -> Result<Option<Related>> {
    let files = files_beside(contexts);
    let named = |start| files.iter().find(|file| name_of(file).starts_with(start));
    let Some((inventory, assigned)) = named("Inventory-TWSI").zip(named("AssignedSenses")) else { return Ok(None) };
    sources.extend([inventory, assigned].map(PathBuf::clone));
    let (mut related, mut used) = (read_related(inventory)?, Set::default());
    for_each_line(assigned, |line| {
        used.insert(line.trim().to_lowercase());
        Ok(())
    })?;
    related.iter_mut().for_each(|(word, senses)| senses.retain(|sense, _| used.contains(&format!("{word}@@{sense}"))));
    Ok(Some(related))
}

pub(super) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
