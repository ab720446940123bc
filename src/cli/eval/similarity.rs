use std::path::PathBuf;

use super::system::either;
use crate::cli::choice::one_of;
use crate::cli::output::Output;
use crate::cli::similarity::tag;
use crate::{Measure, Pos, Result, score};

/// Spearman's correlation with people's judgements of pairs of words, synsets or nodes
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["out", "wordnet", "answers"]))]
pub struct Args {
    /// Pairs, each with a score
    #[arg(long, value_name = "PATH")]
    gold: PathBuf,
    /// The build to score
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A lexical resource, to score an exact measure with no build
    #[arg(long, value_name = "PATH")]
    wordnet: Option<PathBuf>,
    /// Another system's answers to score instead: two words and a number on each line
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Score by this measure alone [default: the build's best, then each of its sense vectors'; with --wordnet, path]
    #[arg(long, ignore_case = true, value_parser = one_of::<Measure>(), conflicts_with = "answers")]
    measure: Option<Measure>,
    /// The part of speech of the words for which the file gives none, such as NOUN or n
    #[arg(long, value_name = "TAG", value_parser = tag, conflicts_with = "answers")]
    pos: Option<Pos>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { gold, out, wordnet, answers, measure, pos, output }: Args) -> Result<()> {
    output.print(&match wordnet {
        Some(wordnet) => score::similarity_in_resource(&wordnet, &gold, measure.unwrap_or(Measure::Path), pos)?,
        None => either(out, answers, |system| score::similarity(system, &gold, measure, pos))?,
    })
}
