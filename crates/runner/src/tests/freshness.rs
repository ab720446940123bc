//! What reruns, and why.

use std::fs;

use super::toy::{PIPELINE, Project, in_state};
use crate::{Report, State};

fn reason<'a>(report: &'a Report, stage: &str) -> &'a str {
    &report.stages.iter().find(|found| found.name == stage).unwrap().reason
}

#[test]
fn the_same_content_reruns_nothing() {
    let mut project = Project::built();
    assert_eq!(project.words("top"), "sat:2 the:2");
    assert_eq!(project.run(), "");
    project.write("corpus/a.txt", "the cat sat");
    fs::rename(project.root.join("corpus/b.txt"), project.root.join("corpus/0.2024.TXT")).unwrap();
    project.write("corpus/.hidden", "FAIL");
    project.write("corpus/deep/_SUCCESS", "FAIL");
    project.write("toy.toml", &format!("# A comment\n{PIPELINE}amount = 9.7\n"));
    assert_eq!(project.set("counts.least", "1").run(), "");
    assert_eq!(project.input("corpus", "corpus/**/*").run(), "");
    assert_eq!(in_state(&project.status(), State::Fresh), "tokens counts top noisy");
}

#[test]
fn a_moved_project_finds_its_inputs_and_reruns_nothing() {
    let mut project = Project::built();
    project.input("corpus", "corpus/*.txt").run();
    let moved = project.root.with_file_name("moved [1]");
    fs::rename(&project.root, &moved).unwrap();
    project.runner.folder = moved.join("out");
    project.request = project.build().request();
    assert!(project.build().input_path(&project.build().manifest().inputs["corpus"][0].hash).unwrap().exists());
    assert_eq!(project.run(), "");
}

#[test]
fn a_stage_that_gives_the_same_rows_stops_the_rebuild() {
    let mut project = Project::built();
    project.write("corpus/a.txt", "sat cat the");
    assert_eq!(project.run(), "tokens counts");
    assert_eq!(project.set("counts.without", "absent,words").run(), "counts");
}

#[test]
fn only_a_new_or_changed_file_is_read() {
    let project = Project::built();
    let rerun = || project.attempt().unwrap().stages.remove(0);
    project.write("corpus/d.txt", "the cat sat");
    let twin = rerun();
    assert_eq!((twin.reused_tasks, twin.counts["tokens"], twin.counts["recalled"]), (4, 11, 3));
    project.write("corpus/d.txt", "yak");
    assert_eq!(rerun().reused_tasks, 3);
    fs::remove_file(project.root.join("corpus/c.txt")).unwrap();
    assert_eq!(rerun().reused_tasks, 3);
    assert_eq!(project.words("counts"), "The:1 cat:1 dog:1 sat:2 the:1 yak:1");
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let mut project = Project::new();
    project.write("stop.txt", "the");
    // Long enough for its hash to be remembered.
    std::thread::sleep(std::time::Duration::from_millis(30));
    project.input("stop", "stop.txt").run();
    let path = project.root.join("stop.txt");
    let modified = path.metadata().unwrap().modified().unwrap();
    project.write("stop.txt", "cat");
    fs::File::open(&path).unwrap().set_modified(modified).unwrap();
    assert_eq!(project.run(), "counts top noisy");
    assert_eq!(project.words("top"), "sat:2 the:2");
}

#[test]
fn a_dry_run_says_why_and_changes_nothing() {
    let mut project = Project::built();
    let before = project.tables();
    project.write("corpus/a.txt", "new");
    project.write("corpus/d.txt", "newer");
    project.set("top.least", "3").request.seed = Some(7);
    let report = project.runner.dry_run(&project.request).unwrap();
    assert_eq!(reason(&report, "tokens"), "corpus: a.txt changed, d.txt added");
    assert_eq!(reason(&report, "top"), "least changed from 2 to 3; counts is stale");
    assert_eq!(reason(&report, "noisy"), "the seed changed from 0 to 7; counts is stale");
    assert_eq!(project.tables(), before);
    fs::remove_dir_all(project.root.join("corpus")).unwrap();
    assert_eq!(reason(&project.status(), "tokens"), "corpus: a.txt and 2 more removed");
}

#[test]
fn a_table_that_was_changed_by_hand_is_rebuilt() {
    let project = Project::built();
    let (before, out) = (project.tables(), &project.runner.folder);
    let part = |table: &str| out.join(table).join("part-000000.parquet");
    let cases: [(&dyn Fn(), &str, &str); 5] = [
        (&|| _ = fs::copy(part("counts"), part("top")).unwrap(), "top", "was edited"),
        (&|| _ = fs::copy(part("counts"), part("tokens")).unwrap(), "tokens", "was edited"),
        (&|| fs::remove_file(part("counts")).unwrap(), "counts", "is missing"),
        (&|| _ = fs::copy(part("top"), out.join("top/mine.parquet")).unwrap(), "top", "was added"),
        (&|| fs::remove_dir_all(out.join("noisy").canonicalize().unwrap()).unwrap(), "noisy", "is missing"),
    ];
    for (harm, stage, why) in cases {
        harm();
        assert!(reason(&project.status(), stage).contains(why), "{stage} {why}");
        assert_eq!((project.run().as_str(), project.tables()), (stage, before.clone()));
    }
    fs::remove_file(out.join("top")).unwrap();
    assert_eq!(reason(&project.status(), "top"), "top is missing");
    assert_eq!((project.run().as_str(), project.tables()), ("", before));
}

#[test]
fn a_forced_stage_publishes_its_new_attempt() {
    let mut project = Project::built();
    let before = project.build().manifest().stages["tokens"].clone();
    project.only(&["tokens"]).runner.force = true;
    let report = project.attempt().unwrap();
    assert_eq!((in_state(&report, State::Built).as_str(), report.stages[0].reused_tasks), ("tokens", 0));
    let after = project.build().manifest().stages["tokens"].clone();
    assert!(after.entry != before.entry && Some(after.usage) == report.stages[0].usage);
    assert!(project.runner.folder.join("tokens").canonicalize().unwrap().ends_with(after.entry.join("words")));
    assert_eq!(project.only(&[]).run(), "tokens counts top noisy");
}

#[test]
fn a_partial_run_withdraws_only_what_it_leaves_stale() {
    let mut project = Project::new();
    assert_eq!(project.only(&["top"]).run(), "tokens counts top");
    assert_eq!(in_state(&project.status(), State::Unbuilt), "noisy");
    assert_eq!(project.only(&["noisy"]).run(), "noisy");
    assert_eq!(project.tables().len(), 4);
    let reader = project.build();
    assert_eq!(project.set("counts.least", "2").run(), "counts noisy");
    assert!(!project.root.join("out/top").is_symlink());
    assert_eq!(in_state(&project.status(), State::Withdrawn), "top");
    assert!(project.build().table("top").err().unwrap().to_string().contains("toy.toml top --out"));
    assert_eq!((reader.table("counts").unwrap().rows(), reader.table("top").unwrap().rows()), (6, 2));
}

#[test]
fn a_failed_run_publishes_nothing_and_keeps_its_finished_work() {
    let mut project = Project::built();
    let before = project.tables();
    project.write("corpus/d.txt", "yak");
    project.input("stop", "stop.txt");
    for (text, message) in [("FAIL", "stop.txt: asked to fail"), ("PANIC", "a fault in sensemill")] {
        project.write("stop.txt", text);
        assert!(project.error().contains(message));
        assert_eq!(project.tables(), before);
    }
    project.write("stop.txt", "dog");
    assert_eq!(project.run(), "counts top noisy");
}

#[test]
fn random_edits_give_the_tables_of_a_clean_build() {
    for seed in 0..4 {
        let (mut project, mut rng) = (Project::built(), fastrand::Rng::with_seed(seed));
        project.runner.cache = (seed % 2 == 0).then(|| project.root.join("cache"));
        for step in 0..40 {
            edit(&mut project, &mut rng);
            let target = rng.choice(["tokens", "counts", "top", "noisy"]).filter(|_| rng.bool());
            project.only(target.as_slice()).runner.force = rng.u32(..8) == 0;
            project.run();
            let (found, clean) = (project.tables(), project.clean_tables());
            assert!(target.map_or(found.len() == 4, |table| found.contains_key(table)), "seed {seed}, step {step}");
            assert!(found.iter().all(|(name, rows)| clean[name] == *rows), "seed {seed}, step {step}");
        }
    }
}

fn edit(project: &mut Project, rng: &mut fastrand::Rng) {
    let text: String = (0..rng.usize(..5)).map(|_| rng.choice(["a ", "A ", "b ", "c "]).unwrap()).collect();
    let [name, other] = [(); 2].map(|()| format!("corpus/{}.txt", rng.char('b'..='f')));
    let (path, number) = (project.root.join(&name), rng.u64(1..4));
    match rng.u32(..10) {
        0 | 1 => project.write(&name, &text),
        2 => _ = fs::remove_file(path),
        3 => _ = fs::rename(path, project.root.join(other)),
        4 => _ = project.set(rng.choice(["counts.least", "top.least", "noisy.amount"]).unwrap(), &number.to_string()),
        5 => _ = project.set("tokens.fold", &rng.bool().to_string()),
        6 => (project.request.seed, project.request.settings) = (Some(number), Default::default()),
        7 => project.input("stop", "stop.txt").write("stop.txt", &text),
        8 => _ = fs::write(project.root.join("out/tokens/part-000000.parquet"), text),
        _ => _ = crate::clean_folder(&project.runner.folder, false).unwrap(),
    }
}
