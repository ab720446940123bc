//! What `run`, `init`, `status`, `clean` and `sweep` take and print.

use std::process::Command;

use serde_json::Value;

use super::{RUN, contents, in_state, project, stage};
use crate::support::Space;

#[test]
fn wrong_usage_exits_with_2_and_names_the_nearest() {
    let space = project();
    for (arguments, words) in [
        ("--set thesauros.neighbors=3", "did you mean `thesaurus`"),
        ("--set thesaurus.neighbours=3", "did you mean `neighbors`"),
        ("--set thesaurus.neighbors=-3", "thesaurus.neighbors cannot be -3"),
        ("--set neighbors=3", "names no stage"),
        ("--input wordent=corpus", "did you mean `wordnet`"),
        ("--input wordnet=", "has no path"),
        ("--memory 4", "give a unit"),
        ("--threads 0", "--threads"),
        ("clases", "did you mean `classes`"),
    ] {
        space.fails(&format!("{RUN} --out out {arguments}"), 2, &[words]);
    }
    space.fails("run lexikon --corpus corpus --out out", 2, &["did you mean `lexicon`"]);
    space.fails("run lexicon --out out", 2, &["--corpus"]);
    space.fails("run lexicon --corpus absent.txt --out out", 1, &["absent.txt"]);
    space.fails("status --out out", 1, &["holds no finished build"]);
    space.fails("clean --out corpus", 1, &["nothing to clean"]);
    assert!(!space.path("out").exists());
}

#[test]
fn a_run_with_inputs_is_complete_and_one_without_inherits() {
    let space = project();
    space.run(&format!("{RUN} --out out --set thesaurus.neighbors=5"));
    let inherited = space.run("run jobimtext senses --out out");
    assert!(inherited.stderr.contains("--set thesaurus.neighbors=5") && !inherited.stdout.contains("built "));
    assert_eq!(in_state(&space.json(&format!("{RUN} --out out")), "built"), ["thesaurus", "senses"]);
    space.fails("run jobimtext --out out --input wordnet=corpus", 2, &["pass --corpus too"]);
}

#[test]
fn files_that_a_shell_has_expanded_are_all_corpus() {
    let space = project();
    space.run(&format!("{RUN} --out out"));
    let command = RUN.replace("--corpus corpus", "--corpus corpus/0.txt corpus/1.txt corpus/2.txt");
    assert!(in_state(&space.json(&format!("{command} --out out")), "built").is_empty());
}

#[test]
fn a_builds_printed_pipeline_reruns_nothing_until_it_is_edited() {
    let space = project();
    space.run(&format!("{RUN} --out out --set thesaurus.neighbors=17"));
    let printed = space.run("init --out out").stdout;
    space.write("mine.toml", &printed);
    assert!(in_state(&space.json("run mine.toml senses --out out"), "built").is_empty());
    space.run("status --out out --check");
    space.write("mine.toml", printed.replace("neighbors = 17", "neighbors = 4"));
    space.fails("status --out out --check", 1, &["out of date: thesaurus, senses"]);
    assert_eq!(stage(&space.json("status --out out"), "thesaurus")["reason"], "neighbors changed from 17 to 4");

    space.write("lexicon.toml", space.run("init lexicon").stdout);
    assert_eq!(space.json("init lexicon.toml"), space.json("init lexicon"));
}

#[test]
fn the_manifest_and_status_describe_each_table() {
    let space = project();
    space.run(&format!("{RUN} --out out --seed 5"));
    let manifest: Value = serde_json::from_slice(&std::fs::read(space.path("out/manifest.json")).unwrap()).unwrap();
    let (status, rows) = (space.json("status --out out"), space.rows("out/thesaurus", &["word"]).len());
    assert!(manifest["format"] == 2 && manifest["sensemill"] == env!("CARGO_PKG_VERSION"));
    assert!(manifest["tables"]["thesaurus"]["rows"] == rows && stage(&status, "thesaurus")["rows"] == rows);
    assert_eq!(manifest["stages"]["senses"]["inputs"]["thesaurus"], manifest["tables"]["thesaurus"]["checksum"]);
    assert_eq!(manifest["stages"]["senses"]["seed"], 5);
    assert_eq!(manifest["schemas"]["thesaurus"]["columns"][0]["name"], "word");
    assert_eq!(manifest["inputs"]["corpus"].as_array().unwrap().len(), 3);
    assert!(stage(&status, "thesaurus")["peak_memory"].as_u64().unwrap() > 0);
    assert_eq!(stage(&status, "sentences")["counts"]["sentences"], 1200);
}

#[test]
fn progress_comes_as_json_lines_or_not_at_all() {
    let space = project();
    let log = space.run(&format!("{RUN} --out out --progress json")).stderr;
    let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events[0]["event"] == "started" && events[0]["stage"] == "sentences");
    assert!(events.iter().any(|event| event["event"] == "finished" && event["stage"] == "senses"));
    assert_eq!(space.run(&format!("{RUN} --out out --progress none --force")).stderr, "");
}

#[test]
fn runs_under_a_parallel_make_return_its_job_slots() {
    let space = project();
    let binary = env!("CARGO_BIN_EXE_sensemill");
    space.write(
        "Makefile",
        format!("all: a b c\na b:\n\t+{binary} {RUN} --out out --wait\nc:\n\t{binary} {RUN} --out c\n"),
    );
    let made = Command::new("make").arg("-j4").current_dir(space.path("")).env_remove("MAKEFLAGS").output().unwrap();
    let log = String::from_utf8_lossy(&made.stderr);
    assert!(made.status.success() && !log.contains("jobserver"), "{log}");
    assert_eq!(contents(&space, "out"), contents(&space, "c"));
}

#[test]
fn a_dry_make_builds_nothing() {
    let space = project();
    let binary = env!("CARGO_BIN_EXE_sensemill");
    space.write("Makefile", format!("all:\n\t+{binary} {RUN} --out out\n"));
    let make = |folder, arguments: &[&str]| {
        let made = Command::new("make").args(arguments).current_dir(folder).env_remove("MAKEFLAGS").output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        String::from_utf8(made.stdout).unwrap()
    };
    assert!(make(space.path(""), &["-n", "-j2"]).contains("stale") && !space.path("out").exists());
    assert!(make(space.path(""), &["--no-print-directory", "NAME=n"]).contains("built"));
    // Our own Makefile only prints, so a binary that always fails does no harm.
    let printed = make(env!("CARGO_MANIFEST_DIR").into(), &["-n", "lexicon", "SENSEMILL=false"]);
    assert!(printed.contains("false run 'lexicon'"), "{printed}");
}

#[test]
fn a_snapshot_outlives_its_build_and_overwrites_no_other_folder() {
    let space = project();
    space.run(&format!("{RUN} --out out"));
    let before = contents(&space, "out");
    space.run("snapshot kept/monday --out out");
    space.run(&format!("{RUN} --out out --set thesaurus.neighbors=3"));
    space.run("clean --out out");
    for taken in ["kept", "corpus", "out"] {
        space.fails(&format!("snapshot {taken} --out out"), 1, &["overwrites nothing"]);
    }
    space.write("out/senses/part-000000.parquet", "edited");
    space.fails("snapshot tuesday --out out", 1, &["`senses` was changed by hand"]);
    std::fs::remove_dir_all(space.path("out")).unwrap();
    assert_eq!(contents(&space, "kept/monday"), before);
    space.run("status --out kept/monday --check");
    space.run("snapshot tuesday --out kept/monday");
}

#[test]
fn a_sweep_shares_its_stages_and_writes_one_table() {
    let space = project();
    space.run(&format!("{RUN} --out out"));
    let before = contents(&space, "out");
    space.fails("sweep jobimtext senses --out out --grid thesaurus.neighbors=3,x", 2, &["cannot be \"x\""]);
    let log = space.run("sweep jobimtext senses --out out --grid thesaurus.neighbors=3,9 --seeds 1,2").stderr;
    let runs = ["sentences", "thesaurus", "senses"].map(|stage| log.matches(&format!("{stage}: built")).count());
    assert_eq!(runs, [0, 2, 4]);
    assert!(contents(&space, "out").into_iter().filter(|(file, _)| !file.starts_with("sweep")).eq(before));

    let scores = space.rows("out/sweep", &["settings", "measure", "mean", "min", "max", "sd", "seeds"]);
    let mut sizes = [1, 2].map(|seed| {
        let report = space.json(&format!("{RUN} --out out --set thesaurus.neighbors=9 --seed {seed}"));
        // The second then takes its ids from the first, which its trial could not.
        assert_eq!(in_state(&report, "built").is_empty(), seed == 1);
        stage(&report, "senses")["rows"].as_f64().unwrap()
    });
    sizes.sort_by(f64::total_cmp);
    let row = scores.iter().find(|row| row[..2] == ["thesaurus.neighbors=9", "rows.senses"]).unwrap();
    let expected = [(sizes[0] + sizes[1]) / 2.0, sizes[0], sizes[1], (sizes[1] - sizes[0]) / 2f64.sqrt(), 2.0];
    assert!(row[2..].iter().zip(expected).all(|(cell, figure)| (cell.parse::<f64>().unwrap() - figure).abs() < 0.01));
    assert!(space.json("clean --out out")["freed_bytes"].as_u64().unwrap() > 0);
    assert_eq!(space.rows("out/sweep", &["measure"]).len(), scores.len());
}

#[test]
fn without_a_cluster_nothing_runs_on_this_machine() {
    let space = Space::new();
    space.write("a.txt", "The cat sat on the mat.\n");
    space.fails("run lexicon --corpus a.txt --out out --slurm-jobs 4", 2, &["--executor slurm"]);
    let output =
        space.command("run lexicon --corpus a.txt --out out --executor slurm").env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs Slurm's commands"));
    assert!(!space.path("out/manifest.json").exists());
}
