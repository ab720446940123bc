//! What a format is asked for, and what it says of itself.

use std::path::PathBuf;

use sensemill_base::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::build::{Build, Tables};
use crate::formats::output::Sink;
use crate::lexicon::Lexicon;

/// What to export and where, as `sensemill export` takes it. Start from [`ExportOptions::new`].
#[derive(Clone, Debug, Deserialize, Serialize)]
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
    /// For `glossary`: so many of the best terms.
    pub top: usize,
    /// For `glossary`: a file that lists the terms, in place of the best.
    pub terms: Option<PathBuf>,
    /// For `solr` and `review`: only pairs of these kinds, if there are any.
    pub kinds: Vec<String>,
    /// For `solr` and `review`: only pairs of this score or more.
    pub min_score: f32,
    /// For `solr`: the pairs that are not shown too.
    pub doubtful: bool,
    /// For `solr`: a word also finds its narrower terms.
    pub narrower: bool,
}

impl ExportOptions {
    /// The default `id`.
    pub const ID: &str = "sensemill";
    /// The default `base`.
    pub const BASE: &str = "urn:sensemill:";
    /// The default `top`.
    pub const TOP: usize = 500;

    /// The defaults for this format.
    pub fn new(format: impl Into<String>) -> Self {
        let (to, tables, verbatim, binary, terms, kinds, min_score, doubtful, narrower) = Default::default();
        let (format, id, base, top) = (format.into(), Self::ID.into(), Self::BASE.into(), Self::TOP);
        Self { format, to, tables, verbatim, binary, id, base, top, terms, kinds, min_score, doubtful, narrower }
    }

    /// A filter that a format passed over would give more than the user asked for.
    pub(super) fn check(&self) -> Result<()> {
        let filters = [
            ("--top and --terms", self.top != Self::TOP || self.terms.is_some(), &["glossary"][..]),
            ("--kind and --min-score", !self.kinds.is_empty() || self.min_score != 0.0, &["solr", "review"]),
            ("--doubtful and --narrower", self.doubtful || self.narrower, &["solr"]),
        ];
        match filters.iter().find(|(_, is_given, formats)| *is_given && !formats.contains(&&*self.format)) {
            Some((names, _, formats)) => {
                Err(Error::Usage(format!("{names} are for `export {}`", formats.join("` and `export "))))
            }
            None => Ok(()),
        }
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
    pub lexicon: &'a Lexicon,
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
