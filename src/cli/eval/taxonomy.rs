use std::path::PathBuf;

use sensemill_base::Result;
use sensemill_runner::Build;

use crate::build::read_texts;
use crate::cli::output::Output;
use crate::eval::taxonomy::score;
use crate::formats::taxonomies::read_taxonomy;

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
    let found = match out {
        Some(out) => read_texts(&Build::open(&out)?.table("taxonomy")?, ["term", "parent"])?,
        None => read_taxonomy(&answers.expect("clap requires one of the two"))?,
    };
    output.print(&score(&found, &read_taxonomy(&gold)?))
}
