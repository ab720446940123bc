//! The language of a build's corpus, and the model that parsed it.

use std::path::Path;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::{Build, InputFile, Part};
use sensemill_table::Table;
use sensemill_text::Model;

use crate::formats::corpus::language;

/// How a corpus was parsed, so that other text can be parsed alike.
pub struct Parser {
    language: String,
    supplied: Option<Model>,
    is_tokenized: bool,
}

impl Parser {
    /// A supplied model brings its own language.
    pub fn new(language: &str, supplied: Option<Model>, is_tokenized: bool) -> Self {
        let language = supplied.as_ref().map_or(language, Model::language).to_owned();
        Self { language, supplied, is_tokenized }
    }

    /// None for a build that was made from tables, and no corpus.
    pub fn of(build: &Build) -> Result<Option<Self>> {
        let mut stages = build.manifest().stages.iter();
        let Some((name, stage)) = stages.find(|(_, stage)| stage.recipe.kind == "sentences") else { return Ok(None) };
        let supplied = stage.recipe.inputs.contains_key("model").then(|| read_model(build, name)).transpose()?;
        let setting = |name| stage.recipe.settings.get(name);
        let language = setting("language").and_then(|name| language::code(name.as_str()?)).unwrap_or_default();
        Ok(Some(Self::new(&language, supplied, setting("tokenized").is_some_and(|value| *value == true))))
    }

    /// An ISO 639 code.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// None if the text is not tagged.
    pub fn model(&self) -> Option<&Model> {
        self.has_model().then(|| self.supplied.as_ref().unwrap_or_else(|| Model::english()))
    }

    pub fn is_tokenized(&self) -> bool {
        self.is_tokenized
    }

    /// Does not load the built-in model.
    pub fn has_model(&self) -> bool {
        !self.is_tokenized && (self.supplied.is_some() || self.language == "en")
    }

    /// `model_file` is what the supplied model was read from.
    pub fn write(&self, model_file: Option<&[u8]>, part: &Part) -> Result<()> {
        part.rows("supplied_model", model_file.as_slice())
            .text("language", |_| &self.language)
            .bytes("model", |file, bytes| bytes.extend_from_slice(file))
            .write()
    }
}

fn read_model(build: &Build, stage: &str) -> Result<Model> {
    let mut tables = build.manifest().tables.iter();
    let Some((name, _)) = tables.find(|(_, table)| table.stage == stage && table.schema == "supplied_model") else {
        return read_recorded_file(build);
    };
    read_supplied(&build.table(name)?)?.ok_or_else(|| Error::bad_file(&build.folder().join(name), "it has no row"))
}

/// Loads `supplied_model`.
pub fn read_supplied(table: &Table) -> Result<Option<Model>> {
    let batch = table.batches(&["model"]).next().transpose()?;
    batch.map(|batch| Model::from_bytes(batch.bytes("model").value(0)).map_err(Error::Failed)).transpose()
}

/// A build of format 1 only recorded where its model was.
fn read_recorded_file(build: &Build) -> Result<Model> {
    let file = ["model", "lexicon.model"].iter().find_map(|input| build.manifest().inputs.get(*input)?.first());
    let unknown = || Error::Failed("the manifest does not say which model parsed the corpus".into());
    let (file, path) = file.and_then(|file| Some((file, build.input_path(&file.hash)?))).ok_or_else(unknown)?;
    if !path.exists() || InputFile::hash_of(&path)? != file.hash {
        let cause = "the model that parsed the build's corpus has changed or gone; put it back, or run the build again";
        return Err(Error::bad_file(&path, cause));
    }
    read_file(&path).map(|(model, _)| model)
}

/// With the file's bytes.
pub fn read_file(path: &Path) -> Result<(Model, Vec<u8>)> {
    let bytes = std::fs::read(path).at(path)?;
    Ok((Model::from_bytes(&bytes).map_err(|cause| Error::bad_file(path, cause))?, bytes))
}
