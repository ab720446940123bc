use std::path::Path;

use sensemill_base::{Error, Result};

use super::layout::{self, STORE};
use super::store::{self, Store};
use super::{Build, Manifest, collect, disk, lock};

impl Build {
    /// Publishes the same tables in another folder, by hard links where the file system allows. That is new, empty, or
    /// an earlier snapshot of this build's folder, which is then replaced.
    pub fn snapshot(&self, destination: &Path) -> Result<()> {
        let is_new = disk::list(destination)?.is_empty();
        let refuse = || {
            let (shown, own) = (destination.display(), self.folder().display());
            Error::Failed(format!(
                "{shown} is not empty, and a snapshot overwrites nothing but an earlier one of {own}"
            ))
        };
        let earlier = || if is_new { Ok(None) } else { self.snapshot_in(destination)?.ok_or_else(refuse).map(Some) };
        earlier()?;
        layout::check_names(destination, self.manifest().tables.keys().map(String::as_str))?;
        let _lock = lock::for_run(destination, None, None)?;
        // Looked at again, now that no run can publish there.
        let (earlier, store) = (earlier()?, Store::open(destination, None, None, None)?);
        self.copy_to(&store, earlier.as_ref().map(Build::manifest)).inspect_err(|_| {
            if is_new {
                // So that the same command can be tried again.
                disk::remove_folder(&destination.join(STORE)).and_then(|()| store.remove_dead_links()).ok();
            }
        })
    }

    fn snapshot_in(&self, folder: &Path) -> Result<Option<Self>> {
        let is_ours = |it: &Self| it.manifest().snapshot_of.as_ref().is_some_and(|of| it.relocate(of) == self.folder());
        Ok(Self::find(folder)?.filter(is_ours))
    }

    fn copy_to(&self, store: &Store, replaced: Option<&Manifest>) -> Result<()> {
        let (hashes, own) = (store::remembered_hashes(self.folder()), self.manifest());
        let adopt = |name, stage| {
            let entry = store.shelf.adopt(&self.whole_entry(name, stage, &hashes)?, &store.hashes)?;
            store.flush(&entry, true).map(|()| entry.id)
        };
        let mut manifest = Manifest {
            folder: store.folder.clone(),
            request: self.request(),
            earlier: Default::default(),
            snapshot_of: Some(self.folder().to_owned()),
            ..own.clone()
        };
        for ((name, stage), copy) in own.stages.iter().zip(manifest.stages.values_mut()) {
            copy.entry = adopt(name, stage)?;
        }
        for (name, version) in own.awaiting_heirs() {
            manifest.earlier.entry(name.clone()).or_insert(version.clone()).stage.entry = adopt(name, &version.stage)?;
        }
        manifest.inputs.values_mut().flatten().for_each(|file| file.path = self.relocate(&file.path));
        store.publish(&manifest, replaced)?;
        store.remove_dead_links()?;
        collect::all_but_builds(&store.shelf)?;
        store.save_hashes().and_then(|()| store.clear_drafts())
    }
}
