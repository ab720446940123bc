//! The corpus readers, from a file to its sentences and its tally.

mod accounting;
mod damage;
mod readers;

use std::path::Path;

use sensemill_base::Result;
use sensemill_text::Language;

use super::{Options, Parsed, for_each_bundle};

fn try_read(name: &str, content: impl AsRef<[u8]>, options: &Options) -> Result<Vec<Parsed>> {
    let (folder, mut shards) = (tempfile::tempdir().unwrap(), Vec::new());
    let path: &Path = &folder.path().join(name);
    std::fs::write(path, content).unwrap();
    for_each_bundle(&[path], options, |bundle| {
        bundle.read(&[path], options, None, Language::any()).map(|parsed| shards.push(parsed))
    })?;
    Ok(shards)
}

#[track_caller]
fn sentences(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let shards = try_read(name, content, &Options::default()).unwrap();
    shards.iter().flat_map(|parsed| parsed.shard.sentences()).map(|sentence| sentence.text(0..sentence.len())).collect()
}
