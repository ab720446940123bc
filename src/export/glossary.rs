//! A glossary, in the layout that its file's name asks for.

mod page;
mod skos;
mod tbx;

use std::path::Path;

use sensemill_base::{AtPath, Error, Result};

use super::format::{ExportOptions, Format, Layout, Source};
use crate::formats::input::extension;
use crate::formats::output::Sink;
use crate::formats::spreadsheet::{self, Cell};
use crate::formats::terms::read_domain_terms;
use crate::lexicon::glossary::{Definition, GlossaryEntry, GlossaryTerms};

pub const FORMAT: Format = Format { name: "glossary", layout: Layout::File, write };

const COLUMNS: [&str; 12] = [
    "term",
    "count",
    "variants",
    "abbreviations",
    "stands_for",
    "synonyms",
    "definition",
    "source",
    "example",
    "broader",
    "narrower",
    "related",
];

fn write(&Source { lexicon, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let ending = options.to.as_deref().map_or_else(|| "csv".into(), extension);
    let write: fn(&Glossary, &mut Sink) -> Result<()> = match &*ending {
        "csv" | "tsv" | "xlsx" | "" => write_sheet,
        "html" | "htm" => page::write,
        "ttl" => skos::write,
        "tbx" => tbx::write,
        "json" => |glossary, sink| serde_json::to_writer_pretty(&mut *sink.out, &glossary.entries).at(sink.path),
        _ => {
            return Err(Error::Usage(format!(
                "a glossary's file ends in .xlsx, .csv, .tsv, .html, .ttl, .tbx or .json, and not in .{ending}"
            )));
        }
    };
    let listed = options.terms.as_deref().map(read_domain_terms).transpose()?;
    let entries = lexicon.glossary(listed.as_deref().map_or(GlossaryTerms::Top(options.top), GlossaryTerms::Listed))?;
    if entries.is_empty() {
        return Err(Error::Failed("the glossary would have no terms".into()));
    }
    write(&Glossary { entries, language: lexicon.language()?.unwrap_or("und"), options }, sink)
}

struct Glossary<'a> {
    entries: Vec<GlossaryEntry>,
    language: &'a str,
    options: &'a ExportOptions,
}

/// The file goes by its name alone, as a glossary is handed to others.
fn source(Definition { document, file, line, .. }: &Definition) -> String {
    let name = file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let place = name.as_ref().zip(*line).map(|(name, line)| format!("{name}, line {line}"));
    let own_id = document.clone().filter(|id| name.as_ref().is_none_or(|name| !id.contains(&**name)));
    Vec::from_iter(own_id.into_iter().chain(place)).join(", ")
}

fn write_sheet(Glossary { entries, options, .. }: &Glossary, sink: &mut Sink) -> Result<()> {
    let row = |entry: &GlossaryEntry| {
        let (list, definition) = (|terms: &[String]| Cell::Text(terms.join("; ")), entry.definition.as_ref());
        [
            Cell::Text(entry.term.clone()),
            Cell::Number(entry.count as f64),
            list(&entry.variants),
            list(&entry.abbreviations),
            list(&entry.stands_for),
            list(&entry.synonyms),
            Cell::Text(definition.map(|it| it.sentence.clone()).unwrap_or_default()),
            Cell::Text(definition.map(source).unwrap_or_default()),
            Cell::Text(entry.example.clone().unwrap_or_default()),
            list(&entry.broader),
            list(&entry.narrower),
            list(&entry.related),
        ]
    };
    spreadsheet::write(COLUMNS, entries.iter().map(row), !options.verbatim, sink)
}
