//! What is done to an output folder besides running in it.

use std::path::Path;

use sensemill_base::Result;
use sensemill_runner::{Build, Report};

use super::catalogue::CATALOGUE;

/// Compares the build in a folder with its inputs and its pipeline as they are now. It writes nothing.
pub fn status(folder: impl AsRef<Path>) -> Result<Report> {
    sensemill_runner::status(&Build::open(folder.as_ref())?, &CATALOGUE)
}

/// Keeps the build in `folder` as it is now, and returns its number of tables. `destination` is new, empty, or an
/// earlier snapshot of `folder`, which is then replaced.
pub fn snapshot(folder: impl AsRef<Path>, destination: impl AsRef<Path>) -> Result<usize> {
    let build = Build::open(folder.as_ref())?;
    build.snapshot(destination.as_ref()).map(|()| build.manifest().tables.len())
}

/// Frees all that neither a folder's published build nor an open reader needs, and returns the bytes. With `wait`, a
/// run that holds the folder is waited for.
pub fn clean_folder(folder: impl AsRef<Path>, wait: bool) -> Result<u64> {
    sensemill_runner::clean_folder(folder.as_ref(), wait)
}

/// Frees all in a shared cache that no output folder uses, and returns the bytes.
pub fn clean_cache(cache: impl AsRef<Path>, wait: bool) -> Result<u64> {
    sensemill_runner::clean_cache(cache.as_ref(), wait)
}

/// Does one job of a run on Slurm. Each job starts the running program again, as `PROGRAM slurm-job ORDER SHARE`.
pub fn run_slurm_job(order: impl AsRef<Path>, share: usize) -> Result<()> {
    sensemill_runner::run_slurm_job(order.as_ref(), share, &CATALOGUE)
}
