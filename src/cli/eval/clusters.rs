use std::path::PathBuf;

use sensemill_base::Result;
use sensemill_runner::Build;

use crate::cli::output::Output;
use crate::eval::clusters::{Gold, Protocol, clusters_of_build, score};
use crate::formats::graphs::read_clusters;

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

pub fn run(args: Args) -> Result<()> {
    let build = args.out.as_deref().map(Build::open).transpose()?;
    let system = match &build {
        Some(build) => clusters_of_build(build)?,
        None => read_clusters(&args.answers.expect("clap requires one of the two"))?,
    };
    let Gold { classes, protocol: usual } = Gold::read(args.gold.as_deref(), build.as_ref())?;
    let protocol =
        Protocol { max_size: args.max_size.or(usual.max_size), shared_only: args.shared || usual.shared_only, ..usual };
    args.output.print(&score(&system, &classes, protocol)?)
}
