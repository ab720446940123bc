//! Gives a run the model that `fetch language` keeps for its corpus's language.

use std::path::PathBuf;

use sensemill_runner::{Build, CORPUS, Event, Observer, Request, Runner};

use super::Pipeline;
use crate::fetch::languages;
use crate::stages::language_check::cached_model;

const MODEL: &str = "model";

/// The model becomes an input like any other, so it is hashed, and the build holds a copy. Nothing is downloaded.
pub fn add_cached_model(runner: &Runner, request: &mut Request, observe: Observer) {
    if let Some(path) = find(runner, request) {
        observe(Event::Note { message: format!("using the model {}", path.display()) });
        request.inputs.insert(MODEL.into(), vec![path]);
    }
}

fn find(runner: &Runner, request: &Request) -> Option<PathBuf> {
    let models = languages::models().filter(|folder| folder.is_dir())?;
    if request.inputs.contains_key(MODEL) || runner.dropped.iter().any(|name| name == MODEL) {
        return None;
    }
    // A model that the user gave the folder's build is not replaced unasked.
    let earlier = Build::find(&runner.folder).ok()?.and_then(|build| build.request().inputs.remove(MODEL));
    earlier.iter().flatten().all(|path| path.starts_with(&models)).then_some(())?;
    let settings = Pipeline::with_settings(&request.pipeline, &request.settings).ok()?.reading()?;
    cached_model(&settings, request.settings.contains_key("sentences.language"), request.inputs.get(CORPUS)?)
}
