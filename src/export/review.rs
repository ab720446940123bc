//! The doubtful synonyms as a sheet, which `formats::edits` reads back once its first column is ticked.

use sensemill_base::{Result, Set};

use super::format::{Format, Layout, Source};
use super::synonyms::{self, Row};
use crate::formats::edits::REVIEW_COLUMNS;
use crate::formats::output::Sink;
use crate::formats::spreadsheet::{self, Cell};

pub const FORMAT: Format = Format { name: "review", layout: Layout::File, write };

/// A pair is there once, and the likeliest come first.
fn write(&Source { build, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    if options.to.as_deref().is_some_and(|file| crate::formats::input::extension(file) == "xlsx") {
        return Err(sensemill_base::Error::Usage(
            "the review sheet is read back as .csv or .tsv, so it is written as one".into(),
        ));
    }
    let rows = synonyms::read(build, options)?;
    let pair = |row: &Row| [row.word.clone().min(row.synonym.clone()), row.word.clone().max(row.synonym.clone())];
    let mut seen = Set::from_iter(rows.iter().filter(|row| row.shown).map(pair));
    let mut doubtful = Vec::from_iter(rows.iter().filter(|row| seen.insert(pair(row))));
    doubtful.sort_by(|a, b| a.sentence.is_empty().cmp(&b.sentence.is_empty()).then(b.score.total_cmp(&a.score)));
    let cells = |row: &Row| {
        let [word, synonym, kind, sentence] =
            [&row.word, &row.synonym, &row.kind, &row.sentence].map(|text| Cell::Text(text.clone()));
        [
            Cell::Text(String::new()),
            word,
            synonym,
            kind,
            Cell::Number((f64::from(row.score) * 100.0).round() / 100.0),
            sentence,
        ]
    };
    spreadsheet::write(REVIEW_COLUMNS, doubtful.into_iter().map(cells), !options.verbatim, sink)
}
