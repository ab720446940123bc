use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};

use crate::Guard;
use crate::cli::output::Output;
use crate::cli::substitute::model::{ModelArgs, SourceArgs, with_progress};
use crate::eval::substitution::{TOP, answer, induce, score};
use crate::formats::contexts::{Answers, Dataset};
use crate::formats::substitutes::answers;
use crate::formats::substitutes::gold::{self, Item};
use crate::lexicon::substitution::{Options, Sources};

/// GAP, precision and recall of substitutes, against SemEval-2007 or CoInCo
#[derive(clap::Args)]
pub struct Args {
    /// The set's folder, or one of its files for the items in that file
    #[arg(long, value_name = "PATH")]
    gold: PathBuf,
    /// Score only the first item and every Nth after it
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// Answers to score instead of a model's, best first: `bright.a 1 :: clever;smart`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["estimator", "save"])]
    answers: Option<PathBuf>,
    /// Keep the model's answers in this file, for --answers
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let items: Vec<Item> = gold::read(&args.gold)?.into_iter().step_by(args.every.get()).collect();
    let guard =
        Guard::sparing(gold::files(&args.gold)?.into_iter().chain(args.sources.paths()).chain(args.model.path()));
    args.save.iter().try_for_each(|path| guard.check(path))?;
    let sources = args.sources.open()?;
    let answers = match &args.answers {
        Some(file) => read_answers(file, &items)?,
        None => predict(&args.model, &sources, &items)?,
    };
    args.output.print(&score(&items, &answers, sources.wordnet.as_deref()))?;
    let lines = items.iter().zip(&answers).map(|(item, answer)| (&*item.target, &*item.occurrence.id, &answer[..]));
    args.save.map_or(Ok(()), |file| guard.write(Some(&file), |path, out| answers::write(lines, out).at(path)))
}

fn predict(model: &ModelArgs, sources: &Sources, items: &[Item]) -> Result<Vec<Vec<String>>> {
    let ranker = model.open(Options::for_ranking(sources), sources)?;
    let occurrences: Vec<_> = items.iter().map(|item| item.occurrence.clone()).collect();
    let rankings = with_progress(items.len(), |advance| ranker.rank(&occurrences, TOP, advance))?;
    Ok(rankings.into_iter().map(answer).collect())
}

/// For `eval wsi`: the set's own contexts, clustered by their substitutes.
pub fn induce_senses(model: &ModelArgs, out: Option<PathBuf>, dataset: &Dataset) -> Result<Answers> {
    let ranker = model.open(Options::default(), &SourceArgs::of_build(out).open()?)?;
    with_progress(dataset.instances.len(), |advance| induce(dataset, &ranker, advance))
}

/// An item that the file lacks has no substitutes.
fn read_answers(file: &Path, items: &[Item]) -> Result<Vec<Vec<String>>> {
    let mut all = answers::read(file)?;
    let of_item = |item: &Item| all.remove(&answers::key(&item.target, &item.occurrence.id)).unwrap_or_default();
    let answers: Vec<Vec<String>> = items.iter().map(of_item).collect();
    if answers.iter().all(Vec::is_empty) {
        return Err(Error::bad_file(file, "it answers no item of the gold set"));
    }
    Ok(answers)
}
