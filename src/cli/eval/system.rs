use std::path::PathBuf;

use crate::score::System;
use crate::{Lexicon, Result, Scores};

/// Scores the build of `--out`, or else the file of `--answers`.
pub fn either(
    out: Option<PathBuf>,
    answers: Option<PathBuf>,
    score: impl FnOnce(System) -> Result<Scores>,
) -> Result<Scores> {
    match out {
        Some(out) => score(System::Lexicon(&Lexicon::open(out)?)),
        None => score(System::Answers(&answers.expect("clap requires one of the two"))),
    }
}
