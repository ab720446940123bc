//! A corpus's files, and how to read them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_runner::InputFile;
use serde::Serialize;

use crate::export::Guard;
use crate::formats::corpus::{Choice, Options, choose_files};
use crate::formats::output::Sink;
use crate::run::Pipeline;
use crate::stages::sentences::Settings;

/// Smaller than a build's shards, so that a small corpus keeps many threads busy and a large one little memory.
const SHARD_BYTES: usize = 2 << 20;

/// Files in any format that `sensemill run` reads.
///
/// ```no_run
/// let corpus = sensemill::Corpus::new(["posts.jsonl"]).set("sentences.id_column", "url");
/// let disambiguator = sensemill::Lexicon::open("build")?.disambiguator()?;
/// disambiguator.tag_corpus(&corpus, "tags.parquet".as_ref(), false, &|_| ())?;
/// # Ok::<(), sensemill::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Corpus {
    /// Files, folders or globs.
    pub paths: Vec<PathBuf>,
    /// From `sentences.KEY` to a value, as it is typed after `--set`.
    pub settings: BTreeMap<String, String>,
}

/// What was read of a corpus.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CorpusSummary {
    /// As `documents` would have them.
    pub documents: u64,
    /// The repeated ones included.
    pub sentences: u64,
    /// Those of the sentences.
    pub tokens: u64,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

/// The files that hold text, by rising path.
pub(super) struct Files {
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
    pub options: Options,
}

impl Corpus {
    /// With the default settings.
    pub fn new<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Changes a setting, which is named `sentences.KEY`.
    pub fn set(mut self, setting: &str, value: impl ToString) -> Self {
        self.settings.insert(setting.to_owned(), value.to_string());
        self
    }

    pub(super) fn resolve(&self) -> Result<Settings> {
        if let Some(other) = self.settings.keys().find(|setting| !setting.starts_with("sentences.")) {
            return Err(Error::Usage(format!("--set {other}: only the settings of `sentences` apply here")));
        }
        let mut changes = self.settings.clone();
        changes.entry("sentences.shard_bytes".into()).or_insert_with(|| SHARD_BYTES.to_string());
        Pipeline::with_settings("lexicon", &changes)?
            .reading()
            .ok_or_else(|| Error::Failed("no stage reads text".into()))
    }

    pub(super) fn open(&self, settings: &Settings) -> Result<Files> {
        if self.paths.is_empty() {
            return Err(Error::Usage("the corpus has no path".into()));
        }
        let (all, options) = (InputFile::of_corpus(&self.paths)?, Options { keeps_texts: true, ..settings.options()? });
        let sized: Vec<_> = all.iter().map(|file| (file.path.as_path(), file.bytes)).collect();
        let Choice { places, notes } = choose_files(&sized, &options)?;
        Ok(Files { files: places.into_iter().map(|place| all[place].clone()).collect(), notes, options })
    }
}

impl Files {
    /// Writes a file, or else standard output, but not over one of these files or of `spared`.
    pub fn write<T>(
        &self,
        to: Option<&Path>,
        spared: Option<&Path>,
        write: impl FnOnce(&mut Sink) -> Result<T>,
    ) -> Result<T> {
        let guard = Guard::sparing(self.files.iter().map(|file| file.path.as_path()).chain(spared));
        guard.write(to, |path, out| write(&mut Sink { path, out }))
    }
}
