//! What a format is asked for, and what it says of itself.

use std::path::PathBuf;

use sensemill_base::{Error, Result};
use serde::Serialize;

use crate::build::{Build, Tables};
use crate::formats::output::Sink;

/// What to export and where, as `sensemill export` takes it. Start from [`ExportOptions::new`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// One of [`ExportOptions::formats`].
    pub format: String,
    /// The file, or else standard output. For a format of several files their folder, or else `export`.
    pub to: Option<PathBuf>,
    /// For `jobimtext` and `csv`: only these tables. For `word2vec`: the table.
    pub tables: Vec<String>,
    /// For `csv`: leave text that looks like a formula as it is. For `solr`: keep the stop words in terms.
    pub verbatim: bool,
    /// For `word2vec`: the binary layout, which a file that ends in `.bin` gets too.
    pub binary: bool,
    /// For `wn-lmf`: the lexicon's id.
    pub id: String,
    /// For `skos`: what every IRI starts with.
    pub base: String,
}

impl ExportOptions {
    /// The default `id`.
    pub const ID: &str = "sensemill";
    /// The default `base`.
    pub const BASE: &str = "urn:sensemill:";

    /// The defaults for this format.
    pub fn new(format: impl Into<String>) -> Self {
        let (to, tables, verbatim, binary) = Default::default();
        Self { format: format.into(), to, tables, verbatim, binary, id: Self::ID.into(), base: Self::BASE.into() }
    }
}

pub struct Format {
    pub name: &'static str,
    pub layout: Layout,
    /// Writes one file.
    pub write: fn(&Source, &mut Sink) -> Result<()>,
}

pub enum Layout {
    File,
    /// One file, of a table that the user may name.
    FileOfTable,
    /// A file for each of some tables, of which the user may name fewer.
    Tables {
        list: fn(&Build) -> Vec<&str>,
        ending: &'static str,
    },
    Files(&'static [&'static str]),
}

pub struct Source<'a> {
    pub build: &'a Build,
    pub tables: &'a Tables,
    pub options: &'a ExportOptions,
    /// The table or the file to write, in a format of several.
    pub part: &'a str,
}

impl Format {
    /// With what their files' names end in. None for a format of one file.
    pub fn parts<'a>(&self, build: &'a Build, named: &[String]) -> Result<Option<(Vec<&'a str>, &'static str)>> {
        match (&self.layout, named) {
            (Layout::File, []) | (Layout::FileOfTable, [] | [_]) => Ok(None),
            (Layout::Files(names), []) => Ok(Some((names.to_vec(), ""))),
            (Layout::Tables { list, ending }, _) => Ok(Some((pick(list(build), named, build)?, ending))),
            (Layout::FileOfTable, _) => Err(Error::Usage(format!("{} takes --table once", self.name))),
            _ => Err(Error::Usage(format!("{} takes no --table", self.name))),
        }
    }
}

fn pick<'a>(mut tables: Vec<&'a str>, named: &[String], build: &Build) -> Result<Vec<&'a str>> {
    if let Some(unknown) = named.iter().find(|name| !tables.contains(&name.as_str())) {
        return Err(Error::Usage(format!("cannot export `{unknown}`; the choices are: {}", tables.join(", "))));
    }
    if tables.is_empty() {
        return Err(Error::Failed(format!("{} has no table that this format holds", build.folder().display())));
    }
    tables.retain(|table| named.is_empty() || named.iter().any(|name| name == table));
    Ok(tables)
}
