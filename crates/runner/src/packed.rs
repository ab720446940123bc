//! A build in one file: a tar archive that is not compressed, so that its tables are read where they lie.
//!
//! It holds `manifest.json` and then a folder for each table, as a copy of a build without its store does.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sensemill_base::{AtPath, Error, Result};
use sensemill_table::{Matrix, Table, checksum};
use serde_json::Value;
use tempfile::TempDir;

use super::layout::MANIFEST;
use super::manifest::{FORMAT, Manifest, TableRecord};
use super::{Build, Request, Values, digest};

pub struct Packed {
    path: PathBuf,
    /// While this is open, a file that replaces it is not read in its place.
    file: std::sync::Arc<File>,
    /// The bytes of each member.
    members: BTreeMap<PathBuf, Range<u64>>,
    /// For readers that need files.
    unpacked: Mutex<Option<TempDir>>,
}

impl Packed {
    pub fn open(path: &Path) -> Result<(Self, Manifest)> {
        let (file, mut members, mut manifest) = (File::open(path).at(path)?, BTreeMap::new(), Vec::new());
        let mut list = || -> io::Result<()> {
            for member in tar::Archive::new(&file).entries_with_seek()? {
                let mut member = member?;
                let (name, start) = (member.path()?.into_owned(), member.raw_file_position());
                if name == Path::new(MANIFEST) {
                    member.read_to_end(&mut manifest)?;
                }
                members.insert(name, start..start.saturating_add(member.size()));
            }
            Ok(())
        };
        let (listed, bytes) = (list(), file.metadata().at(path)?.len());
        if manifest.is_empty() {
            return Err(Error::bad_file(
                path,
                "it is neither a build's folder nor a file of `sensemill export lexicon`",
            ));
        }
        let damaged = || Error::bad_file(path, "the lexicon is damaged or cut short; copy or export it again");
        let manifest = Manifest::parse(&manifest, path, |_| damaged())?;
        let is_whole = |(name, table): (&String, &TableRecord)| {
            let is_plain = Path::new(name).file_name().is_some_and(|it| it == name.as_str());
            is_plain
                && table.files.keys().all(|file| members.get(&member(name, file)).is_some_and(|it| it.end <= bytes))
        };
        if listed.is_err() || !manifest.tables.iter().all(is_whole) {
            return Err(damaged());
        }
        Ok((Self { path: path.to_owned(), file: file.into(), members, unpacked: Mutex::default() }, manifest))
    }

    /// None for one with a matrix, which is mapped from a file of its own.
    pub fn table(&self, name: &str, record: &TableRecord) -> Result<Option<Table>> {
        let parts = record.files.keys().map(|file| self.members[&member(name, file)].clone());
        (!record.files.keys().any(|file| is_matrix(file)))
            .then(|| Table::open_within(&self.path, &self.file, parts))
            .transpose()
    }

    /// The table's files in a temporary folder, which lasts as long as this does.
    pub fn unpack(&self, name: &str, record: &TableRecord) -> Result<PathBuf> {
        let mut unpacked = self.unpacked.lock().expect("no holder panics");
        let root = match &*unpacked {
            Some(root) => root.path(),
            None => unpacked.insert(tempfile::tempdir().at(&std::env::temp_dir())?).path(),
        };
        std::fs::create_dir_all(root.join(name)).at(root)?;
        for (file, expected) in &record.files {
            let (path, bytes) = (root.join(member(name, file)), &self.members[&member(name, file)]);
            if path.exists() {
                continue;
            }
            let (mut draft, mut buffer) = (tempfile::NamedTempFile::new_in(root).at(root)?, vec![0; 1 << 20]);
            for start in bytes.clone().step_by(buffer.len()) {
                let piece = &mut buffer[..(bytes.end - start).min(1 << 20) as usize];
                std::os::unix::fs::FileExt::read_exact_at(&*self.file, piece, start).at(&self.path)?;
                draft.write_all(piece).at(root)?;
            }
            if checksum(draft.as_file(), bytes.end - bytes.start).at(root)? != *expected {
                return Err(Error::bad_file(
                    &self.path,
                    format!("its table `{name}` is damaged; copy or export it again"),
                ));
            }
            draft.persist(&path).map_err(io::Error::from).at(&path)?;
        }
        Ok(root.join(name))
    }
}

fn is_matrix(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension == Matrix::EXTENSION)
}

/// Of one of a table's files. Only its last step counts, so that no name leads out of the folder.
fn member(table: &str, file: &str) -> PathBuf {
    match is_matrix(file) {
        true => format!("{table}.{}", Matrix::EXTENSION).into(),
        false => Path::new(table).join(Path::new(file).file_name().unwrap_or_default()),
    }
}

impl Build {
    /// Writes some of its tables as one file that `open` takes, and that names nothing outside itself. Each is given
    /// with the folder of its files, which may be other than its own. `path` names `out` in errors.
    pub fn pack(&self, tables: &BTreeMap<String, PathBuf>, out: &mut dyn Write, path: &Path) -> Result<()> {
        let (mut manifest, mut members) = (self.manifest().without_places(), Vec::new());
        manifest.tables.retain(|name, _| tables.contains_key(name));
        manifest.schemas = tables.keys().map(|name| Ok((name.clone(), self.schema(name)?))).collect::<Result<_>>()?;
        for (name, record) in &mut manifest.tables {
            let folder = &tables[name];
            let source =
                |file: &str| if is_matrix(file) { folder.with_extension(Matrix::EXTENSION) } else { folder.join(file) };
            record.files.retain(|file, _| source(file).exists());
            (record.rows, record.bytes) = (Table::open(folder)?.rows() as u64, 0);
            for (file, hash) in &mut record.files {
                let source = source(file);
                let bytes = source.metadata().at(&source)?.len();
                (*hash, record.bytes) =
                    (File::open(&source).and_then(|it| checksum(&it, bytes)).at(&source)?, record.bytes + bytes);
                members.push((member(name, file), source, bytes));
            }
            record.checksum = digest::of_value(&record.files.values().collect::<Vec<_>>());
        }
        let mut archive = tar::Builder::new(out);
        let mut append = |name: &Path, bytes: u64, content: &mut dyn Read| {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes);
            header.set_mode(0o644);
            archive.append_data(&mut header, name, content).at(path)
        };
        let manifest = serde_json::to_vec(&manifest).expect("a manifest has string keys");
        append(Path::new(MANIFEST), manifest.len() as u64, &mut &manifest[..])?;
        for (name, source, bytes) in members {
            append(&name, bytes, &mut File::open(&source).at(&source)?)?;
        }
        archive.finish().at(path)
    }
}

impl Manifest {
    /// With no path, and no note, since those name files.
    fn without_places(&self) -> Self {
        let last_step = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let request =
            Request { pipeline: last_step(&self.request.pipeline), seed: self.request.seed, ..Request::default() };
        let (folder, inputs, withdrawn, earlier, snapshot_of) = Default::default();
        let mut manifest =
            Self { format: FORMAT, request, folder, inputs, withdrawn, earlier, snapshot_of, ..self.clone() };
        let clear = |settings: &mut Values| {
            settings.retain(|_, value| {
                !matches!(value, Value::Array(_) | Value::Object(_)) || !value.to_string().contains('/')
            });
            for text in settings
                .values_mut()
                .filter_map(|value| if let Value::String(text) = value { Some(text) } else { None })
            {
                *text = if text.starts_with(['/', '~', '.']) { last_step(text) } else { std::mem::take(text) };
            }
        };
        for stage in manifest.stages.values_mut() {
            (stage.entry, stage.notes) = Default::default();
            stage.recipe.inputs.retain(|name, _| !name.contains('/'));
            clear(&mut stage.recipe.settings);
        }
        for stage in &mut manifest.pipeline.stages {
            stage.inputs.retain(|_, name| !name.contains('/'));
            clear(&mut stage.settings);
        }
        manifest
    }
}
