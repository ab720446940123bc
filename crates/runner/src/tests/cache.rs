//! What is kept, shared and freed, and what is never touched.

use std::fs;

use super::toy::{Project, in_state};
use crate::{State, clean_cache, clean_folder, disk, lock};

#[test]
fn going_back_to_earlier_settings_runs_nothing_until_a_clean() {
    let mut project = Project::built();
    let first = project.tables();
    assert_eq!(project.set("tokens.fold", "true").run(), "tokens counts top noisy");
    assert_eq!(project.set("top.least", "3").run(), "top");
    let modified = || project.root.join("out/top").metadata().unwrap().modified().unwrap();
    let replaced = modified();
    project.request.settings.clear();
    assert_eq!((project.run().as_str(), project.tables()), ("", first.clone()));
    assert!(project.root.join("out/top").metadata().unwrap().modified().unwrap() > replaced);

    assert!(clean_folder(&project.runner.folder, false).unwrap() > 0);
    assert_eq!(clean_folder(&project.runner.folder, false).unwrap(), 0);
    assert_eq!((project.run().as_str(), project.tables()), ("", first));
    project.write("corpus/d.txt", "yak");
    assert_eq!(project.attempt().unwrap().stages[0].reused_tasks, 3);
    assert_eq!(project.set("tokens.fold", "true").attempt().unwrap().stages[0].reused_tasks, 0);
}

#[test]
fn a_second_folder_reuses_the_cache_and_outlives_it() {
    // On another file system, where there is one, parts are copied and not linked.
    let elsewhere = tempfile::tempdir().unwrap();
    let mut project = Project::built();
    project.runner.cache = Some(elsewhere.path().to_owned());
    assert_eq!(project.run(), "");
    project.runner.folder = project.root.join("second");
    assert_eq!(project.set("top.least", "3").run(), "top");
    project.runner.folder = project.root.join("third");
    project.write("corpus/d.txt", "yak");
    assert_eq!(project.attempt().unwrap().stages[0].reused_tasks, 3);
    drop(elsewhere);
    assert_eq!(project.tables(), project.clean_tables());
}

#[test]
fn a_damaged_cache_is_not_trusted() {
    let mut project = Project::new();
    project.runner.cache = Some(project.root.join("cache"));
    project.run();
    fs::write(project.root.join("out/tokens/part-000001.parquet"), "shared by a hard link").unwrap();
    project.runner.folder = project.root.join("second");
    assert_eq!(project.attempt().unwrap().stages[0].reused_tasks, 2);
    assert_eq!(project.tables(), project.clean_tables());
}

#[test]
fn cleaning_a_cache_keeps_what_folders_use() {
    let (mut project, cache) = (Project::new(), "cache");
    project.runner.cache = Some(project.root.join(cache));
    project.write("cache/mine.txt", "mine");
    project.run();
    project.runner.folder = project.root.join("second");
    project.set("top.least", "3").run();
    assert_eq!(clean_cache(&project.root.join(cache), false).unwrap(), 0);
    fs::remove_dir_all(&project.runner.folder).unwrap();
    assert!(clean_cache(&project.root.join(cache), false).unwrap() > 0);
    assert_eq!(project.run(), "top");
    assert!(project.root.join("cache/mine.txt").exists());
}

#[test]
fn a_trial_fills_the_cache_and_publishes_nothing() {
    let mut project = Project::built();
    let before = project.tables();
    project.set("top.least", "1");
    assert_eq!(project.runner.trial(&project.request, &mut |_| {}).unwrap().table("top").unwrap().rows(), 6);
    assert_eq!(project.tables(), before);
    assert_eq!(project.run(), "");
}

#[test]
fn the_users_files_are_left_alone() {
    let mut project = Project::new();
    for name in ["out/top/notes.txt", "out/manifest.json", "out/.store/mine"] {
        project.write(name, "mine");
        assert!(project.error().contains("is in the way"), "{name}");
        assert_eq!(fs::read_to_string(project.root.join(name)).unwrap(), "mine");
        fs::remove_dir_all(&project.runner.folder).unwrap();
    }
    project.runner.tmp = Some(project.root.join("tmp"));
    project.write("tmp/mine.txt", "mine");
    project.write("out/mine.txt", "mine");
    project.run();
    project.write("out/top/saved.txt", "mine");
    let saved = project.root.join("out/top/saved.txt").canonicalize().unwrap();
    project.set("top.least", "1").run();
    clean_folder(&project.runner.folder, false).unwrap();
    assert!(project.root.join("out/mine.txt").exists());
    assert_eq!(disk::list(saved.parent().unwrap()).unwrap(), [saved]);
    assert_eq!(disk::list(&project.root.join("tmp")).unwrap(), [project.root.join("tmp/mine.txt")]);
}

#[test]
fn nothing_in_the_output_folder_is_corpus() {
    let mut project = Project::new();
    (project.runner.folder, project.runner.cache) =
        (project.root.join("corpus/out"), Some(project.root.join("corpus")));
    project.run();
    project.write("corpus/out/exports/words.txt", "yak");
    std::os::unix::fs::symlink("out/exports", project.root.join("corpus/folder")).unwrap();
    std::os::unix::fs::symlink("out/exports/words.txt", project.root.join("corpus/file.txt")).unwrap();
    for corpus in ["corpus", "corpus/**/*", "corpus/out/.."] {
        assert_eq!(project.input("corpus", corpus).run(), "", "{corpus}");
        assert_eq!(in_state(&project.status(), State::Stale), "");
    }
    // As a shell spells out `*`.
    let expanded = ["a.txt", "b.txt", "c.txt", "out"].map(|name| project.root.join("corpus").join(name));
    project.request.inputs.insert("corpus".into(), expanded.into());
    assert_eq!(project.run(), "");
    assert!(project.input("corpus", "corpus/out").error().contains("outside --out"));
    project.input("corpus", "corpus/out/exports").run();
    assert_eq!(project.words("counts"), "yak:1");
}

#[test]
fn no_build_goes_into_a_store() {
    let mut project = Project::built();
    assert!(
        project.build().snapshot(&project.root.join("out/top/kept")).unwrap_err().to_string().contains("in the store")
    );
    project.runner.folder = project.root.join("out/top");
    assert!(project.error().contains("in the store"));
}

#[test]
fn a_locked_folder_is_refused_or_waited_for() {
    let mut project = Project::built();
    let lock = lock::for_run(&project.runner.folder, None, None).unwrap();
    assert!(project.error().contains("another run holds the lock"));
    assert!(clean_folder(&project.runner.folder, false).is_err());
    project.set("top.least", "3").runner.wait = true;
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| project.run());
        drop(lock);
        assert_eq!(waiting.join().unwrap(), "top");
    });
}
