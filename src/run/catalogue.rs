//! What the runner is told of sensemill, and its pipelines as values.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use sensemill_base::Result;
use sensemill_runner::{Build, Catalogue, Spec};

use crate::schemas;
use crate::stages::KINDS;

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
        Spec::load(pipeline, &CATALOGUE)?.resolve(&BTreeMap::new(), &CATALOGUE).map(Self)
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
