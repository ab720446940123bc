//! A rebuild does the least work, and gives what a clean build gives.

use std::fs;

use serde_json::Value;

use super::{RUN, clean_contents, contents, in_state, project, stage};
use crate::support::TOY;
use crate::toy_corpus;

#[test]
fn adding_changing_or_removing_a_file_parses_only_that_file() {
    let space = project();
    let rebuild = |reused: usize| {
        assert_eq!(stage(&space.json(&format!("{RUN} --out out")), "sentences")["reused_tasks"], reused);
        assert_eq!(contents(&space, "out"), clean_contents(&space, RUN));
        space.rows("out/words", &["word"]).iter().any(|row| row[0] == "zebra")
    };
    assert!(!rebuild(0));
    space.write("corpus/new.txt", "a zebra crossing\n".repeat(9));
    assert!(rebuild(3));
    space.write("corpus/1.txt", toy_corpus::text(9, 300));
    assert!(rebuild(3));
    fs::remove_file(space.path("corpus/new.txt")).unwrap();
    assert!(!rebuild(3));
}

#[test]
fn appending_to_a_large_file_parses_only_its_end() {
    let (space, text) = (project(), toy_corpus::text(7, 3000));
    let command =
        "run jobimtext words --corpus big.txt --set sentences.tokenized=true --set sentences.shard_bytes=16384";
    space.write("big.txt", &text);
    space.run(&format!("{command} --out out"));
    let shards = space.rows("out/shards", &["shard"]).len();
    space.write("big.txt", text + "one more line\n");
    let reused = stage(&space.json(&format!("{command} --out out")), "sentences")["reused_tasks"].as_u64().unwrap();
    assert!(shards > 4 && reused as usize >= shards - 1, "{reused} of {shards}");
    assert_eq!(contents(&space, "out"), clean_contents(&space, command));
}

#[test]
fn a_second_folder_reuses_the_parse_and_the_counts() {
    let space = project();
    space.run(&format!("{RUN} --out one --cache cache"));
    let command = format!("{RUN} --set thesaurus.neighbors=3");
    let foreseen = space.json(&format!("{command} --out two --cache cache --dry-run"));
    assert!(in_state(&foreseen, "stale") == ["thesaurus", "senses"] && !space.path("two").exists());
    assert_eq!(in_state(&space.json(&format!("{command} --out two --cache cache")), "built"), ["thesaurus", "senses"]);
    assert_eq!(contents(&space, "two"), clean_contents(&space, &command));
}

#[test]
fn another_build_lends_all_that_a_run_does_not_change() {
    let space = project();
    let lent = space.json(&format!("{RUN} --out one --set thesaurus.neighbors=3"));
    let report = space.json("run jobimtext sentences words senses pcz --input lexicon=one --seed 1 --out two");
    assert_eq!(in_state(&report, "built"), ["pcz"]);
    for table in ["sentences", "words", "senses"] {
        assert_eq!(stage(&report, table)["rows"], stage(&lent, table)["rows"], "{table}");
    }
    let report = space.json("run jobimtext pcz --input lexicon=one --set senses.min_size=2 --out two");
    assert_eq!(in_state(&report, "built")[0], "senses");
    assert_eq!(space.rows("two/thesaurus", &["neighbor"]), space.rows("one/thesaurus", &["neighbor"]));
    space.run("status --out two --check");
}

#[test]
fn every_numeric_or_boolean_setting_makes_its_stage_stale() {
    let (pipeline, mut tried) = (TOY.json("init --out out"), 0);
    let status = TOY.json("status --out out");
    for spec in pipeline["stages"].as_array().unwrap() {
        let name = spec["name"].as_str().unwrap();
        for (key, value) in
            spec["settings"].as_object().unwrap().iter().filter(|_| stage(&status, name)["state"] == "fresh")
        {
            let others = match value {
                Value::Bool(flag) => vec![(!flag).to_string()],
                Value::Number(number) => {
                    [1.0, -1.0, 0.001].map(|step| (number.as_f64().unwrap() + step).to_string()).into()
                }
                _ => continue,
            };
            let attempt =
                |other| TOY.attempt(&format!("run lexicon --out out --dry-run --json --set {name}.{key}={other}"));
            let outcome = others.iter().map(attempt).find(|outcome| outcome.status == Some(0)).expect(key);
            let report = serde_json::from_str(&outcome.stdout).unwrap();
            assert_eq!(stage(&report, name)["state"], "stale", "{name}.{key}");
            assert!(
                stage(&report, name)["reason"].as_str().unwrap().contains(&format!("{key} changed")),
                "{name}.{key}"
            );
            tried += 1;
        }
    }
    assert!(tried > 20);
}

#[test]
fn random_edits_give_the_files_of_a_clean_build() {
    let (space, mut rng) = (project(), fastrand::Rng::with_seed(4));
    let mut settings = [String::new(), String::new(), String::new()];
    for step in 0..12 {
        let file = format!("corpus/{}.txt", rng.u32(1..5));
        match rng.u32(..6) {
            0 | 1 => space.write(&file, toy_corpus::text(rng.u64(..4), 300)),
            2 => _ = fs::remove_file(space.path(&file)),
            3 => settings[0] = format!("--set thesaurus.neighbors={}", rng.u32(3..6)),
            4 => {
                settings[1] = format!("--set word_features.contexts={}", rng.choice(["trigram", "neighbors"]).unwrap())
            }
            _ => settings[2] = format!("--seed {}", rng.u32(..3)),
        }
        let command = format!("{RUN} {}", settings.join(" "));
        space.run(&format!("{command} --out out --threads {} --memory {}M", rng.u32(1..5), rng.u32(16..2000)));
        assert_eq!(contents(&space, "out"), clean_contents(&space, &command), "step {step}");
    }
}
