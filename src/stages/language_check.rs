//! Refuses, before any parsing, a corpus that would be misread.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_runner::Job;
use sensemill_text::{HOW_TO_SEGMENT, is_unsegmented};

use crate::build::shards::Parser;
use crate::fetch::languages::how_to_get;
use crate::formats::corpus::Options;
use crate::formats::corpus::language::{self, Foreign};

/// Of the sampled text, in other languages than the model's.
const NOTED_SHARE: f64 = 0.2;

/// `files` have their sizes. Unless `reads_text`, it only says when there is no model.
pub fn check(files: &[(&Path, u64)], parser: &Parser, options: &Options, reads_text: bool, job: &Job) -> Result<()> {
    let expected = parser.language();
    let passages = if reads_text && !options.tokenized { language::passages(files, options) } else { Vec::new() };
    if is_unsegmented(passages.iter().map(|(text, _)| text.as_str())) {
        let (_, file) = passages.iter().find(|(text, _)| is_unsegmented([text.as_str()])).unwrap_or(&passages[0]);
        return Err(Error::bad_file(file, HOW_TO_SEGMENT));
    }
    if !parser.has_model() {
        if !options.tokenized {
            job.note(format!("no model for `{expected}`, so running text is not tagged; {}", how_to_get(expected)));
        }
        return Ok(());
    }
    match language::find_foreign(&passages, expected) {
        Some(foreign @ Foreign { name, code, file, .. }) if foreign.is_the_language() => {
            let cause = format!(
                "the text is {name}, but the model is for `{expected}`. It needs a model for `{code}`: {}. \
                 `--set sentences.language={code}` and no model reads it untagged, and \
                 `--set sentences.check_language=false` parses it as it is",
                how_to_get(code)
            );
            return Err(Error::bad_file(file, cause));
        }
        Some(Foreign { name, share, .. }) if share >= NOTED_SHARE => {
            job.note(format!("{:.0}% of a sample is not in the model's language, but mostly {name}", 100.0 * share));
        }
        _ => {}
    }
    Ok(())
}
