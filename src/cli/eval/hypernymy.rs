use std::path::PathBuf;

use sensemill_base::Result;
use sensemill_runner::Build;

use crate::cli::output::Output;
use crate::eval::hypernymy::{score, score_answers};

/// Average precision on labelled word pairs; precision, if --gold is a WordNet; hits and MAP of a projection
#[derive(clap::Args)]
pub struct Args {
    /// Word pairs with their labels, or a WordNet [default: the build's own WordNet]
    #[arg(long, value_name = "PATH")]
    gold: Option<PathBuf>,
    /// The build to score
    #[arg(long, value_name = "DIR", required_unless_present = "answers")]
    out: Option<PathBuf>,
    /// Another system's answers to score instead: two words and a number on each line
    #[arg(long, value_name = "FILE", conflicts_with = "out", requires = "gold")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { gold, out, answers, output }: Args) -> Result<()> {
    output.print(&match (out, answers, gold) {
        (Some(out), _, gold) => score(&Build::open(&out)?, gold.as_deref())?,
        (None, Some(answers), Some(gold)) => score_answers(&answers, &gold)?,
        _ => unreachable!("clap requires a build, or answers and their gold"),
    })
}
