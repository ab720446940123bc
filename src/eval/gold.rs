//! The lexical resource that a build is judged by.

use std::path::Path;

use sensemill_base::{Error, Result};

use crate::build::Build;
use crate::build::resource::{WORDNET_TABLES, read_wordnet};
use crate::formats::resource;
use crate::wordnet::Wordnet;

/// The resource at `gold`, or else the one that the build was linked to.
pub fn gold_wordnet(gold: Option<&Path>, build: Option<&Build>) -> Result<Wordnet> {
    match (gold, build) {
        (Some(path), _) => Ok(resource::read_path(path, None)?.wordnet),
        (None, Some(build)) if has_table(build, WORDNET_TABLES[0]) => read_wordnet(|name| build.table(name)),
        (None, _) => Err(Error::Usage("give a lexical resource to score against, with --gold PATH".into())),
    }
}

pub fn has_table(build: &Build, table: &str) -> bool {
    build.manifest().tables.contains_key(table)
}
