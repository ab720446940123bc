//! Fails each change to the disk in turn. Only tests are compiled with this.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::toy::Project;
use crate::{clean_cache, clean_folder};

struct Fault {
    under: PathBuf,
    failing: Range<usize>,
    seen: usize,
}

static FAULTS: Mutex<Vec<Fault>> = Mutex::new(Vec::new());

pub fn strike(path: &Path) -> io::Result<()> {
    let mut faults = FAULTS.lock().unwrap();
    let Some(fault) = faults.iter_mut().find(|fault| path.starts_with(&fault.under)) else { return Ok(()) };
    fault.seen += 1;
    if fault.failing.contains(&(fault.seen - 1)) { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
}

/// None if the action made too few changes to meet the fault.
fn with_fault<T>(project: &Project, failing: Range<usize>, action: impl FnOnce() -> T) -> Option<T> {
    FAULTS.lock().unwrap().push(Fault { under: project.root.clone(), failing, seen: 0 });
    let outcome = action();
    let fault = FAULTS.lock().unwrap().extract_if(.., |fault| fault.under == project.root).next().unwrap();
    (fault.seen > fault.failing.start).then_some(outcome)
}

/// A build with a shared cache, whose next run changes every table, drops one and adds one.
fn about_to_change() -> Project {
    let mut project = Project::new();
    project.runner.cache = Some(project.root.join("cache"));
    project.run();
    project.write("corpus/d.txt", "zebra zebra");
    project.write("toy.toml", &super::toy::PIPELINE.replace("stages.top", "stages.best"));
    project
}

fn fail_each_change(failing: impl Fn(usize) -> Range<usize>) {
    let model = about_to_change();
    let (old, new) = (model.tables(), model.clean_tables());
    for step in 0.. {
        let project = about_to_change();
        let Some(outcome) = with_fault(&project, failing(step), || project.attempt()) else {
            return assert!(step > 100, "only {step} changes were seen");
        };
        let found = project.tables();
        assert!(found.keys().eq(project.build().manifest().tables.keys()), "step {step}");
        match outcome {
            Ok(_) => assert_eq!(found, new, "step {step}"),
            Err(error) => {
                assert!(found == old || found == new, "step {step} mixed two builds");
                assert!(error.to_string().contains("storage"), "step {step}: {error}");
            }
        }
        project.run();
        assert_eq!(project.tables(), new, "step {step}");
        assert!(!project.root.join("out/top").is_symlink(), "step {step}");
    }
}

#[test]
fn one_failed_change_leaves_a_whole_build_and_the_run_resumes() {
    fail_each_change(|step| step..step + 1);
}

/// With every later change failing too, nothing is tidied up, as after a kill or on a full disk.
#[test]
fn a_crash_at_any_change_leaves_a_whole_build_and_the_run_resumes() {
    fail_each_change(|step| step..usize::MAX);
}

#[test]
fn a_crash_in_a_first_run_publishes_all_or_nothing() {
    let whole = Project::built().tables();
    for step in 0.. {
        let project = Project::new();
        if with_fault(&project, step..usize::MAX, || project.attempt()).is_none() {
            return assert!(step > 50);
        }
        assert!(project.tables().is_empty() || project.tables() == whole, "step {step}");
        project.run();
        assert_eq!(project.tables(), whole, "step {step}");
    }
}

#[test]
fn a_crash_while_cleaning_harms_nothing() {
    for step in 0.. {
        let project = about_to_change();
        project.run();
        let (before, cache) = (project.tables(), project.root.join("cache"));
        let clean = || clean_folder(&project.runner.folder, false).and_then(|_| clean_cache(&cache, false));
        if with_fault(&project, step..usize::MAX, clean).is_none() {
            return assert!(step > 20);
        }
        assert_eq!(project.tables(), before, "step {step}");
        clean().unwrap();
        assert_eq!(project.run(), "", "step {step}");
    }
}
