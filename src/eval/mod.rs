//! Every measure of quality. Each task is a file whose `score` gives named figures.

pub mod classes;
pub mod clusters;
pub mod discovery;
pub mod hypernymy;
pub mod links;
pub mod senses;
pub mod similarity;
pub mod substitution;
pub mod taxonomy;
pub mod thesaurus;
pub mod treebank;
pub mod wsd;
pub mod wsi;

mod nouns;
mod scores;
mod statistics;

use std::collections::BTreeMap;
use std::path::Path;

pub use nouns::Sample;
pub use scores::Scores;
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

/// Every measure that needs only the build's tables and a WordNet, named `task.measure`.
/// There are none if no resource is given and the build has none.
pub fn score_build(build: &Build, wordnet: Option<&Path>) -> Result<BTreeMap<String, f64>> {
    let has = |tables: &[&str]| tables.iter().all(|table| has_table(build, table));
    if wordnet.is_none() && !has(&WORDNET_TABLES) {
        return Ok(BTreeMap::new());
    }
    let (wordnet, mut all) = (gold_wordnet(wordnet, Some(build))?, Scores::default());
    if has(&["words"]) {
        let sample = Sample::draw(build, &wordnet)?;
        if has(&["thesaurus"]) {
            all.add_all("thesaurus", thesaurus::score(build, &wordnet, &sample)?);
        }
        if has(&["senses"]) {
            all.add_all("senses", senses::score(build, &wordnet, &sample)?);
        }
    }
    if has(&["noisy_hypernyms"]) || has(&["hypernyms"]) {
        all.add_all("hypernymy", hypernymy::score_against_wordnet(build, &wordnet)?);
    }
    if has(&["classes", "class_labels"]) {
        all.add_all("classes", classes::score(build, &wordnet)?);
    }
    if has(&["senses", "pcz", "wordnet_links"]) && has(&WORDNET_TABLES) {
        all.add_all("links", links::score_build(build, read_wordnet(|name| build.table(name))?)?);
    }
    Ok(all.into())
}

fn has_table(build: &Build, table: &str) -> bool {
    build.manifest().tables.contains_key(table)
}
