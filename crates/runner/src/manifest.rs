//! `manifest.json`: what a build holds, and how it was made.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Matrix, Schema, Table};
use serde::{Deserialize, Serialize, Serializer};

use super::recipe::Recipe;
use super::{InputFile, Request, Spec, Usage};

/// Raise it only for a change that an earlier version would misread, and keep reading the earlier formats.
pub const FORMAT: u32 = 2;
/// Format 1 recorded no schemas. These were the internal ones.
const INTERNAL_IN_FORMAT_1: &str = "dropped_labels hypernym_candidates hypernym_edits link_edits projection sense_edits \
    sense_profiles sentences shard_counts stop_words synonym_edits token_types";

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
    #[serde(serialize_with = "a_line_for_each_file")]
    pub inputs: BTreeMap<String, Vec<InputFile>>,
    pub stages: BTreeMap<String, StageRecord>,
    pub tables: BTreeMap<String, TableRecord>,
    /// By table. Read them through `Build::schema`, as format 1 has none.
    #[serde(default)]
    pub(super) schemas: BTreeMap<String, Schema>,
    /// Stages that an earlier build had, and that a partial run left stale.
    pub withdrawn: BTreeSet<String>,
    /// For each table with lasting ids, the last that was published under its name before the one that is, if any is.
    #[serde(default)]
    pub(super) earlier: BTreeMap<String, Version>,
    /// For a snapshot, the folder that it was taken of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) snapshot_of: Option<PathBuf>,
}

/// A table as some build published it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub stage: StageRecord,
    pub table: TableRecord,
}

/// A corpus may have very many.
fn a_line_for_each_file<S: Serializer>(inputs: &BTreeMap<String, Vec<InputFile>>, out: S) -> Result<S::Ok, S::Error> {
    let line = |file| serde_json::value::to_raw_value(file).expect("an input's path is UTF-8");
    out.collect_map(inputs.iter().map(|(name, files)| (name, Vec::from_iter(files.iter().map(line)))))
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

impl TableRecord {
    /// For format 1, whose files alone say what columns a table has.
    pub(super) fn schema_of_format_1(&self, stored: &Table) -> Schema {
        let internal = INTERNAL_IN_FORMAT_1.split(' ').any(|name| name == self.schema);
        Schema { name: self.schema.clone(), internal, columns: stored.columns(), ..Schema::default() }
    }
}

#[derive(Deserialize)]
struct Versions {
    format: u32,
    sensemill: String,
}

impl Manifest {
    /// Whether a file is the manifest of any format, and not another program's of that name.
    pub(super) fn is_at(path: &Path) -> bool {
        std::fs::read(path).is_ok_and(|bytes| serde_json::from_slice::<Versions>(&bytes).is_ok())
    }

    pub(super) fn read(mut file: &File, path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).at(path)?;
        Self::parse(&bytes, path, |cause| {
            Error::bad_file(path, format!("{cause}; delete the file and run the build again"))
        })
    }

    pub(super) fn parse(bytes: &[u8], path: &Path, damaged: impl Fn(serde_json::Error) -> Error) -> Result<Self> {
        let Versions { format, sensemill } = serde_json::from_slice(bytes).map_err(&damaged)?;
        if format > FORMAT {
            let cause = format!("sensemill {sensemill} wrote format {format}, but this one reads up to {FORMAT}");
            return Err(Error::bad_file(path, format!("{cause}; upgrade it")));
        }
        serde_json::from_slice(bytes).map_err(damaged)
    }

    pub(super) fn version(&self, table: &str) -> Option<Version> {
        let table = self.tables.get(table)?;
        Some(Version { stage: self.stages.get(&table.stage)?.clone(), table: table.clone() })
    }

    /// The versions of a table that can pass on their ids, latest first.
    pub(super) fn versions(&self, table: &str) -> impl Iterator<Item = Version> {
        self.version(table).into_iter().chain(self.earlier.get(table).cloned()).filter(|version| version.table.rows > 0)
    }

    /// The earlier tables whose ids no published one has taken over.
    pub(super) fn awaiting_heirs(&self) -> impl Iterator<Item = (&String, &Version)> {
        self.earlier.iter().filter(|(name, _)| self.tables.get(*name).is_none_or(|table| table.rows == 0))
    }

    /// All that the store must keep for this build.
    pub(super) fn entries(&self) -> impl Iterator<Item = PathBuf> {
        self.stages.values().chain(self.awaiting_heirs().map(|(_, it)| &it.stage)).map(|stage| stage.entry.clone())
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
