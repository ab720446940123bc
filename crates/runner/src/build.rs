use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::Table;
use serde::{Deserialize, Serialize};

use super::Manifest;
use super::digest::Hashes;
use super::request::relocate;
use super::shelf::{Entry, Shelf};
use super::store::{self, STORE};

/// The tables that one run published. A later run does not change what it reads.
#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    folder: PathBuf,
    manifest: Manifest,
}

impl Build {
    pub fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        let how = format!("make one with `sensemill run lexicon --corpus PATH --out {shown}`");
        Self::find(folder)?.ok_or_else(|| Error::Failed(format!("{shown} holds no finished build; {how}")))
    }

    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let Some(manifest) = Manifest::read(&store::manifest_path(folder))? else { return Ok(None) };
        Ok(Some(Self::new(folder.canonicalize().at(folder)?, manifest)))
    }

    pub(super) fn new(folder: PathBuf, manifest: Manifest) -> Self {
        Self { folder, manifest }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        self.optional_table(name)?.ok_or_else(|| self.lacks(name))
    }

    pub fn optional_table(&self, name: &str) -> Result<Option<Table>> {
        let Some(place) = self.manifest.place_of(name) else { return Ok(None) };
        match Table::open(&self.shelf().root.join(place)) {
            Ok(table) if table.rows() as u64 == self.manifest.tables[name].rows => Ok(Some(table)),
            Ok(_) => Err(self.lacks(name)),
            Err(error) => Err(Error::Failed(format!("{error}\n{}", self.lacks(name)))),
        }
    }

    /// Where the input file with this content hash was when the build was made, or is now if the project has moved.
    pub fn input_path(&self, hash: &str) -> Option<PathBuf> {
        let file = self.manifest.inputs.values().flatten().find(|file| file.hash == hash)?;
        Some(self.relocate(&file.path))
    }

    pub(super) fn relocate(&self, path: &Path) -> PathBuf {
        relocate(path, &self.manifest.folder, &self.folder)
    }

    pub(super) fn whole_entry(&self, stage: &str, hashes: &Hashes) -> Result<Entry> {
        let whole =
            self.shelf().entry(&self.manifest.stages[stage].entry).filter(|entry| entry.damage(hashes).is_none());
        whole.ok_or_else(|| Error::bad_file(&self.folder, format!("`{stage}` was changed by hand; rebuild it")))
    }

    pub(super) fn shelf(&self) -> Shelf {
        Shelf { root: self.folder.join(STORE) }
    }

    fn lacks(&self, table: &str) -> Error {
        let (folder, pipeline) = (self.folder.display(), &self.manifest.request.pipeline);
        let how = format!("build it with `sensemill run {pipeline} {table} --out {folder}`");
        Error::Failed(if self.manifest.tables.contains_key(table) {
            format!("the table `{table}` in {folder} was changed by hand; re{how}")
        } else {
            format!("{folder} has no table `{table}`; {how}")
        })
    }
}
