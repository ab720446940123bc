use std::path::PathBuf;

use sensemill_base::{Error, Result};

use super::output::{Meter, Output};
use crate::{State, status};

/// Show each stage of a build: fresh or stale and why, its rows, time and peak memory
#[derive(clap::Args)]
pub struct Args {
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Exit with status 1 if anything is stale
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { out, check, output }: Args) -> Result<()> {
    let report = Meter::during("checking the inputs", || status(&out))?;
    output.print(&super::run::Printed(&report))?;
    let stale =
        report.stages.iter().filter(|stage| [State::Stale, State::Cached, State::Withdrawn].contains(&stage.state));
    let stale: Vec<&str> = stale.map(|stage| stage.name.as_str()).collect();
    if check && !stale.is_empty() { Err(Error::Failed(format!("out of date: {}", stale.join(", ")))) } else { Ok(()) }
}
