//! `manifest.json`: what a build holds, and how it was made.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::Matrix;
use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use super::{InputFile, Request, Spec, Usage};

pub const MANIFEST: &str = "manifest.json";
/// Raise it only for a change that an earlier version would misread, and keep reading the earlier formats.
pub const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The version of the binary that published it.
    pub sensemill: String,
    /// Where it was published, by which a moved project finds its inputs.
    pub folder: PathBuf,
    pub request: Request,
    /// The pipeline, with every setting resolved.
    pub pipeline: Spec,
    pub inputs: BTreeMap<String, Vec<InputFile>>,
    pub stages: BTreeMap<String, StageRecord>,
    pub tables: BTreeMap<String, TableRecord>,
    /// Stages that an earlier build had, and that a partial run left stale.
    pub withdrawn: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StageRecord {
    #[serde(flatten)]
    pub recipe: Recipe,
    /// Its folder in `.store`.
    pub entry: PathBuf,
    pub usage: Usage,
    pub counts: BTreeMap<String, u64>,
    pub notes: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TableRecord {
    pub stage: String,
    /// The stage's own name for it, which is that of its schema.
    pub schema: String,
    pub rows: u64,
    pub bytes: u64,
    /// Of the checksums of its files, in order.
    pub checksum: String,
    /// Each file's checksum, by name.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versions {
            format: u32,
            sensemill: String,
        }
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            outcome => outcome.at(path)?,
        };
        let damaged = |cause| Error::bad_file(path, format!("{cause}; delete the file and run the build again"));
        let Versions { format, sensemill } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format > FORMAT {
            let cause = format!("sensemill {sensemill} wrote format {format}, but this one reads up to {FORMAT}");
            return Err(Error::bad_file(path, format!("{cause}; upgrade it")));
        }
        serde_json::from_slice(&bytes).map(Some).map_err(damaged)
    }

    /// What the build shows in its folder: each table and each matrix, with its place in `.store`.
    pub(super) fn links(&self) -> impl Iterator<Item = (String, PathBuf)> {
        self.tables.iter().flat_map(|(name, table)| {
            let place = self.place_of(name).expect("each table has its stage");
            let has_matrix = table.files.contains_key(&format!("{}.{}", table.schema, Matrix::EXTENSION));
            let matrix = (format!("{name}.{}", Matrix::EXTENSION), place.with_extension(Matrix::EXTENSION));
            [(name.clone(), place)].into_iter().chain(has_matrix.then_some(matrix))
        })
    }

    /// A table's folder in `.store`.
    pub(super) fn place_of(&self, table: &str) -> Option<PathBuf> {
        let table = self.tables.get(table)?;
        Some(self.stages.get(&table.stage)?.entry.join(&table.schema))
    }
}
