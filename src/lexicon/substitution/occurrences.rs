//! The table `occurrences`.

use sensemill_base::{Error, Result};
use sensemill_table::Table;
use sensemill_text::Pos;

use crate::substitute::{Occurrence, byte_of};

/// Each with its number, which is also its id.
pub fn read_occurrences(table: &Table) -> Result<Vec<(i32, Occurrence)>> {
    let mut occurrences = Vec::new();
    for batch in table.batches(&["word", "pos", "occurrence", "text", "start", "end"]) {
        let batch = batch?;
        let (words, tags, texts) = (batch.text("word"), batch.text("pos").map(Pos::from_name_or_x), batch.text("text"));
        for (row, &number) in batch.int32("occurrence").iter().enumerate() {
            let text = texts.get(row);
            let [start, end] = ["start", "end"].map(|column| byte_of(text, batch.int32(column)[row] as usize));
            let span = start.zip(end).map(|(start, end)| start..end).filter(|span| !span.is_empty());
            let span =
                span.ok_or_else(|| Error::Failed(format!("occurrence {number} does not lie within its text")))?;
            let (id, lemma) = (number.to_string(), words.get(row).to_owned());
            let occurrence = Occurrence { id, text: text.into(), span, lemma, pos: tags[row], candidates: Vec::new() };
            occurrences.push((number, occurrence));
        }
    }
    Ok(occurrences)
}
