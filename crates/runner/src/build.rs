use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Schema, Stored, Table};
use serde::{Deserialize, Serialize};

use super::digest::Hashes;
use super::layout::{self, MANIFEST, STORE};
use super::lock;
use super::manifest::{Manifest, StageRecord, TableRecord, Version};
use super::packed::Packed;
use super::request::{PREVIOUS, Request, relocate};
use super::shelf::{Entry, Shelf};

/// The tables that one run published. While it or one of its tables is open, no later run or `clean` removes them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    folder: PathBuf,
    manifest: Manifest,
    /// A copy that followed the links and left out the store: each table is a folder of its own name.
    has_no_store: bool,
    #[serde(skip)]
    lease: Option<Arc<File>>,
    /// For one that `pack` wrote. `folder` is then that file.
    #[serde(skip)]
    packed: Option<Arc<Packed>>,
}

impl Build {
    /// Takes a folder, or a file that `pack` wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        if folder.is_file() {
            let ((packed, manifest), folder) = (Packed::open(folder)?, folder.canonicalize().at(folder)?);
            return Ok(Self { folder, manifest, has_no_store: true, lease: None, packed: Some(packed.into()) });
        }
        Self::find(folder)?.ok_or_else(|| Error::NoBuild { folder: folder.to_owned() })
    }

    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let published = || layout::published(&folder.join(STORE));
        loop {
            let stored = published();
            let path = stored.as_deref().unwrap_or(folder).join(MANIFEST);
            if stored.is_none() && !Manifest::is_at(&path) {
                return Ok(None);
            }
            match lock::lease(&path)? {
                Some(file) => {
                    let (manifest, folder) = (Manifest::read(&file, &path)?, folder.canonicalize().at(folder)?);
                    return Ok(Some(Self {
                        folder,
                        manifest,
                        has_no_store: stored.is_none(),
                        lease: Some(file.into()),
                        packed: None,
                    }));
                }
                None if published() == stored => return Ok(None),
                // It was replaced and removed just now.
                None => {}
            }
        }
    }

    pub(super) fn unpublished(manifest: Manifest) -> Self {
        Self { folder: manifest.folder.clone(), manifest, has_no_store: false, lease: None, packed: None }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The request that made it, as it would be given now. The ids of a `previous` are its own by now.
    pub fn request(&self) -> Request {
        let mut request = self.manifest.request.clone();
        request.pipeline = self.relocate(Path::new(&request.pipeline)).display().to_string();
        request.inputs.remove(PREVIOUS);
        request.inputs.values_mut().flatten().for_each(|path| *path = self.relocate(path));
        request
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        self.optional_table(name)?.ok_or_else(|| self.lacks(name))
    }

    pub fn optional_table(&self, name: &str) -> Result<Option<Table>> {
        let Some(record) = self.manifest.tables.get(name) else { return Ok(None) };
        if let Some(packed) = &self.packed {
            return packed
                .table(name, record)?
                .map_or_else(|| Table::open(&packed.unpack(name, record)?), Ok)
                .map(Some);
        }
        let table = self.open_table(&self.table_folder(name)?, record);
        table.map(Some).map_err(|error| Error::Failed(format!("{error}\n{}", self.lacks(name))))
    }

    /// Where a table's files are, for another reader of Parquet.
    pub fn table_folder(&self, name: &str) -> Result<PathBuf> {
        let place = self.manifest.place_of(name).ok_or_else(|| self.lacks(name))?;
        if let Some(packed) = &self.packed {
            return packed.unpack(name, &self.manifest.tables[name]);
        }
        Ok(if self.has_no_store { self.folder.join(name) } else { self.shelf().root.join(place) })
    }

    /// What a table's rows and columns were when it was made. A build of format 1 knows only the schema's name, its
    /// columns' names and types, and whether it is internal.
    pub fn schema(&self, table: &str) -> Result<Schema> {
        match (self.manifest.schemas.get(table), self.manifest.tables.get(table)) {
            (Some(schema), _) if schema.open => {
                let more = self.table(table)?.columns().into_iter().skip(schema.columns.len());
                Ok(Schema { columns: schema.columns.iter().cloned().chain(more).collect(), ..schema.clone() })
            }
            (Some(schema), _) => Ok(schema.clone()),
            (None, Some(record)) => Ok(record.schema_of_format_1(&self.table(table)?)),
            (None, None) => Err(self.lacks(table)),
        }
    }

    /// Where the input file with this content hash was when the build was made, or is now if the project has moved.
    pub fn input_path(&self, hash: &str) -> Option<PathBuf> {
        let file = self.manifest.inputs.values().flatten().find(|file| file.hash == hash)?;
        Some(self.relocate(&file.path))
    }

    /// Every file that the build was made from, where it is now.
    pub fn input_files(&self) -> impl Iterator<Item = PathBuf> {
        self.manifest.inputs.values().flatten().map(|file| self.relocate(&file.path))
    }

    /// One of `Manifest::versions`, with every byte checked.
    pub(super) fn whole_version(&self, name: &str, Version { stage, table }: &Version) -> Result<Table> {
        let stored = self.shelf().root.join(&stage.entry).join(&table.schema);
        let table = self.open_table(&if self.has_no_store { self.folder.join(name) } else { stored }, table)?;
        table.verify().map(|()| table)
    }

    fn open_table(&self, folder: &Path, record: &TableRecord) -> Result<Table> {
        let table = Table::open_stored(folder, Stored { checksums: record.files.clone(), lease: self.lease.clone() })?;
        if table.rows() as u64 != record.rows {
            table.verify()?;
            return Err(Error::bad_file(folder, "a file was added to it"));
        }
        Ok(table)
    }

    pub(super) fn relocate(&self, path: &Path) -> PathBuf {
        relocate(path, &self.manifest.folder, &self.folder)
    }

    pub(super) fn whole_entry(&self, name: &str, stage: &StageRecord, hashes: &Hashes) -> Result<Entry> {
        if self.has_no_store {
            let what = if self.packed.is_some() {
                "is an exported lexicon".into()
            } else {
                format!("was copied without {STORE}")
            };
            return Err(Error::bad_file(&self.folder, format!("it {what}, so it only answers queries")));
        }
        let whole = self.shelf().entry(&stage.entry).filter(|entry| entry.damage(hashes).is_none());
        whole.ok_or_else(|| Error::bad_file(&self.folder, format!("`{name}` was changed by hand; rebuild it")))
    }

    pub(super) fn shelf(&self) -> Shelf {
        Shelf { root: self.folder.join(STORE) }
    }

    fn lacks(&self, table: &str) -> Error {
        let (folder, pipeline) = (self.folder.display(), &self.manifest.request.pipeline);
        if self.packed.is_some() {
            let advice = format!(
                "{folder} is an exported lexicon, which lacks the corpus and the table `{table}`; use the build that it came from"
            );
            return Error::NoTable { table: table.to_owned(), advice };
        }
        let how = format!("build it with `sensemill run {pipeline} {table} --out {folder}`");
        if self.manifest.tables.contains_key(table) {
            return Error::Failed(format!("the table `{table}` in {folder} was changed by hand; re{how}"));
        }
        Error::NoTable { table: table.to_owned(), advice: format!("{folder} has no table `{table}`; {how}") }
    }
}
