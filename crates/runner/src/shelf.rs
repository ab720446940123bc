//! Finished work, kept under its fingerprint.
//!
//! An entry is the folder `stages/FINGERPRINT/ATTEMPT` or `tasks/FINGERPRINT/ATTEMPT`. It is drafted elsewhere, renamed
//! into place, and never changed. A forced or repaired stage adds a later attempt, as readers may hold the earlier one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

use super::digest::{self, Hashes};
use super::{Usage, disk};

pub const RECORD: &str = "record.json";
pub const STAGES: &str = "stages";
pub const TASKS: &str = "tasks";

#[derive(Clone, Serialize, Deserialize)]
pub struct PartRecord {
    /// Relative to the entry.
    pub file: PathBuf,
    pub rows: u64,
    pub bytes: u64,
    pub hash: String,
}

impl PartRecord {
    pub fn is_matrix(&self) -> bool {
        self.file.extension().is_some_and(|extension| extension == Matrix::EXTENSION)
    }
}

/// What a stage or a task made.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub outputs: BTreeMap<String, Vec<PartRecord>>,
    pub notes: Vec<String>,
    pub counts: BTreeMap<String, u64>,
    pub usage: Usage,
    /// The entries of the keyed tasks and remembered values that a stage used.
    pub keyed: BTreeSet<PathBuf>,
    /// A task's spill files, within the stage's scratch folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spills: Vec<PathBuf>,
    /// A remembered value, as JSON.
    pub value: Option<String>,
}

impl Record {
    pub fn parts(&self) -> impl Iterator<Item = &PartRecord> {
        self.outputs.values().flatten()
    }

    pub fn table_hash(&self, output: &str) -> String {
        digest::of_value(&self.outputs[output].iter().map(|part| &part.hash).collect::<Vec<_>>())
    }
}

#[derive(Clone)]
pub struct Entry {
    /// Relative to its shelf, and the same on every shelf.
    pub id: PathBuf,
    pub folder: PathBuf,
    pub record: Record,
}

impl Entry {
    /// Says how the files differ from the record, if they do.
    pub fn damage(&self, hashes: &Hashes) -> Option<String> {
        let parts: Vec<_> = self.record.parts().collect();
        let changed = parts.par_iter().find_map_first(|part| match hashes.of_part(&self.folder.join(&part.file)) {
            Ok(hash) if hash == part.hash => None,
            Ok(_) => Some(format!("{} was edited", part.file.display())),
            Err(_) => Some(format!("{} is missing", part.file.display())),
        });
        let gained = |(output, parts): (&String, &Vec<PartRecord>)| {
            let files = disk::list(&self.folder.join(output)).unwrap_or_default();
            let found = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "parquet"));
            (found.count() > parts.iter().filter(|part| !part.is_matrix()).count())
                .then(|| format!("a file was added to {output}"))
        };
        changed.or_else(|| self.record.outputs.iter().find_map(gained))
    }

    /// The folders and the record: with the parts, all that must reach the disk.
    pub fn frame(&self) -> impl Iterator<Item = PathBuf> {
        let inner = self.record.outputs.keys().map(String::as_str).chain([RECORD]).map(|name| self.folder.join(name));
        inner.chain(self.folder.ancestors().take(3).map(Path::to_owned))
    }
}

pub struct Shelf {
    pub root: PathBuf,
}

impl Shelf {
    pub fn drafts(&self) -> PathBuf {
        self.root.join("drafts")
    }

    pub fn new_draft(&self) -> Result<PathBuf> {
        let folder = self.drafts().join(unique_name());
        disk::create_folder(&folder).map(|()| folder)
    }

    pub fn entry(&self, id: &Path) -> Option<Entry> {
        let folder = self.root.join(id);
        let record = serde_json::from_slice(&std::fs::read(folder.join(RECORD)).ok()?).ok()?;
        Some(Entry { id: id.to_owned(), folder, record })
    }

    /// The ids in a folder of the shelf, oldest first.
    pub fn ids(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths = disk::list(&self.root.join(folder))?;
        Ok(paths.iter().filter(|path| path.is_dir()).filter_map(|path| Some(folder.join(path.file_name()?))).collect())
    }

    /// The latest attempt that is whole. `key` is `stages/FINGERPRINT` or `tasks/FINGERPRINT`.
    pub fn find(&self, key: &Path, hashes: &Hashes) -> Option<Entry> {
        self.ids(key).ok()?.iter().rev().filter_map(|id| self.entry(id)).find(|entry| entry.damage(hashes).is_none())
    }

    /// Turns a draft into the latest attempt at `key`.
    pub fn put(&self, key: &Path, draft: &Path, record: Record) -> Result<Entry> {
        self.put_as(key.join(unique_name()), draft, record)
    }

    fn put_as(&self, id: PathBuf, draft: &Path, record: Record) -> Result<Entry> {
        let folder = self.root.join(&id);
        disk::write(&draft.join(RECORD), &serde_json::to_vec(&record).expect("keys are strings"))?;
        disk::create_folder(folder.parent().expect("an id has a fingerprint"))?;
        disk::rename(draft, &folder)?;
        Ok(Entry { id, folder, record })
    }

    /// Takes a whole entry of another shelf, unless this one has it already.
    pub fn adopt(&self, entry: &Entry, hashes: &Hashes) -> Result<Entry> {
        let existing = || self.entry(&entry.id).filter(|own| own.damage(hashes).is_none());
        if let Some(own) = existing() {
            return Ok(own);
        }
        let draft = self.new_draft()?;
        for part in entry.record.parts() {
            let to = draft.join(&part.file);
            disk::create_folder(to.parent().expect("a part lies in the draft"))?;
            disk::link_or_copy(&entry.folder.join(&part.file), &to)?;
            hashes.vouch(&to, &part.hash)?;
        }
        if self.root.join(&entry.id).exists() {
            return self.put(entry.id.parent().expect("an id has a fingerprint"), &draft, entry.record.clone());
        }
        // Another run that shares the shelf may be adopting the same entry.
        self.put_as(entry.id.clone(), &draft, entry.record.clone()).or_else(|error| existing().ok_or(error))
    }
}

/// Names sort by the time at which they were made.
pub fn unique_name() -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{:016x}{:08x}", now.as_nanos() as u64, fastrand::u32(..))
}
