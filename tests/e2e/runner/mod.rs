//! The runner with real stages, processes and signals. `crates/runner/src/tests` covers its logic with toy stages.

mod commands;
mod copies;
mod failures;
mod limits;
mod own_programs;
mod rebuilds;
mod slurm;
mod stored_format;
mod weekly;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Space, schema};
use crate::toy_corpus;

/// Quick, as nothing is tagged.
const RUN: &str = "run jobimtext senses --corpus corpus --set sentences.tokenized=true";

/// Three files in `corpus`.
fn project() -> Space {
    let space = Space::new();
    (0..3).for_each(|file| space.write(&format!("corpus/{file}.txt"), toy_corpus::text(file, 400)));
    space
}

fn stage<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["stages"].as_array().unwrap().iter().find(|stage| stage["name"] == name).unwrap()
}

fn in_state<'a>(report: &'a Value, state: &str) -> Vec<&'a str> {
    let stages = report["stages"].as_array().unwrap().iter();
    stages.filter(|stage| stage["state"] == state).map(|stage| stage["name"].as_str().unwrap()).collect()
}

/// A hash of each file that an outside reader finds in the tables of a folder. Lasting ids depend on what the folder
/// held before, so a table that has them counts by its other columns.
fn contents(space: &Space, out: &str) -> BTreeMap<String, u64> {
    let hashed = |file: std::path::PathBuf| {
        let name = file.strip_prefix(space.path(out)).unwrap().display().to_string();
        let table = name.split('/').next().unwrap();
        let bytes = if ["senses", "sense_summary", "classes"].contains(&table) {
            let columns =
                schema(table).columns.iter().map(|column| &*column.name).filter(|name| !name.ends_with("_id"));
            space.rows(&format!("{out}/{table}"), &Vec::from_iter(columns)).concat().join("\t").into_bytes()
        } else {
            std::fs::read(&file).unwrap()
        };
        (name, xxhash_rust::xxh3::xxh3_64(&bytes))
    };
    glob::glob(&format!("{}/[a-z]*/*.parquet", space.path(out).display())).unwrap().flatten().map(hashed).collect()
}

/// Flips a bit in the middle of a file.
fn damage(space: &Space, file: &str) {
    let mut bytes = std::fs::read(space.path(file)).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    space.write(file, bytes);
}

/// What a command gives in a new folder.
fn clean_contents(space: &Space, command: &str) -> BTreeMap<String, u64> {
    std::fs::remove_dir_all(space.path("clean")).ok();
    space.run(&format!("{command} --out clean --threads 1"));
    let found = contents(space, "clean");
    assert!(!found.is_empty());
    found
}
