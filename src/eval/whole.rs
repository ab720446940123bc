//! All the measures of one build at once.

use std::collections::BTreeMap;
use std::path::Path;

use sensemill_base::Result;

use super::gold::{gold_wordnet, has_table};
use super::{Sample, Scores, classes, hypernymy, links, senses, thesaurus};
use crate::build::Build;
use crate::build::resource::{WORDNET_TABLES, read_wordnet};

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
