use std::path::PathBuf;

use super::system::either;
use crate::cli::output::Output;
use crate::{Result, score};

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
    output.print(&either(out, answers, |system| score::hypernymy(system, gold.as_deref()))?)
}
