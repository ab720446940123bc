//! From a pipeline file and a command line to the stages that run.

use std::collections::BTreeMap;

use sensemill_base::Error;

use super::toy::{CATALOGUE, PIPELINE, Project, in_state};
use crate::{Spec, State};

#[track_caller]
fn assert_refused(project: &Project, words: &str) {
    match project.attempt().err() {
        Some(Error::Usage(message)) => assert!(message.contains(words), "no `{words}` in: {message}"),
        other => panic!("expected `{words}`, not {other:?}"),
    }
    assert!(!project.runner.folder.exists());
}

#[test]
fn a_wrong_command_line_names_the_nearest() {
    assert_refused(Project::new().set("cuonts.least", "2"), "did you mean `counts`");
    assert_refused(Project::new().set("counts.laest", "2"), "did you mean `least`");
    assert_refused(Project::new().set("counts.least", "0"), "must lie in 1..");
    assert_refused(Project::new().set("counts.least", "many"), "counts.least cannot be \"many\"");
    assert_refused(Project::new().set("noisy.amount", "nan"), "noisy.amount cannot be");
    assert_refused(Project::new().set("noisy.amount", "1e300"), "noisy.amount cannot be");
    assert_refused(Project::new().input("stpo", "corpus"), "did you mean `stop`");
    assert_refused(Project::new().only(&["nosiy"]), "did you mean `noisy`");
}

#[test]
fn a_wrong_pipeline_is_refused() {
    for (from, to, words) in [
        ("words = \"tokens\"", "words = \"top\"", "a cycle: "),
        ("words = \"tokens\"", "words = \"counts\"", "a cycle: counts needs counts"),
        ("\"jitter\"", "\"jiter\"", "did you mean `jitter`"),
        ("least = 2", "lest = 2", "did you mean `least`"),
        ("least = 2", "least = ", "toy.toml: TOML parse error at line 12"),
        ("least = 2", "outputs = { words = \"counts\" }", "both make the table `counts`"),
        ("least = 2", "outputs = { words = \"../x\" }", "cannot name a stage or a table"),
        ("least = 2", "outputs = { word = \"x\" }", "did you mean `words`"),
        ("\"split\"", "\"total\"", "unknown input `corpus`"),
    ] {
        let project = Project::new();
        project.write("toy.toml", &PIPELINE.replace(from, to));
        assert_refused(&project, words);
    }
}

#[test]
fn a_value_is_read_by_its_settings_type() {
    let mut project = Project::new();
    project.set("noisy.amount", "1").set("noisy.extra", "2020").set("top.without", "the").run();
    assert_eq!(project.words("top"), "sat:2");
    assert!(project.words("noisy").ends_with("zebra:1 2020:1 ~rows:6"));
}

#[test]
fn a_printed_pipeline_reads_back_the_same() {
    let mut project = Project::new();
    project.set("top.without", r#"["a\"b", "c\nd"]"#).run();
    let spec = project.build().manifest().pipeline.clone();
    let text = spec.to_toml(&CATALOGUE).unwrap();
    assert!(text.contains("# The most that is added.\namount = 9.7\n# A word to add.\n# extra =\n"), "{text}");
    project.write("toy.toml", &format!("\u{feff}{}", text.replace("]\n", "]\r\n")));
    assert!(
        Spec::load(&project.request.pipeline, &CATALOGUE).unwrap().resolve(&BTreeMap::new(), &CATALOGUE).unwrap()
            == spec
    );
}

#[test]
fn a_supplied_table_replaces_its_stage_and_what_only_fed_it() {
    let mut project = Project::new();
    project.write("mine.txt", "yak yak gnu");
    let report = project.input("counts", "mine.txt").attempt().unwrap();
    assert_eq!([State::Built, State::Skipped].map(|state| in_state(&report, state)), ["counts top noisy", "tokens"]);
    assert_eq!(project.words("top"), "yak:2");

    let mut project = Project::new();
    project.request.inputs.clear();
    assert_refused(&project, "nothing can be built: `tokens` needs a corpus");
    assert_refused(project.input("top", "corpus").only(&["noisy"]), "`noisy` cannot be built: it needs a corpus");
    assert_eq!(project.only(&[]).run(), "top");
}

#[test]
fn another_build_lends_the_tables_that_cannot_be_made() {
    let mut project = Project::built();
    project.request.inputs.clear();
    project.runner.folder = project.root.join("second");
    assert_eq!(project.input("lexicon", "out").set("top.least", "3").run(), "top");
    project.write("toy.toml", "[stages.few]\nkind = 'total'\ninputs = { words = 'top' }\nwithout = ['the']");
    project.request.settings.clear();
    assert_eq!((project.run(), project.run()), ("few".into(), String::new()));
    std::fs::remove_dir_all(project.root.join("out")).unwrap();
    assert_eq!((project.words("few"), project.words("top")), ("sat:2".into(), "sat:2 the:2".into()));
}

#[test]
fn a_stage_reads_another_build_or_the_one_that_it_replaces() {
    let mut project = Project::new();
    project.write("toy.toml", &format!("{PIPELINE}[stages.fresh]\nkind = 'novel'\ninputs = {{ words = 'counts' }}"));
    project.input("other", "out").run();
    assert_eq!((project.tables()["fresh"].len(), project.run().as_str()), (6, ""));
    project.build().snapshot(&project.root.join("kept")).unwrap();
    for word in ["yak", "gnu"] {
        project.write(&format!("corpus/{word}.txt"), word);
        project.run();
        assert_eq!((project.words("fresh"), project.run()), (format!("{word}:1"), String::new()));
        assert_eq!(in_state(&project.status(), State::Stale), "");
    }
    assert_eq!(project.input("other", "kept").run(), "fresh");
    assert_eq!(project.words("fresh"), "gnu:1 yak:1");
    assert!(project.input("other", "corpus").error().contains("holds no finished build"));
}

#[test]
fn an_empty_table_still_has_its_columns() {
    let mut project = Project::new();
    project.set("top.least", "99").run();
    let table = project.build().table("top").unwrap();
    assert!(table.rows() == 0 && table.part_count() == 1 && table.has_column("count"));
}

#[test]
fn missing_inputs_are_named() {
    let mut project = Project::new();
    assert!(project.input("corpus", "absent.txt").error().contains("absent.txt: No such file"));
    assert!(project.input("corpus", "corpus/*.gz").error().contains("*.gz: no files found"));
    assert!(project.input("corpus", "/dev/null").error().contains("a pipe or device"));
    assert!(!project.runner.folder.exists());
}
