//! The rows of `synonyms` that an export's filters take.

use sensemill_base::{Error, Result};

use super::format::ExportOptions;
use crate::build::Build;
use crate::taxonomy::synonyms::Kind;

pub struct Row {
    pub word: String,
    pub pos: String,
    pub synonym: String,
    pub kind: String,
    pub score: f32,
    pub shown: bool,
    pub sentence: String,
}

/// In a table that has no column `shown`, all rows are shown.
pub fn read(build: &Build, options: &ExportOptions) -> Result<Vec<Row>> {
    if let Some(kind) = options.kinds.iter().find(|kind| !Kind::NAMES.contains(&kind.as_str())) {
        return Err(Error::Usage(format!("--kind {kind}: the choices are {}", Kind::NAMES.join(", "))));
    }
    if !(0.0..=1.0).contains(&options.min_score) {
        return Err(Error::Usage(format!("--min-score {}: a score lies from 0 to 1", options.min_score)));
    }
    let (table, mut rows) = (build.table("synonyms")?, Vec::new());
    let mut columns = vec!["word", "pos", "synonym", "kind", "score", "shown", "sentence"];
    columns.retain(|column| table.has_column(column));
    for batch in table.batches(&columns) {
        let batch = batch?;
        for (row, &score) in batch.float32("score").iter().enumerate().filter(|(_, score)| **score >= options.min_score)
        {
            let text =
                |column| if columns.contains(&column) { batch.text(column).get(row).into() } else { String::new() };
            let [word, pos, synonym, kind, sentence] = ["word", "pos", "synonym", "kind", "sentence"].map(text);
            let shown = !columns.contains(&"shown") || batch.int32("shown")[row] != 0;
            if options.kinds.is_empty() || options.kinds.contains(&kind) {
                rows.push(Row { word, pos, synonym, kind, score, shown, sentence });
            }
        }
    }
    Ok(rows)
}
