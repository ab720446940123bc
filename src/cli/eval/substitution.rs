use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::cli::output::Output;
use crate::cli::substitute::model::{Meters, ModelArgs, SourceArgs, announce};
use crate::{Result, score};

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
    let substituter = args.sources.open(args.model.options())?;
    if args.answers.is_none() {
        announce(&substituter);
    }
    let files = [args.answers.as_deref(), args.save.as_deref()];
    args.output.print(&score::substitution(&substituter, &args.gold, args.every, files, &Meters)?)
}
