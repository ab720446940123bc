//! Frees the entries that no build needs.

use std::cmp::Reverse;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use sensemill_base::{AtPath, Error, Map, Result, Set};

use super::layout::{self, BUILDS, CACHE, JOB_LOGS, MANIFEST, STORE, UNFINISHED};
use super::manifest::Manifest;
use super::shelf::{PartRecord, RECORD, STAGES, Shelf, TASKS};
use super::{Build, disk, lock};

/// Spare entries may take as much room as the build itself, and at least this.
const LEAST_SPARE_BYTES: u64 = 1 << 30;
/// A spare entry counts as at least this large, which bounds their number too.
const LEAST_ENTRY_BYTES: u64 = 1 << 20;

/// After a run: keeps the builds that are left, which are the new one, the one before it and those that readers hold,
/// and the latest spare entries.
pub fn after_publishing(shelf: &Shelf, manifest: &Manifest) -> Result<()> {
    let roots = entries_of_builds(shelf)?;
    roots.iter().map(|id| shelf.root.join(id)).filter(|path| path.exists()).try_for_each(|path| disk::touch(&path))?;
    collect(shelf, roots, manifest.tables.values().map(|table| table.bytes).sum::<u64>().max(LEAST_SPARE_BYTES))
}

/// As after a run, but keeps nothing spare.
pub fn all_but_builds(shelf: &Shelf) -> Result<()> {
    collect(shelf, entries_of_builds(shelf)?, 0)
}

/// Frees all but the folder's published build and those that readers hold, and returns the bytes.
pub fn clean_folder(folder: &Path, wait: bool) -> Result<u64> {
    clean(folder.join(STORE), wait, |shelf| {
        // Nothing is removed from a folder whose build cannot be understood.
        let build = Build::find(folder)?;
        let published = layout::published(&shelf.root);
        remove_builds_but(
            shelf,
            &Vec::from_iter(published.and_then(|it| Some(Path::new(BUILDS).join(it.file_name()?)))),
        )?;
        let mut roots = entries_of_builds(shelf)?;
        roots.extend(build.iter().flat_map(|build| build.manifest().entries()));
        Ok(roots)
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
    if !layout::is_our_folder(&root) {
        return Err(Error::Failed(format!("there is nothing to clean: sensemill has made no {}", root.display())));
    }
    let _lock = lock::alone(&root, wait.then_some(&AtomicBool::new(false)))?;
    let shelf = Shelf { root };
    let size = || new_bytes(&shelf.root, &mut Set::default());
    let before = size();
    let leftovers = [shelf.drafts(), shelf.root.join(UNFINISHED), shelf.root.join(JOB_LOGS)];
    leftovers.iter().try_for_each(|folder| disk::remove_folder(folder))?;
    collect(&shelf, roots(&shelf)?, 0)?;
    Ok(before.saturating_sub(size()))
}

fn entries_of_builds(shelf: &Shelf) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for id in shelf.ids(Path::new(BUILDS))? {
        let path = shelf.root.join(id).join(MANIFEST);
        if let Some(file) = lock::lease(&path)? {
            entries.extend(Manifest::read(&file, &path)?.entries());
        }
    }
    Ok(entries)
}

pub fn remove_builds_but(shelf: &Shelf, kept: &[PathBuf]) -> Result<()> {
    let others = shelf.ids(Path::new(BUILDS))?.into_iter().filter(|id| !kept.contains(id));
    others
        .map(|id| shelf.root.join(id))
        .try_for_each(|it| lock::unless_leased(&it.join(MANIFEST), || remove_own_files(&it)))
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
