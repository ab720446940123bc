use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::output::Output;
use crate::base::{AtPath, Error, Result};
use crate::formats::{conllu, word_lists};
use crate::text::{self, Tree};

/// Train a tagger, lemmatiser and parser on Universal Dependencies treebanks
#[derive(clap::Args)]
pub struct Args {
    /// CoNLL-U files, plain or compressed
    #[arg(required = true, value_name = "TREEBANK")]
    treebanks: Vec<PathBuf>,
    /// The model to write, for `run --input model=FILE`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// An ISO 639 code such as `de` [default: from a name such as de_gsd-ud-train.conllu, else from the text]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// An English WordNet database folder, whose word lists help with words that the treebanks lack
    #[arg(long, value_name = "DIR")]
    wordnet: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report {
    model: PathBuf,
    language: String,
    sentences: usize,
    words: usize,
    bytes: usize,
}

pub fn run(args: Args) -> Result<()> {
    let mut trees: Vec<Tree> = Vec::new();
    for path in &args.treebanks {
        trees.extend(conllu::read_trees(path)?);
    }
    let language = args.language.unwrap_or("en".into());
    let lists = args.wordnet.as_deref().map(word_lists::read).transpose()?.unwrap_or_default();
    // Opened first, so that a wrong path fails before the training and not after it.
    let folder = args.out.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::NamedTempFile::new_in(folder).at(&args.out)?;
    let bar = ProgressBar::new(text::TRAINING_STEPS as u64);
    let model = text::train(&trees, &language, lists, &|| bar.inc(1));
    let bytes = model.to_bytes();
    if let Ok(dev) = std::env::var("DEV") {
        eprintln!("{:.4?}", crate::eval::treebank::score(&model, Path::new(&dev))?);
    }
    file.write_all(&bytes).at(&args.out)?;
    file.persist(&args.out).map_err(|failure| failure.error).at(&args.out)?;
    let words = trees.iter().map(Vec::len).sum();
    args.output.print(&Report { model: args.out, language, sentences: trees.len(), words, bytes: bytes.len() })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { model, language, sentences, words, bytes } = self;
        writeln!(
            out,
            "{}: language {language}, from {words} words in {sentences} sentences, {bytes} bytes",
            model.display()
        )
    }
}
