//! A user's own sample: a use a row, under the header `word`, `sense`, `start`, `end` and `sentence`.

use std::path::Path;

use sensemill_base::{Map, Result};
use sensemill_text::folded;

use super::offsets::byte_of;
use super::sample::{Dataset, Instance, Related, Task};
use crate::formats::delimited::{Sheet, column};

const COLUMNS: [&[&str]; 5] = [&["word"], &["sense"], &["start"], &["end"], &["sentence"]];

/// None if the file has no such header.
pub(super) fn read(path: &Path) -> Result<Option<Dataset>> {
    let places = |row: &[&str]| COLUMNS.iter().map(|names| column(row, names)).collect::<Option<Vec<_>>>();
    let Some((sheet, places)) = Sheet::headed(path, places)? else { return Ok(None) };
    let (mut instances, mut counts) = (Vec::new(), Map::<String, usize>::default());
    sheet.for_each_raw_row(|row| {
        let [item, sense, start, end, context] = std::array::from_fn(|at| row.get(places[at]).copied().unwrap_or(""));
        if sense.is_empty() {
            return Ok(());
        }
        let length = context.chars().count();
        let span = start.parse().ok().zip(end.parse().ok()).filter(|&(start, end)| start < end && end <= length);
        let (start, end) = span.ok_or_else(|| {
            format!("`{start}` to `{end}` are not the characters of a word in a sentence of {length}, counted from 0")
        })?;
        let word = item.rsplit_once('.').filter(|(_, tag)| ["n", "v", "a", "j", "r"].contains(tag));
        let count = counts.entry(item.to_owned()).or_default();
        *count += 1;
        instances.push(Instance {
            id: format!("{item}.{count}"),
            item: item.to_owned(),
            word: folded(word.map_or(item, |(word, _)| word)),
            context: context.to_owned(),
            span: byte_of(context, start)..byte_of(context, end),
            gold: vec![(sense.to_owned(), 1.0)],
        });
        Ok(())
    })?;
    Ok(Some(Dataset { task: Task::Sample, instances, substitutes: Related::default(), sources: Vec::new() }))
}
