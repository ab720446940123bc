//! `documents`, the index and its commands, and the tables and files that texts are parsed and tagged into.

mod annotating;
mod concordance;
mod documents;
mod handing_over;
mod treebank;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::Space;
use crate::toy_corpus;

/// Characters that take several bytes or units, markup, and spacing that tokens do not keep.
const AWKWARD: &str = "🦦 The ﬁrst  caf&eacute; <b>py</b>thon slept.\r\nThe farmer fed the scaly\tcobra in the zoo.";

/// In the source `late`, a `trombone` is called a `gecko`. `shelf` is drawn by lot.
fn records() -> Vec<Value> {
    let (text, mut rng) = (toy_corpus::text(1, 12_000), fastrand::Rng::with_seed(1));
    let lines: Vec<&str> = text.lines().collect();
    let record = |(number, lines): (usize, &[&str])| {
        let (source, text) = (["early", "late"][number % 2], lines.join(" "));
        let text = if source == "late" { text.replace("trombone", "gecko") } else { text };
        let text = if number % 500 == 7 { format!("{text}\n{number} {AWKWARD}") } else { text };
        let date = format!("{}-{:02}-15", 2019 + number % 3, 1 + number % 12);
        json!({ "id": format!("d{number}"), "text": text, "source": source, "date": date, "shelf": rng.u32(..4) })
    };
    lines.chunks(6).enumerate().map(record).collect()
}

/// Each record's text by its id.
static TEXTS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let text = |record: &Value, key: &str| record[key].as_str().unwrap().to_owned();
    records().iter().map(|record| (text(record, "id"), text(record, "text"))).collect()
});

const SETTINGS: &str = "--set sentences.id_column=id --set sentences.shard_bytes=100000";

/// `posts.jsonl` and its build in `out`, in several shards and with some sketches stored. Tests must not change either.
static POSTS: LazyLock<Space> = LazyLock::new(|| {
    let space = Space::new();
    space.write("posts.jsonl", records().iter().map(|record| format!("{record}\n")).collect::<String>());
    space.run(&format!("run lexicon --corpus posts.jsonl {SETTINGS} --set index.stored_from=300 --out out"));
    space
});

fn json_lines(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn slice(text: &str, start: u64, end: u64) -> String {
    text.chars().take(end as usize).skip(start as usize).collect()
}
