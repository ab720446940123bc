use std::fmt::{self, Display, Formatter};
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use indicatif::HumanCount;

use super::output::Meter;
use crate::{Corpus, CorpusSummary, Parser, Result};

/// Split, tag and parse a corpus with no build, and write CoNLL-U or a Parquet table of tokens
#[derive(clap::Args)]
pub struct Args {
    /// A file, folder or glob of text, in any format that `run` reads; repeatable
    #[arg(long, value_name = "PATH", required = true)]
    corpus: Vec<PathBuf>,
    /// The model that parses it [default: the built-in English one]
    #[arg(long, value_name = "model=FILE", value_parser = model)]
    input: Option<PathBuf>,
    /// A setting of the stage `sentences`, as for `run`; repeatable
    #[arg(long, value_name = "sentences.KEY=VALUE", value_parser = super::run::setting)]
    set: Vec<(String, String)>,
    /// The file to write: Parquet if it ends in .parquet, and otherwise CoNLL-U [default: standard output]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
}

fn model(text: &str) -> Result<PathBuf, &'static str> {
    text.strip_prefix("model=").filter(|path| !path.is_empty()).map(PathBuf::from).ok_or("expected model=FILE")
}

pub fn corpus_of(paths: Vec<PathBuf>, settings: Vec<(String, String)>) -> Corpus {
    Corpus { paths, settings: settings.into_iter().collect() }
}

pub fn run(Args { corpus, input, set, to }: Args) -> Result<()> {
    let corpus = corpus_of(corpus, set);
    let parser = Parser::for_corpus(&corpus, input.as_deref())?;
    let meter = (to.is_some() || !std::io::stdout().is_terminal()).then(|| Meter::of_bytes("parse"));
    let summary =
        parser.parse_corpus(&corpus, to.as_deref(), &|bytes| meter.iter().for_each(|meter| meter.inc(bytes)))?;
    drop(meter);
    _ = write!(std::io::stderr(), "{summary}");
    Ok(())
}

impl Display for CorpusSummary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [documents, sentences, tokens] = [self.documents, self.sentences, self.tokens].map(HumanCount);
        writeln!(out, "{documents} documents, {sentences} sentences, {tokens} tokens")?;
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    }
}
