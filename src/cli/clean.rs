use std::fmt;
use std::path::PathBuf;

use sensemill_base::Result;
use serde::Serialize;

use super::output::Output;
use crate::{clean_cache, clean_folder};

/// Free the disk space of earlier builds. Published tables and your own files stay
#[derive(clap::Args)]
pub struct Args {
    /// Free all that this folder's published build does not need
    #[arg(long, value_name = "DIR", required_unless_present = "cache")]
    out: Option<PathBuf>,
    /// Free all in this shared cache that no output folder uses
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// If a run holds the folder or the cache, wait for it to end
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Freed {
    freed_bytes: u64,
}

impl fmt::Display for Freed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "freed {}", bytesize::ByteSize(self.freed_bytes).display().si())
    }
}

pub fn run(Args { out, cache, wait, output }: Args) -> Result<()> {
    // The folder goes first, as what it lets go of in the cache can then be freed too.
    let in_folder = out.map_or(Ok(0), |folder| clean_folder(&folder, wait))?;
    let in_cache = cache.map_or(Ok(0), |cache| clean_cache(&cache, wait))?;
    output.print(&Freed { freed_bytes: in_folder + in_cache })
}
