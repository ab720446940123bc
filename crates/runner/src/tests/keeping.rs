//! What outlasts a run: curation, ids, lent tables, snapshots and readers' builds.

use std::fs;

use super::toy::{PIPELINE, Project, in_state};
use crate::{Build, State, clean_folder};

/// `ids` numbers the words that are seen twice.
fn numbered() -> Project {
    let project = Project::new();
    project.write("toy.toml", &format!("{PIPELINE}[stages.ids]\nkind = 'number'\ninputs = {{ words = 'top' }}"));
    project.run();
    assert_eq!(project.words("ids"), "sat:0 the:1");
    project
}

#[test]
fn curation_is_dropped_only_on_request() {
    let mut project = Project::new();
    ["one.txt", "two.txt"].iter().for_each(|name| project.write(name, "sat"));
    project.request.inputs.insert("stop".into(), ["one.txt", "two.txt"].map(|name| project.root.join(name)).into());
    project.run();
    let message = project.input("stop", "one.txt").error();
    assert!(message.contains("two.txt") && !message.contains("one.txt"), "{message}");
    project.request.inputs.remove("stop");
    let message = project.only(&["tokens"]).error();
    assert!(["--input stop=", "one.txt", "--drop stop"].iter().all(|words| message.contains(words)), "{message}");
    assert!(project.runner.dry_run(&project.request).is_err());
    project.only(&[]).runner.dropped = vec!["stpo".into()];
    assert!(project.error().contains("did you mean `stop`"));
    project.runner.dropped = vec!["stop".into()];
    assert_eq!((project.run(), project.run()), ("counts top noisy".into(), String::new()));
}

#[test]
fn ids_last_and_make_nothing_stale() {
    let project = numbered();
    project.write("corpus/d.txt", "ant ant");
    project.run();
    assert_eq!((project.words("ids"), project.run()), ("ant:2 sat:0 the:1".into(), String::new()));
    assert_eq!(in_state(&project.status(), State::Fresh), "tokens counts top noisy ids");
    fs::remove_file(project.root.join("corpus/d.txt")).unwrap();
    assert_eq!((project.run(), project.words("ids")), (String::new(), "sat:0 the:1".into()));
}

#[test]
fn ids_outlast_partial_runs_empty_tables_cleaning_and_snapshots() {
    let mut project = numbered();
    project.set("top.least", "99").run();
    project.request.settings.clear();
    for word in ["ant", "bee", "cod"] {
        project.write(&format!("corpus/{word}.txt"), &format!("{word} {word}"));
        project.input("previous", "out").only(&["counts"]).run();
        clean_folder(&project.runner.folder, false).unwrap();
    }
    project.build().snapshot(&project.root.join("kept")).unwrap();
    project.only(&[]).run();
    assert_eq!(project.words("ids"), "ant:2 bee:3 cod:4 sat:0 the:1");
    project.runner.folder = project.root.join("second");
    project.input("previous", "kept").run();
    assert_eq!(project.words("ids"), "ant:2 bee:3 cod:4 sat:0 the:1");
}

#[test]
fn a_shared_cache_brings_in_no_other_folders_ids() {
    let mut project = numbered();
    project.write("corpus/d.txt", "ant ant");
    project.runner.cache = Some(project.root.join("cache"));
    for (folder, ids) in [("second", "ant:0 sat:1 the:2"), ("out", "ant:2 sat:0 the:1"), ("third", "ant:0 sat:1 the:2")]
    {
        project.runner.folder = project.root.join(folder);
        project.run();
        assert_eq!(project.words("ids"), ids, "{folder}");
    }
    assert_eq!((project.input("previous", "out").run(), project.run()), ("ids".into(), String::new()));
    assert_eq!(project.words("ids"), "ant:2 sat:0 the:1");
}

#[test]
fn a_damaged_table_is_made_again_with_its_ids() {
    let project = numbered();
    project.write("corpus/d.txt", "ant ant");
    project.run();
    project.write("out/ids/part-000000.parquet", "damaged");
    assert_eq!((project.run(), project.words("ids")), ("ids".into(), "ant:2 sat:0 the:1".into()));
}

#[test]
fn a_previous_with_no_ids_is_an_error() {
    let mut project = numbered();
    project.runner.folder = project.root.join("partial");
    project.only(&["counts"]).run();
    project.runner.folder = project.root.join("out");
    assert!(project.only(&[]).input("previous", "partial").error().contains("partial: it has no words"));
}

#[test]
fn a_seed_leaves_lent_tables_alone_and_a_setting_keeps_the_lenders_others() {
    let mut project = Project::new();
    project.request.pipeline = "toy".into();
    project.set("noisy.extra", "yak").run();
    let lent = project.tables();
    (project.request.inputs, project.request.settings) = Default::default();
    (project.runner.folder, project.request.seed) = (project.root.join("second"), Some(2));
    let report = project.input("lexicon", "out").attempt().unwrap();
    assert_eq!((in_state(&report, State::Built), project.tables()), (String::new(), lent));
    assert!(report.warnings[0].contains("the seed changes nothing"));
    assert_eq!(project.set("counts.least", "2").run(), "counts top noisy");
    assert!(project.words("noisy").contains("yak"));
}

#[test]
fn an_open_table_keeps_its_build_until_it_is_closed() {
    let mut project = Project::built();
    let table = project.build().table("top").unwrap();
    for least in ["1", "3", "4"] {
        project.set("top.least", least).run();
        clean_folder(&project.runner.folder, false).unwrap();
    }
    assert_eq!(table.read_group(0, &["count"]).unwrap().int64("count"), [2, 2]);
    drop(table);
    assert!(clean_folder(&project.runner.folder, false).unwrap() > 0);
}

#[test]
fn a_snapshot_replaces_only_an_earlier_one_of_its_folder() {
    let mut project = Project::built();
    let kept = project.root.join("kept");
    for (least, rows) in [("2", 2), ("1", 6), ("3", 0), ("3", 0)] {
        project.set("top.least", least).run();
        project.build().snapshot(&kept).unwrap();
        assert_eq!(Build::open(&kept).unwrap().table("top").unwrap().rows(), rows);
    }
    let first = project.build();
    project.runner.folder = project.root.join("second");
    project.run();
    assert!(project.build().snapshot(&kept).is_err());
    project.runner.folder = kept.clone();
    project.run();
    assert!(first.snapshot(&kept).is_err());
}

#[test]
fn only_the_stage_that_drops_everything_says_so() {
    let report = Project::new().set("counts.least", "99").attempt().unwrap();
    let noted = report.stages.iter().filter(|stage| stage.notes.iter().any(|note| note.contains("its table is empty")));
    assert_eq!(noted.map(|stage| &*stage.name).collect::<Vec<_>>(), ["counts"]);
}
