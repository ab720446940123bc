//! Every version opens the builds in `tests/fixtures`, which earlier ones made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use sensemill_runner::Build;
use sensemill_table::ColumnType;

use super::damage;
use crate::support::Space;
use crate::toy_corpus;

const RUN: &str = "run lexicon --corpus corpus.txt";

fn fixture(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{format}.tar.gz"))
}

fn tar(action: &str, archive: &Path, folder: &Path, members: &[&str]) {
    assert!(Command::new("tar").arg(action).arg(archive).args(members).current_dir(folder).status().unwrap().success());
}

fn unpacked(format: u32) -> Space {
    let space = Space::new();
    tar("-xzf", &fixture(format), &space.path(""), &[]);
    space
}

#[test]
fn a_build_of_format_1_is_read_and_brought_up_to_date() {
    assert_read_and_brought_up_to_date(&unpacked(1));
}

#[test]
fn a_build_of_format_2_is_read_and_brought_up_to_date() {
    assert_read_and_brought_up_to_date(&unpacked(2));
}

fn assert_read_and_brought_up_to_date(space: &Space) {
    let build = Build::open(&space.path("out")).unwrap();
    for (name, table) in &build.manifest().tables {
        assert_eq!(build.table(name).unwrap().rows() as u64, table.rows, "{name}");
    }
    let [words, types] = ["words", "token_types"].map(|table| build.schema(table).unwrap());
    let columns = words.columns.iter().map(|column| (&*column.name, column.kind));
    assert!(columns.eq([("word", ColumnType::Text), ("pos", ColumnType::Text), ("count", ColumnType::Int64)]));
    assert!(words.name == "words" && !words.internal && types.internal);
    assert!(space.rows("out/senses", &["word", "member"]).contains(&vec!["cobra".into(), "lizard".into()]));
    assert!(space.run("show cobra --out out").stdout.contains("cobra#NOUN#0"));
    assert!(!space.run("status --out out").stdout.contains("corpus:"));
    space.run("run lexicon --out out");
    space.run(&format!("{RUN} --out clean"));
    for table in ["words", "thesaurus", "senses"] {
        let [rebuilt, clean] = ["out", "clean"].map(|out| space.rows(&format!("{out}/{table}"), &["word", "pos"]));
        assert_eq!(rebuilt, clean, "{table}");
    }
}

#[test]
fn a_build_of_format_1_passes_on_its_ids() {
    let space = unpacked(1);
    let ids = || BTreeSet::from_iter(space.rows("out/sense_summary", &["sense_id"]));
    let old = ids();
    space.write("more.txt", toy_corpus::text(2, 200));
    space.run(&format!("{RUN} more.txt thesaurus --out out"));
    space.run("run lexicon --out out");
    assert!(
        ids().intersection(&old).count() * 10 >= old.len() * 9,
        "{} of {}",
        ids().intersection(&old).count(),
        old.len()
    );
}

#[test]
fn a_damaged_table_of_any_format_is_neither_exported_nor_asked() {
    for space in [1, 2].map(unpacked) {
        damage(&space, "out/thesaurus/part-000000.parquet");
        space.fails("export csv --out out --to csv", 1, &["thesaurus/part-000000.parquet: it is damaged"]);
        if cfg!(feature = "sql") {
            space.fails("sql SELECT*FROM(thesaurus) --out out", 1, &["it is damaged"]);
        }
    }
    // Its files have no checksums of their own, so a lookup checks a whole one.
    let space = unpacked(1);
    damage(&space, "out/thesaurus/part-000000.parquet");
    space.fails("show cobra --out out", 1, &["it is damaged"]);
}

#[test]
fn a_build_that_only_recorded_its_model_reads_that_file_and_no_other() {
    let space = unpacked(1);
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/models/en.model"), space.path("own.model")).unwrap();
    space.run(&format!("{RUN} --input model=own.model --out own"));
    let answer = space.run("wsd cobras --out own").stdout;
    assert!(answer.contains("cobra#"), "{answer}");
    // Format 1 had no such table.
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&std::fs::read(space.path("own/manifest.json")).unwrap()).unwrap();
    manifest["tables"].as_object_mut().unwrap().remove("supplied_model").unwrap();
    space.write("own/manifest.json", manifest.to_string());
    assert_eq!(space.run("wsd cobras --out own").stdout, answer);
    space.write("own.model", "retrained");
    space.fails("wsd cobras --out own", 1, &["own.model", "has changed or gone"]);
}

#[test]
fn a_later_format_is_refused_by_name() {
    let space = unpacked(1);
    space.write("out/manifest.json", r#"{"format": 99, "sensemill": "9.0.0"}"#);
    for command in ["status", RUN, "clean"] {
        space.fails(&format!("{command} --out out"), 1, &["sensemill 9.0.0 wrote format 99", "upgrade"]);
    }
}

#[test]
fn a_build_of_this_format_is_stored() {
    let project = tempfile::Builder::new().prefix("project").tempdir().unwrap();
    std::fs::write(project.path().join("corpus.txt"), toy_corpus::text(1, 2000)).unwrap();
    assert!(Space::new().command(RUN).args(["--out", "out"]).current_dir(&project).output().unwrap().status.success());
    let format = Build::open(&project.path().join("out")).unwrap().manifest().format;
    if std::env::var_os("STORE_FIXTURE").is_some() {
        tar("-czf", &fixture(format), project.path(), &["--exclude=hashes", "corpus.txt", "out"]);
    }
    assert!(fixture(format).exists(), "run this test with STORE_FIXTURE=1");
}
