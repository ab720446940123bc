use std::fmt::{self, Display};
use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::Build;

use super::output::{Meter, Output, write_to};
use crate::export::{self, Sink};

/// Write a build in another program's format
#[derive(clap::Args)]
pub struct Args {
    format: Format,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file to write [default: standard output]; for jobimtext, csv and sensegram the folder [default: export]
    #[arg(long, value_name = "PATH")]
    to: Option<PathBuf>,
    /// For jobimtext and csv: only this table; repeatable. For word2vec: the table [default: vectors]
    #[arg(long, value_name = "NAME")]
    table: Vec<String>,
    /// For csv: do not put ' before text that a spreadsheet would take for a formula
    #[arg(long)]
    verbatim: bool,
    /// For word2vec: the binary layout, which a --to that ends in .bin also gets
    #[arg(long)]
    binary: bool,
    /// For wn-lmf: the lexicon's id
    #[arg(long, default_value = "sensemill", value_parser = xml_name)]
    id: String,
    /// For skos: what every IRI starts with
    #[arg(long, value_name = "IRI", default_value = "urn:sensemill:", value_parser = iri)]
    base: String,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Jobimtext,
    WnLmf,
    Skos,
    Solr,
    Csv,
    Word2vec,
    Sensegram,
    Taxo,
    #[value(alias = "dot")]
    Graphviz,
}

fn xml_name(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_name.then(|| text.to_owned()).ok_or("use a letter, then letters, digits and hyphens")
}

fn iri(text: &str) -> Result<String, &'static str> {
    let is_iri = text.contains(':') && !text.contains(|c| c <= ' ' || "<>\"{}|^`\\".contains(c));
    is_iri.then(|| text.to_owned()).ok_or("use an absolute IRI, such as https://example.org/lexicon/")
}

#[derive(serde::Serialize)]
struct Written {
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let build = Build::open(&args.out)?;
    let binary = args.binary || args.to.as_ref().is_some_and(|to| to.extension().is_some_and(|end| end == "bin"));
    let write = |table: &str, sink: &mut Sink| match args.format {
        Format::Jobimtext => export::jobimtext::write(&build, table, sink),
        Format::Csv => export::csv::write(&build, table, !args.verbatim, sink),
        Format::WnLmf => export::lmf::write(&build, &args.id, sink),
        Format::Taxo => export::taxonomy::write_taxo(&build, sink),
        Format::Graphviz => export::taxonomy::write_graphviz(&build, sink),
        Format::Skos if build.manifest().tables.contains_key("taxonomy") => {
            export::taxonomy::write_skos(&build, &args.base, sink)
        }
        Format::Skos => export::skos::write(&build, &args.base, sink),
        Format::Solr => export::solr::write(&build, sink),
        Format::Word2vec => export::vectors::write(&build, args.table.first().map(String::as_str), binary, sink),
        Format::Sensegram => export::vectors::write_sensegram(&build, table, sink),
    };
    let targets = match (args.format, &args.to) {
        (Format::Jobimtext, _) => args.table_files(export::jobimtext::tables(&build))?,
        (Format::Csv, _) => args.table_files(export::csv::tables(&build))?,
        (format, _) if args.table.len() > usize::from(format == Format::Word2vec) => {
            return Err(Error::Usage("--table is for jobimtext and csv, and once for word2vec".into()));
        }
        (Format::Sensegram, _) => args.files_in_folder(export::vectors::SENSEGRAM_FILES.to_vec(), "")?,
        (_, Some(file)) => vec![("", file.clone())],
        (_, None) if args.output.json => return Err(Error::Usage("--json lists files, so it needs --to".into())),
        (_, None) => return fill(None, |sink| write("", sink)),
    };
    targets.iter().try_for_each(|(table, path)| fill(Some(path), |sink| write(table, sink)))?;
    args.output.print(&Written { files: targets.into_iter().map(|(_, path)| path).collect() })
}

impl Args {
    fn table_files<'a>(&self, mut tables: Vec<&'a str>) -> Result<Vec<(&'a str, PathBuf)>> {
        if let Some(unknown) = self.table.iter().find(|name| !tables.contains(&name.as_str())) {
            return Err(Error::Usage(format!("cannot export `{unknown}`; the choices are: {}", tables.join(", "))));
        }
        if tables.is_empty() {
            return Err(Error::Failed(format!("{} has no table that this format holds", self.out.display())));
        }
        tables.retain(|table| self.table.is_empty() || self.table.iter().any(|name| name == table));
        self.files_in_folder(tables, if self.format == Format::Csv { ".csv" } else { ".tsv" })
    }

    fn files_in_folder<'a>(&self, names: Vec<&'a str>, ending: &str) -> Result<Vec<(&'a str, PathBuf)>> {
        let folder = self.to.as_deref().unwrap_or(Path::new("export"));
        fs::create_dir_all(folder).at(folder)?;
        Ok(names.into_iter().map(|name| (name, folder.join(format!("{name}{ending}")))).collect())
    }
}

fn fill(file: Option<&Path>, write: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    write_to(file, |path, out| {
        let meter = Meter::of_bytes(path.display().to_string());
        // Counting takes a lock, so it gets large writes.
        let mut out = BufWriter::with_capacity(1 << 20, meter.wrap_write(out));
        write(&mut Sink { path, out: &mut out })?;
        out.flush().at(path)
    })
}

impl Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files.iter().try_for_each(|file| writeln!(out, "{}", file.display()))
    }
}
