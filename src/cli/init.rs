use std::path::PathBuf;

use sensemill_base::Result;

use super::output::{Output, print};
use crate::Pipeline;

/// Print a pipeline as a TOML file to edit, with every setting and its meaning
#[derive(clap::Args)]
pub struct Args {
    /// A built-in pipeline, such as `lexicon`, or a TOML file
    #[arg(required_unless_present = "out", conflicts_with = "out")]
    pipeline: Option<String>,
    /// Print the pipeline of this build, with the settings that it used
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { pipeline, out, output }: Args) -> Result<()> {
    let spec = match out {
        Some(folder) => Pipeline::of_build(folder)?,
        None => Pipeline::load(&pipeline.unwrap_or_default())?,
    };
    if output.json { print(format_args!("{:#}\n", serde_json::json!(spec))) } else { print(spec.to_toml()?) }
}
