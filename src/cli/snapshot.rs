use std::fmt;
use std::path::PathBuf;

use sensemill_base::Result;
use serde::Serialize;

use super::output::{Meter, Output};
use crate::snapshot;

/// Keep a build as it is now in another folder. On the same file system it takes no room
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder, or an earlier snapshot of --out to replace
    #[arg(value_name = "DEST")]
    destination: PathBuf,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Kept {
    folder: String,
    tables: usize,
}

impl fmt::Display for Kept {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "kept {} tables in {}", self.tables, self.folder)
    }
}

pub fn run(Args { destination, out, output }: Args) -> Result<()> {
    let tables = Meter::during("snapshot", || snapshot(&out, &destination))?;
    output.print(&Kept { folder: destination.display().to_string(), tables })
}
