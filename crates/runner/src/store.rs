//! An output folder that a run writes, and the one step that publishes a build.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use sensemill_base::{AtPath, Error, Result};

use super::digest::{self, Hashes};
use super::disk::{self, Syncer};
use super::layout::{BUILDS, CACHE, CURRENT, HASHES, JOB_LOGS, MANIFEST, SIDE_TABLES, STORE, UNFINISHED, is_our_link};
use super::manifest::Manifest;
use super::shelf::{Entry, Shelf, unique_name};
use super::{collect, lock};

pub fn remembered_hashes(folder: &Path) -> Hashes {
    Hashes::load(&folder.join(STORE).join(HASHES))
}

/// Puts a table of one file at `DIR/name`, outside the build, in place of the last one of that name.
pub fn save_side_table(folder: &Path, name: &str, write: impl FnOnce(PathBuf) -> Result<()>) -> Result<()> {
    let _lock = lock::alone(&folder.join(STORE), Some(&AtomicBool::new(false)))?;
    let (target, link) = (Path::new(STORE).join(SIDE_TABLES).join(name), folder.join(name));
    let draft = Shelf { root: folder.join(STORE) }.new_draft()?.join(name);
    write(draft.clone())?;
    disk::sync(&draft)?;
    disk::create_folder(&folder.join(&target))?;
    disk::rename(&draft, &folder.join(&target).join("part-000000.parquet"))?;
    if is_our_link(&link) { Ok(()) } else { disk::symlink(&target, &link) }
}

/// An output folder whose lock is held.
pub struct Store {
    pub folder: PathBuf,
    pub shelf: Shelf,
    cache: Option<Shelf>,
    /// Another build's, which is only read.
    lender: Option<Shelf>,
    pub scratch: PathBuf,
    /// Unlike `scratch`, it outlives a run that stops.
    pub unfinished: PathBuf,
    pub hashes: Hashes,
    pub syncer: Syncer,
}

impl Store {
    pub fn open(folder: &Path, cache: Option<&Path>, lender: Option<Shelf>, tmp: Option<&Path>) -> Result<Self> {
        let folder = folder.canonicalize().at(folder)?;
        let (shelf, cache) = (Shelf { root: folder.join(STORE) }, cache.map(|cache| Shelf { root: cache.join(CACHE) }));
        // The same name each time, so that what a killed run left there is cleared by the next.
        let own_name = format!(".sensemill-{}", digest::of_value(&folder.to_string_lossy()));
        let (scratch, unfinished) = match tmp.map(|tmp| std::path::absolute(tmp).at(tmp)).transpose()? {
            Some(tmp) => (tmp.join(&own_name), tmp.join(format!("{own_name}-{UNFINISHED}"))),
            None => (shelf.drafts().join("scratch"), shelf.root.join(UNFINISHED)),
        };
        let hashes = remembered_hashes(&folder);
        let store = Self { folder, shelf, cache, lender, scratch, unfinished, hashes, syncer: Syncer::start() };
        store.clear_drafts().map(|()| store)
    }

    /// For a cluster's job, which holds no lock, and so writes only in its stage's work folder.
    pub fn of_job(folder: PathBuf, work: &Path) -> Self {
        let (shelf, hashes) = (Shelf { root: work.to_owned() }, Hashes::default());
        let (cache, lender, scratch, unfinished) = (None, None, work.to_owned(), work.to_owned());
        Self { folder, shelf, cache, lender, scratch, unfinished, hashes, syncer: Syncer::start() }
    }

    pub fn job_logs(&self) -> PathBuf {
        self.shelf.root.join(JOB_LOGS)
    }

    pub fn clear_drafts(&self) -> Result<()> {
        disk::remove_folder(&self.scratch).and(disk::remove_folder(&self.shelf.drafts()))
    }

    /// Only what has reached the disk is remembered: after a power cut a stamp may outlive its content.
    pub fn save_hashes(&self) -> Result<()> {
        self.syncer.wait()?;
        self.hashes.save(&self.shelf.root.join(HASHES))
    }

    /// A whole entry on the folder's own shelf, taken from another if it is only there.
    pub fn find(&self, key: &Path) -> Result<Option<Entry>> {
        if let Some(entry) = self.shelf.find(key, &self.hashes) {
            return Ok(Some(entry));
        }
        let shared = self.cache.iter().chain(&self.lender).find_map(|shelf| shelf.find(key, &self.hashes));
        shared.map(|entry| self.shelf.adopt(&entry, &self.hashes)).transpose()
    }

    /// Offers a stage's entry, with those of its keyed tasks, to the shared cache.
    pub fn share(&self, entry: &Entry) -> Result<()> {
        let Some(cache) = self.cache.as_ref().filter(|cache| !cache.root.join(&entry.id).exists()) else {
            return Ok(());
        };
        let keyed = entry.record.keyed.iter().filter(|id| !cache.root.join(id).exists());
        for task in keyed.filter_map(|id| self.shelf.entry(id)).filter(|task| task.damage(&self.hashes).is_none()) {
            cache.adopt(&task, &self.hashes)?;
        }
        cache.adopt(entry, &self.hashes).map(drop)
    }

    /// Has an entry's folders and record flushed to the disk before the next build is published.
    pub fn flush(&self, entry: &Entry, with_parts: bool) -> Result<()> {
        let parts = entry.record.parts().filter(|_| with_parts).map(|part| entry.folder.join(&part.file));
        parts.chain(entry.frame()).try_for_each(|path| self.syncer.add(&path))
    }

    pub fn publish(&self, manifest: &Manifest, previous: Option<&Manifest>) -> Result<()> {
        let root = &self.shelf.root;
        let (id, draft) = (Path::new(BUILDS).join(unique_name()), self.shelf.new_draft()?);
        for (name, place) in manifest.links() {
            disk::symlink(&Path::new("../..").join(place), &draft.join(name))?;
        }
        for (name, table) in &manifest.tables {
            let place = manifest.place_of(name).expect("each table has its stage");
            // For make: a table taken from the cache is still newer than what was made from the one it replaces.
            if previous.and_then(|previous| previous.tables.get(name)) != Some(table) {
                disk::touch(&root.join(place))?;
            }
        }
        let text = serde_json::to_vec_pretty(manifest).map_err(|cause| Error::bad_file(&self.folder, cause))?;
        disk::write(&draft.join(MANIFEST), &text)?;
        disk::create_folder(&root.join(BUILDS))?;
        disk::rename(&draft, &root.join(&id))?;
        disk::symlink(&id, &draft)?;
        self.add_links(manifest)?;
        // Another program may still be inside the current build.
        collect::remove_builds_but(&self.shelf, &[root.join(CURRENT).read_link().unwrap_or_default(), id.clone()])?;
        for path in [root.join(&id).join(MANIFEST), root.join(&id), root.join(BUILDS), self.folder.clone()] {
            self.syncer.add(&path)?;
        }
        self.syncer.wait()?;
        disk::rename(&draft, &root.join(CURRENT))?;
        disk::sync(root)
    }

    /// Links the published tables into the folder, and unlinks those that are gone.
    pub fn mend_links(&self, manifest: &Manifest) -> Result<()> {
        self.add_links(manifest).and_then(|()| self.remove_dead_links())
    }

    pub fn remove_dead_links(&self) -> Result<()> {
        let paths = disk::list(&self.folder)?;
        paths.iter().filter(|path| is_our_link(path) && !path.exists()).try_for_each(|path| disk::remove_file(path))
    }

    fn add_links(&self, manifest: &Manifest) -> Result<()> {
        for name in manifest.links().map(|(name, _)| name).chain([MANIFEST.to_owned()]) {
            let link = self.folder.join(&name);
            if !is_our_link(&link) {
                disk::symlink(&Path::new(STORE).join(CURRENT).join(name), &link)?;
            }
        }
        Ok(())
    }
}
