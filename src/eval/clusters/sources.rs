//! The clusters to compare, from a WordNet, a file or a build.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_table::{Batch, Table};

use super::Protocol;
use crate::build::Build;
use crate::eval::{gold_wordnet, has_table};
use crate::formats::graphs::{NamedClusters, ROLES, read_clusters};
use crate::formats::resource::is_resource;

pub struct Gold {
    pub classes: NamedClusters,
    /// The one that is usual for such gold.
    pub protocol: Protocol,
}

impl Gold {
    /// With no path, the WordNet that the build was linked to.
    pub fn read(path: Option<&Path>, build: Option<&Build>) -> Result<Self> {
        // A pipe can be read only once, and so cannot be asked what it holds.
        if let Some(path) = path
            && !((path.is_file() || path.is_dir()) && is_resource(path)?)
        {
            return Ok(Self { classes: read_clusters(path)?, protocol: Protocol::default() });
        }
        let (wordnet, mut classes) = (gold_wordnet(path, build)?, NamedClusters::default());
        for synset in wordnet.synsets() {
            wordnet.senses_in(synset).for_each(|sense| classes.add(&wordnet.words[wordnet.sense(sense).word]));
            classes.end_cluster();
        }
        Ok(Self { classes, protocol: Protocol::WORDNET })
    }
}

/// A build's frames, synsets or semantic classes: the first of these that it has.
pub fn clusters_of_build(build: &Build) -> Result<NamedClusters> {
    let add_word = |clusters: &mut NamedClusters, batch: &Batch, row| clusters.add(batch.text("word").get(row));
    if has_table(build, "frame_triples") {
        read_table(&build.table("frame_triples")?, "frame", &ROLES, |frames, batch, row| {
            ROLES.iter().for_each(|role| frames.add_in_role(role, batch.text(role).get(row)));
        })
    } else if has_table(build, "synsets") {
        read_table(&build.table("synsets")?, "synset", &["word"], add_word)
    } else if has_table(build, "classes") {
        read_table(&build.table("classes")?, "class", &["word"], add_word)
    } else {
        Err(Error::Failed("the build has no `synsets`, `frames` or `classes` to score".into()))
    }
}

/// The table is sorted by `key`, which numbers its clusters.
fn read_table(
    table: &Table,
    key: &str,
    columns: &[&str],
    add: impl Fn(&mut NamedClusters, &Batch, usize),
) -> Result<NamedClusters> {
    let (mut clusters, mut last) = (NamedClusters::default(), None);
    for batch in table.batches(&[&[key], columns].concat()) {
        let batch = batch?;
        for (row, &number) in batch.int32(key).iter().enumerate() {
            if last.replace(number) != Some(number) {
                clusters.end_cluster();
            }
            add(&mut clusters, &batch, row);
        }
    }
    clusters.end_cluster();
    Ok(clusters)
}
