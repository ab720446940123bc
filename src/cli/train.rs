use std::fmt;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_text::{HOW_TO_SEGMENT, Model, Tree, WordLists, is_unsegmented};
use serde::Serialize;

use super::output::{Meter, Output};
use crate::Guard;
use crate::formats::corpus::language;
use crate::formats::{conllu, word_lists};

/// Train a tokenizer, tagger, lemmatiser and parser on Universal Dependencies treebanks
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
pub struct Report {
    model: PathBuf,
    language: String,
    sentences: usize,
    words: usize,
    bytes: usize,
}

pub fn run(args: Args) -> Result<()> {
    let unknown = |name| Error::Usage(format!("--language {name}: expected an ISO 639 code such as `de`"));
    let given = args.language.as_deref().map(|name| language::code(name).ok_or_else(|| unknown(name))).transpose()?;
    let mut trees: Vec<Tree> = Vec::new();
    for path in &args.treebanks {
        trees.extend(conllu::read_trees(path)?);
    }
    if is_unsegmented(trees.iter().flatten().map(|word| &*word.form)) {
        return Err(Error::bad_file(&args.treebanks[0], format!("no model could read its language: {HOW_TO_SEGMENT}")));
    }
    let language = given.or_else(|| named_language(&args.treebanks[0])).or_else(|| detected_language(&trees));
    let language =
        language.ok_or_else(|| Error::Usage("the treebank's language is not clear; give it with --language".into()))?;
    if args.wordnet.is_some() && language != "en" {
        return Err(Error::Usage(format!(
            "--wordnet serves English only, and the treebank's language is `{language}`"
        )));
    }
    let lists = args.wordnet.as_deref().map(word_lists::read).transpose()?.unwrap_or_default();
    check_replaceable(&args.out)?;
    let guard = Guard::sparing(args.treebanks.iter().chain(&args.wordnet));
    args.output.print(&write_model(&trees, &language, lists, &guard, &args.out)?)
}

pub fn write_model(trees: &[Tree], language: &str, lists: WordLists, guard: &Guard, file: &Path) -> Result<Report> {
    // The file is begun before the training, so that a wrong path fails at once.
    let bytes = guard.write(Some(file), |path, out| {
        let meter = Meter::counting("training", "passes").up_to(sensemill_text::TRAINING_STEPS);
        let bytes = sensemill_text::train(trees, language, lists, &|| meter.inc(1)).to_bytes();
        out.write_all(&bytes).at(path).map(|()| bytes.len())
    })?;
    let words = trees.iter().map(Vec::len).sum();
    Ok(Report { model: file.into(), language: language.into(), sentences: trees.len(), words, bytes })
}

/// Universal Dependencies names its files as in `de_gsd-ud-train.conllu`.
fn named_language(path: &Path) -> Option<String> {
    language::code(path.file_name()?.to_str()?.split_once("-ud-")?.0.split_once('_')?.0)
}

fn detected_language(trees: &[Tree]) -> Option<String> {
    let sample: Vec<&str> = trees.iter().step_by(trees.len().div_ceil(200)).flatten().map(|word| &*word.form).collect();
    language::code(whatlang::detect(&sample.join(" ")).filter(whatlang::Info::is_reliable)?.lang().code())
}

fn check_replaceable(out: &Path) -> Result<()> {
    let is_model = || std::fs::read(out).is_ok_and(|bytes| bytes.is_empty() || Model::is_model(&bytes));
    if out.exists() && !(out.is_file() && is_model()) {
        return Err(Error::Usage(format!("--out {}: this exists and is not a model; name a new file", out.display())));
    }
    Ok(())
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
