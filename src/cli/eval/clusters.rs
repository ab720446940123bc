use std::path::PathBuf;

use super::system::either;
use crate::cli::output::Output;
use crate::{Result, score};

/// Paired F, normalised modified purity and B-cubed of clusters, synsets or frames
#[derive(clap::Args)]
pub struct Args {
    /// A cluster file, gold frames or a WordNet [default: the build's own WordNet]
    #[arg(long, value_name = "PATH", required_unless_present = "out")]
    gold: Option<PathBuf>,
    /// A build with frames, synsets or classes to score
    #[arg(long, value_name = "DIR", required_unless_present = "answers")]
    out: Option<PathBuf>,
    /// A cluster file, or the frames of Triframes, to score instead
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    answers: Option<PathBuf>,
    /// Leave out clusters with more members [default: 149 against a WordNet, and otherwise none]
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// Leave out the items that only one side has, as is always done against a WordNet
    #[arg(long)]
    shared: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { gold, out, answers, max_size, shared, output }: Args) -> Result<()> {
    output.print(&either(out, answers, |system| score::clusters(system, gold.as_deref(), max_size, shared))?)
}
