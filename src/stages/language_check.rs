//! Before any parsing: finds the model of a corpus's language, and refuses a corpus that would be misread.

use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_runner::InputFile;
use sensemill_text::{HOW_TO_SEGMENT, is_unsegmented};

use super::sentences::Settings;
use crate::build::shards::Parser;
use crate::fetch::languages::{self, how_to_get};
use crate::formats::corpus::language::{self, Foreign};
use crate::formats::corpus::{Options, choose_files};

/// Of the sampled text, in other languages than the model's.
const NOTED_SHARE: f64 = 0.2;

/// The model that `fetch language` keeps for the language that is set, or else for the one that the text is plainly in.
/// Whatever is wrong with the settings or the files gives none here, and is reported when they are read.
pub fn cached_model(settings: &Settings, is_language_set: bool, corpus: &[PathBuf]) -> Option<PathBuf> {
    languages::models().filter(|folder| folder.is_dir() && !settings.tokenized)?;
    let mut code = language::code(&settings.language)?;
    if code == "en" && !is_language_set && settings.check_language {
        let (files, options) = (InputFile::of_corpus(corpus).ok()?, settings.options().ok()?);
        let sized = Vec::from_iter(files.iter().map(|file| (file.path.as_path(), file.bytes)));
        let chosen = Vec::from_iter(choose_files(&sized, &options).ok()?.places.into_iter().map(|at| sized[at]));
        let foreign = language::find_foreign(&language::passages(&chosen, &options), &code);
        code = foreign.filter(Foreign::is_the_language)?.code.into();
    }
    languages::model_path(&code).filter(|path| code != "en" && path.is_file())
}

/// Gives a note for the user, if there is one. `files` have their sizes, and are not opened unless `reads_text`.
pub fn check(files: &[(&Path, u64)], parser: &Parser, options: &Options, reads_text: bool) -> Result<Option<String>> {
    let expected = parser.language();
    let passages = if reads_text && !options.tokenized { language::passages(files, options) } else { Vec::new() };
    if is_unsegmented(passages.iter().map(|(text, _)| text.as_str())) {
        let (_, file) = passages.iter().find(|(text, _)| is_unsegmented([text.as_str()])).unwrap_or(&passages[0]);
        return Err(Error::bad_file(file, HOW_TO_SEGMENT));
    }
    if !parser.has_model() {
        let note = format!("no model for `{expected}`, so running text is not tagged; {}", how_to_get(expected));
        return Ok((!options.tokenized).then_some(note));
    }
    match language::find_foreign(&passages, expected) {
        Some(foreign @ Foreign { name, code, file, .. }) if foreign.is_the_language() => {
            let way = if code == "en" { "`--drop model` takes the built-in one".into() } else { how_to_get(code) };
            let cause = format!(
                "the text is {name}, but the model is for `{expected}`. It needs a model for `{code}`: {way}. \
                 `--set sentences.language={code}` and no model reads it untagged, and \
                 `--set sentences.check_language=false` parses it as it is"
            );
            Err(Error::bad_file(file, cause))
        }
        Some(Foreign { name, share, .. }) if share >= NOTED_SHARE => {
            Ok(Some(format!("{:.0}% of a sample is not in the model's language, but mostly {name}", 100.0 * share)))
        }
        _ => Ok(None),
    }
}
