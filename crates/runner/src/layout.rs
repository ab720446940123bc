//! The names in an output folder, and how the runner tells its own files from the user's.
//!
//! `DIR/T` links to `.store/current/T`, `current` to `builds/ID`, and `builds/ID/T` to a folder of an entry.
//!
//! `stages/FINGERPRINT/ATTEMPT` holds an entry's `record.json` and tables, and `tasks/FINGERPRINT/ATTEMPT` a parsed
//! shard. `drafts` is work in progress, `side` the sweep's table, and `unfinished` and `logs` what Slurm's jobs have
//! done and said.

use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_table::Matrix;

use super::disk;

pub const STORE: &str = ".store";
pub const CACHE: &str = "sensemill-cache";
pub const BUILDS: &str = "builds";
pub const CURRENT: &str = "current";
pub const MANIFEST: &str = "manifest.json";
pub const SIDE_TABLES: &str = "side";
/// What a cluster's jobs log, and what they have done for the stages that are not finished.
pub const JOB_LOGS: &str = "logs";
pub const UNFINISHED: &str = "unfinished";
pub const HASHES: &str = "hashes";
/// Also marks a store or a cache as ours.
pub const LOCK: &str = "sensemill.lock";

/// The folder of a store's published build: the one that `current` names or, in a copy that lost that link, the latest.
pub fn published(store: &Path) -> Option<PathBuf> {
    let current = store.join(CURRENT);
    match current.read_link() {
        Ok(id) => Some(store.join(id)),
        Err(_) if current.is_dir() => Some(current),
        Err(_) => disk::list(&store.join(BUILDS)).ok()?.into_iter().rfind(|build| build.join(MANIFEST).exists()),
    }
}

/// Whether the runner made this store or cache.
pub fn is_our_folder(path: &Path) -> bool {
    path.join(LOCK).exists()
}

pub fn is_our_link(path: &Path) -> bool {
    path.read_link().is_ok_and(|target| target.starts_with(STORE))
}

pub fn not_ours(path: &Path) -> Error {
    Error::Failed(format!(
        "{} is in the way, and sensemill did not write it; move it or choose another folder",
        path.display()
    ))
}

/// Fails for a place, which need not exist yet, inside any store or cache: a table's folder, say.
pub fn check_outside_stores(path: &Path) -> Result<()> {
    let real = path.ancestors().find_map(|step| step.canonicalize().ok()).unwrap_or_default();
    let inside =
        |store: &Path| Error::bad_file(path, format!("it lies in the store {}; choose another place", store.display()));
    real.ancestors().find(|step| is_our_folder(step)).map(inside).map_or(Ok(()), Err)
}

/// Fails if the folder lies in a store, or holds something of the user's under one of these names.
pub fn check_names<'a>(folder: &Path, tables: impl Iterator<Item = &'a str>) -> Result<()> {
    check_outside_stores(folder)?;
    let with_matrix = |table: &str| [folder.join(table), folder.join(table).with_extension(Matrix::EXTENSION)];
    let mut paths = tables.flat_map(with_matrix).chain([folder.join(MANIFEST)]);
    match paths.find(|path| path.symlink_metadata().is_ok() && !is_our_link(path)) {
        Some(_) if folder.join(STORE).join(CURRENT).symlink_metadata().is_ok_and(|it| !it.is_symlink()) => {
            let how =
                format!("to run in it, first restore them with `sensemill snapshot NEW --out {}`", folder.display());
            Err(Error::bad_file(folder, format!("it is a copy of a build without its links; {how}")))
        }
        Some(path) => Err(not_ours(&path)),
        None => Ok(()),
    }
}
