//! Gives a run the model that `fetch language` keeps for its corpus's language.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use sensemill_runner::{Build, CORPUS, Event, Observer, Request, Runner, Spec, locate};

use crate::fetch::languages;
use crate::formats::corpus::{self, Options, language};

const MODEL: &str = "model";

/// The model becomes an input like any other, so it is hashed, and the build holds a copy. Nothing is downloaded.
pub fn add_cached_model(runner: &Runner, request: &mut Request, observe: Observer) {
    if let Some(path) = find(runner, request) {
        observe(Event::Note { message: format!("using the model {}", path.display()) });
        request.inputs.insert(MODEL.into(), vec![path]);
    }
}

/// Whatever is wrong with the request gives no model here, and is reported when the run is planned.
fn find(runner: &Runner, request: &Request) -> Option<PathBuf> {
    let models = languages::models().filter(|folder| folder.is_dir())?;
    if request.inputs.contains_key(MODEL) || runner.dropped.iter().any(|name| name == MODEL) {
        return None;
    }
    // A model that the user gave the folder's build is not replaced unasked.
    let earlier = Build::find(&runner.folder).ok()?.and_then(|build| build.request().inputs.remove(MODEL));
    earlier.iter().flatten().all(|path| path.starts_with(&models)).then_some(())?;
    let code = corpus_language(runner, request).filter(|code| code != "en")?;
    languages::model_path(&code).filter(|path| path.is_file())
}

/// The language that is set, or else the one that the text is plainly in.
fn corpus_language(runner: &Runner, request: &Request) -> Option<String> {
    let paths = request.inputs.get(CORPUS)?;
    let spec =
        Spec::load(&request.pipeline, runner.catalogue).ok()?.resolve(&request.settings, runner.catalogue).ok()?;
    let stage = spec.stages.iter().find(|stage| stage.kind == "sentences")?;
    let setting = |name| stage.settings.get(name);
    (!setting("tokenized")?.as_bool()?).then_some(())?;
    let code = language::code(setting("language")?.as_str()?)?;
    let is_set = code != "en" || request.settings.contains_key(&format!("{}.language", stage.name));
    if is_set || !setting("check_language")?.as_bool()? {
        return Some(code);
    }
    let options = Options {
        format: serde_json::from_value(setting("format")?.clone()).ok()?,
        encoding: Encoding::for_label_no_replacement(setting("encoding")?.as_str()?.as_bytes())?,
        column: setting("column")?.as_str()?.into(),
        ..Options::default()
    };
    let files = locate(CORPUS, paths, &runner.folder).ok()?;
    let sized = files.iter().map(|file| Some((file.path.as_path(), file.path.metadata().ok()?.len())));
    let sized: Vec<(&Path, u64)> = sized.collect::<Option<_>>()?;
    let chosen: Vec<_> = corpus::choose_files(&sized, &options).ok()?.places.iter().map(|&at| sized[at]).collect();
    let foreign = language::find_foreign(&language::passages(&chosen, &options), &code)?;
    foreign.is_the_language().then(|| foreign.code.into())
}
