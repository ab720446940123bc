//! The thesaurus, senses and classes as JoBimText's files, which `--input` reads back.

use sensemill_base::Result;

use super::format::{Format, Layout, Source};
use crate::build::Build;
use crate::formats::output::Sink;
use crate::formats::tables::original_writer::{write_classes, write_pcz, write_senses, write_thesaurus};

pub const FORMAT: Format = Format { name: "jobimtext", layout: Layout::Tables { list: tables, ending: ".tsv" }, write };

fn tables(build: &Build) -> Vec<&str> {
    let tables = ["thesaurus", "senses", "pcz", "classes"];
    tables.into_iter().filter(|table| build.manifest().tables.contains_key(*table)).collect()
}

fn write(&Source { build, part, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let table = build.table(part)?;
    match part {
        "thesaurus" => write_thesaurus(&table, sink),
        "senses" => write_senses(&table, sink),
        "pcz" => write_pcz(&table, build.optional_table("sense_hypernyms")?, sink),
        _ => write_classes(&table, build.optional_table("class_labels")?, sink),
    }
}
