use std::fmt::{self, Display};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use sensemill_base::{Error, Result};

use super::output::{Meter, Output};
use crate::{ExportOptions, Lexicon};

/// Write a build in another program's format
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = PossibleValuesParser::new(ExportOptions::formats()))]
    format: String,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file to write [default: standard output]; for jobimtext, csv and sensegram the folder [default: export]
    #[arg(long, value_name = "PATH")]
    to: Option<PathBuf>,
    /// For jobimtext and csv: only this table; repeatable. For word2vec: the table [default: vectors]
    #[arg(long, value_name = "NAME")]
    table: Vec<String>,
    /// For csv, glossary and review: do not put ' before text that a spreadsheet would take for a formula. For solr: keep stop words in terms
    #[arg(long)]
    verbatim: bool,
    /// For word2vec: the binary layout, which a --to that ends in .bin also gets
    #[arg(long)]
    binary: bool,
    /// For wn-lmf: the lexicon's id
    #[arg(long, default_value = ExportOptions::ID)]
    id: String,
    /// For skos: what every IRI starts with
    #[arg(long, value_name = "IRI", default_value = ExportOptions::BASE)]
    base: String,
    /// For glossary: so many of the best terms. --to ends in .xlsx, .csv, .tsv, .html, .ttl (SKOS), .tbx or .json
    #[arg(long, value_name = "N", default_value_t = ExportOptions::TOP)]
    top: usize,
    /// For glossary: the terms of this list, in place of the best
    #[arg(long, value_name = "FILE", conflicts_with = "top")]
    terms: Option<PathBuf>,
    /// For solr and review: only pairs of these kinds, among acronym, synonym and variant
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// For solr and review: only pairs of this score or more
    #[arg(long, value_name = "SCORE", default_value_t = 0.0)]
    min_score: f32,
    /// For solr: the pairs that need a review too
    #[arg(long)]
    doubtful: bool,
    /// For solr: let a word also find its narrower terms, one way
    #[arg(long)]
    narrower: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(serde::Serialize)]
struct Written {
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let Args { format, out, to, table: tables, verbatim, binary, id, base, output, .. } = args;
    let Args { top, terms, kind: kinds, min_score, doubtful, narrower, .. } = args;
    let options = ExportOptions {
        format,
        to,
        tables,
        verbatim,
        binary,
        id,
        base,
        top,
        terms,
        kinds,
        min_score,
        doubtful,
        narrower,
    };
    if output.json && options.is_printed() {
        return Err(Error::Usage("--json lists files, so it needs --to".into()));
    }
    let (lexicon, meter) = (Lexicon::open(&out)?, Meter::of_bytes("export"));
    let files = lexicon.export(&options, &|bytes| meter.inc(bytes))?;
    drop(meter);
    output.print(&Written { files })
}

impl Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files.iter().try_for_each(|file| writeln!(out, "{}", file.display()))
    }
}
