//! Scores a model's tags, lemmas and dependencies against a treebank, on the treebank's own tokens.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::base::{Error, Result};
use crate::text::Model;

/// Shares of all words, punctuation included.
#[derive(Debug, Default, Serialize)]
pub struct Scores {
    pub sentences: usize,
    pub words: usize,
    pub upos: f64,
    pub lemmas: f64,
    pub uas: f64,
    pub las: f64,
}

pub fn score(_: &Model, _: &Path) -> Result<Scores> {
    Err(Error::Failed("no model yet".into()))
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} words in {} sentences", self.words, self.sentences)?;
        [("UPOS", self.upos), ("lemmas", self.lemmas), ("UAS", self.uas), ("LAS", self.las)]
            .iter()
            .try_for_each(|(name, share)| writeln!(out, "{name:<7}{share:.4}"))
    }
}
