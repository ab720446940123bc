use std::path::PathBuf;

use super::system::either;
use crate::cli::output::Output;
use crate::{Result, score};

/// Precision, recall and F1 of a taxonomy's edges, and the cumulative Fowlkes-Mallows index
#[derive(clap::Args)]
pub struct Args {
    /// A .taxo file, or a term and its parent on each line
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// The build to score
    #[arg(long, value_name = "DIR", required_unless_present = "answers")]
    out: Option<PathBuf>,
    /// Another system's taxonomy to score instead
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { gold, out, answers, output }: Args) -> Result<()> {
    output.print(&either(out, answers, |system| score::taxonomy(system, &gold))?)
}
