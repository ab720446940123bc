use std::path::Path;

use sensemill_base::{Error, Result};

use super::store::{self, STORE, Store};
use super::{Build, Manifest, Request, disk};

impl Build {
    /// Publishes the same tables in a new or empty folder, by hard links where the file system allows.
    pub fn snapshot(&self, destination: &Path) -> Result<()> {
        if !disk::list(destination)?.is_empty() {
            return Err(Error::Failed(format!(
                "{} is not empty, and a snapshot overwrites nothing",
                destination.display()
            )));
        }
        let _lock = store::lock_for_run(destination, None, None)?;
        let store = Store::open(destination, None, None, None)?;
        self.copy_to(&store).inspect_err(|_| {
            // So that the same command can be tried again.
            disk::remove_folder(&destination.join(STORE)).and_then(|()| store.remove_dead_links()).ok();
        })
    }

    fn copy_to(&self, store: &Store) -> Result<()> {
        let hashes = store::remembered_hashes(self.folder());
        for name in self.manifest().stages.keys() {
            let entry = store.shelf.adopt(&self.whole_entry(name, &hashes)?, &store.hashes)?;
            store.flush(&entry, true)?;
        }
        let mut manifest =
            Manifest { folder: store.folder.clone(), request: Request::of(self), ..self.manifest().clone() };
        manifest.inputs.values_mut().flatten().for_each(|file| file.path = self.relocate(&file.path));
        store.publish(&manifest, None)?;
        store.save_hashes().and_then(|()| store.clear_drafts())
    }
}
