//! Frees the entries that no build needs.

use std::cmp::Reverse;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use sensemill_base::{AtPath, Error, Map, Result, Set};

use super::manifest::{MANIFEST, Manifest};
use super::shelf::{PartRecord, RECORD, STAGES, Shelf, TASKS};
use super::store::{self, BUILDS, CACHE, CURRENT, JOB_LOGS, STORE, UNFINISHED};
use super::{Build, disk};

/// Spare entries may take as much room as the build itself, and at least this.
const LEAST_SPARE_BYTES: u64 = 1 << 30;
/// A spare entry counts as at least this large, which bounds their number too.
const LEAST_ENTRY_BYTES: u64 = 1 << 20;

/// After a run: keeps the new build, the one before it, which readers may still hold, and the latest spare entries.
pub fn after_publishing(shelf: &Shelf, manifest: &Manifest, previous: Option<&Manifest>) -> Result<()> {
    let roots = entries_of(manifest).chain(previous.into_iter().flat_map(entries_of)).collect::<Vec<_>>();
    roots.iter().map(|id| shelf.root.join(id)).filter(|path| path.exists()).try_for_each(|path| disk::touch(&path))?;
    collect(shelf, roots, manifest.tables.values().map(|table| table.bytes).sum::<u64>().max(LEAST_SPARE_BYTES))
}

/// Frees all but the folder's published build, and returns the bytes.
pub fn clean_folder(folder: &Path, wait: bool) -> Result<u64> {
    clean(folder.join(STORE), wait, |shelf| {
        remove_builds_but(shelf, &[shelf.root.join(CURRENT).read_link().unwrap_or_default()])?;
        Ok(Build::find(folder)?.iter().flat_map(|build| entries_of(build.manifest())).collect())
    })
}

/// Frees the entries of a shared cache that no output folder links to, and returns the bytes.
pub fn clean_cache(folder: &Path, wait: bool) -> Result<u64> {
    clean(folder.join(CACHE), wait, |shelf| {
        let mut links_within: Map<u64, u64> = Map::default();
        files_in(&shelf.root).for_each(|file| *links_within.entry(file.ino()).or_default() += 1);
        let has_outer_link = |file: std::fs::Metadata| file.nlink() > links_within.get(&file.ino()).map_or(0, |&n| n);
        let is_used = |id: &PathBuf| {
            let Some(entry) = shelf.entry(id) else { return false };
            entry.record.parts().all(|part| entry.folder.join(&part.file).metadata().is_ok_and(has_outer_link))
        };
        Ok(all_ids(shelf, STAGES)?.into_iter().filter(is_used).collect())
    })
}

fn clean(root: PathBuf, wait: bool, roots: impl FnOnce(&Shelf) -> Result<Vec<PathBuf>>) -> Result<u64> {
    if !store::is_ours(&root) {
        return Err(Error::Failed(format!("there is nothing to clean: sensemill has made no {}", root.display())));
    }
    let _lock = store::lock_alone(&root, wait.then_some(&AtomicBool::new(false)))?;
    let shelf = Shelf { root };
    let size = || new_bytes(&shelf.root, &mut Set::default());
    let before = size();
    let leftovers = [shelf.drafts(), shelf.root.join(UNFINISHED), shelf.root.join(JOB_LOGS)];
    leftovers.iter().try_for_each(|folder| disk::remove_folder(folder))?;
    collect(&shelf, roots(&shelf)?, 0)?;
    Ok(before.saturating_sub(size()))
}

fn entries_of(manifest: &Manifest) -> impl Iterator<Item = PathBuf> {
    manifest.stages.values().map(|stage| stage.entry.clone())
}

pub fn remove_builds_but(shelf: &Shelf, kept: &[PathBuf]) -> Result<()> {
    let builds = shelf.ids(Path::new(BUILDS))?;
    builds.iter().filter(|id| !kept.contains(id)).try_for_each(|id| remove_own_files(&shelf.root.join(id)))
}

fn collect(shelf: &Shelf, roots: Vec<PathBuf>, mut spare_bytes: u64) -> Result<()> {
    let with_keyed = |id: PathBuf| shelf.entry(&id).into_iter().flat_map(|entry| entry.record.keyed).chain([id]);
    let mut kept: Set<PathBuf> = roots.iter().cloned().flat_map(with_keyed).collect();
    let mut spare = [all_ids(shelf, STAGES)?, all_ids(shelf, TASKS)?].concat();
    spare.retain(|id| !kept.contains(id));
    if spare.is_empty() {
        return Ok(());
    }
    // Parts are shared by hard links, so an entry costs only the files that nothing kept has.
    let mut seen = Set::default();
    for id in &roots {
        new_bytes(&shelf.root.join(id), &mut seen);
    }
    // Stages with keyed tasks are kept first, as those cost the most to make again; then what was used last.
    let has_tasks = |id: &Path| shelf.entry(id).is_some_and(|entry| !entry.record.keyed.is_empty());
    let last_use = |id: &Path| shelf.root.join(id).metadata().and_then(|entry| entry.modified()).ok();
    spare.sort_by_cached_key(|id| Reverse((has_tasks(id), last_use(id))));
    for id in spare {
        let folder = shelf.root.join(&id);
        if kept.contains(&id) {
            continue;
        }
        let left = spare_bytes.checked_sub(new_bytes(&folder, &mut seen).max(LEAST_ENTRY_BYTES));
        spare_bytes = left.unwrap_or(0);
        if left.is_some() {
            kept.extend(with_keyed(id));
        } else {
            // A matrix lies beside the tables' folders, so only the record tells it from a file of the user's.
            let matrices = shelf.entry(&id).into_iter().flat_map(|entry| entry.record.outputs.into_values().flatten());
            matrices.filter(PartRecord::is_matrix).try_for_each(|part| disk::remove_file(&folder.join(part.file)))?;
            disk::remove_file(&folder.join(RECORD))?;
            remove_own_files(&folder)?;
            remove_if_empty(folder.parent().expect("an id has a fingerprint"))?;
        }
    }
    Ok(())
}

fn all_ids(shelf: &Shelf, section: &str) -> Result<Vec<PathBuf>> {
    Ok(shelf.ids(Path::new(section))?.iter().map(|key| shelf.ids(key)).collect::<Result<Vec<_>>>()?.concat())
}

fn files_in(folder: &Path) -> impl Iterator<Item = std::fs::Metadata> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .flat_map(|entry| entry.path().symlink_metadata())
        .filter(|file| file.is_file())
}

fn new_bytes(folder: &Path, seen: &mut Set<u64>) -> u64 {
    files_in(folder).filter(|file| seen.insert(file.ino())).map(|file| file.len()).sum()
}

/// A table's folder can be reached through its link, so a user may have saved a file there. It stays.
fn remove_own_files(folder: &Path) -> Result<()> {
    for path in disk::list(folder)? {
        let (name, kind) = (path.file_name().unwrap_or_default().to_string_lossy(), path.symlink_metadata().at(&path)?);
        let is_part = name.strip_prefix("part-").and_then(|rest| rest.strip_suffix(".parquet"));
        if kind.is_dir() {
            remove_own_files(&path)?;
        } else if kind.is_symlink() || name == MANIFEST || is_part.is_some_and(|n| n.parse::<u64>().is_ok()) {
            disk::remove_file(&path)?;
        }
    }
    remove_if_empty(folder)
}

fn remove_if_empty(folder: &Path) -> Result<()> {
    if disk::list(folder)?.is_empty() { disk::remove_folder(folder) } else { Ok(()) }
}
