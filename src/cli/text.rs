use std::path::PathBuf;

use super::output::{Output, print};
use super::parse::corpus_of;
use crate::{DocumentText, Lexicon, Result};

/// Print the text of documents, in which `start` and `end` count characters
#[derive(clap::Args)]
pub struct Args {
    /// Their ids, as `documents` and `concordance` give them [default: all]
    document: Vec<String>,
    /// The folder of a build, whose corpus is still in its place
    #[arg(long, value_name = "DIR", required_unless_present = "corpus")]
    out: Option<PathBuf>,
    /// Or a corpus, as it was given to `parse` or `wsd`; repeatable
    #[arg(long, value_name = "PATH", conflicts_with = "out")]
    corpus: Vec<PathBuf>,
    /// With --corpus: a setting of the stage `sentences`; repeatable
    #[arg(long, value_name = "sentences.KEY=VALUE", value_parser = super::run::setting, conflicts_with = "out")]
    set: Vec<(String, String)>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { document, out, corpus, set, output }: Args) -> Result<()> {
    let ids: Vec<&str> = document.iter().map(String::as_str).collect();
    let show = |it: DocumentText| match ids.len() {
        _ if output.json => print(serde_json::to_string(&it).expect("it has string keys") + "\n"),
        1 => print(it.text),
        _ => print(format_args!("==> {} <==\n{}\n\n", it.document, it.text.trim_end())),
    };
    match out {
        Some(out) => Lexicon::open(out)?.for_each_text(&ids, show),
        None => corpus_of(corpus, set).for_each_text(&ids, show),
    }
}
