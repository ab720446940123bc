//! What the runner is told of sensemill, and its pipelines as values.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use sensemill_base::Result;
use sensemill_runner::{Build, Catalogue, Spec};

use crate::schemas;
use crate::stages::{KINDS, sentences};

static PIPELINES: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipelines");

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let named = |file: &'static File| file.path().file_stem()?.to_str().zip(file.contents_utf8());
    Catalogue {
        kinds: KINDS,
        schemas: schemas::all(),
        pipelines: PIPELINES.files().filter_map(named).collect(),
        curation: &["edits", "terms", "domain_terms", "pins", "patterns", "model"],
        lasting: &["senses", "classes"],
    }
});

/// A pipeline's stages, with every setting resolved.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Pipeline(Spec);

impl Pipeline {
    /// A built-in pipeline, such as `lexicon`, or a TOML file.
    pub fn load(pipeline: &str) -> Result<Self> {
        Self::with_settings(pipeline, &BTreeMap::new())
    }

    pub(crate) fn with_settings(pipeline: &str, changes: &BTreeMap<String, String>) -> Result<Self> {
        Spec::load(pipeline, &CATALOGUE)?.resolve(changes, &CATALOGUE).map(Self)
    }

    /// How it reads a corpus, if it does.
    pub(crate) fn reading(&self) -> Option<sentences::Settings> {
        let stage = self.0.stages.iter().find(|stage| stage.kind == "sentences")?;
        serde_json::to_value(&stage.settings).and_then(serde_json::from_value).ok()
    }

    /// The pipeline of the build in a folder, with the settings that it used.
    pub fn of_build(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Build::open(folder.as_ref())?.manifest().pipeline.clone()))
    }

    /// A file to edit, with each setting under its meaning.
    pub fn to_toml(&self) -> Result<String> {
        self.0.to_toml(&CATALOGUE)
    }
}
