//! How many tasks run at once.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sensemill_base::{Error, Map, Result};

use super::toy::Project;
use crate::{Event, Input, Job, Kind, Part, Tasks, settings};

/// For each test, the threads that are at work, and the most that there have been.
static BUSY: Mutex<Option<Map<String, (usize, usize)>>> = Mutex::new(None);

fn gauge(test: &str, change: isize) -> usize {
    let mut busy = BUSY.lock().unwrap();
    let (now, most) = busy.get_or_insert_default().entry(test.to_owned()).or_default();
    *now = now.strict_add_signed(change);
    *most = (*now).max(*most);
    *most
}

settings! {
    pub struct Settings {
        /// Names the gauge.
        test: String = String::new(),
        /// Work goes on until this many threads have been at it together.
        company: usize = 1,
        /// Its tasks.
        tasks: usize = 8,
        /// The items of each task's parallel loop.
        items: usize = 1,
        /// What it holds when open, in GiB.
        resident: u64 = 0,
        /// What a task holds, in GiB.
        per_task: u64 = 0,
    }
}

pub struct Probe(Settings);

impl Probe {
    fn work(&self) {
        let started = Instant::now();
        gauge(&self.0.test, 1);
        std::thread::sleep(Duration::from_millis(2));
        while gauge(&self.0.test, 0) < self.0.company && started.elapsed() < Duration::from_secs(10) {
            std::thread::sleep(Duration::from_millis(1));
        }
        gauge(&self.0.test, -1);
    }
}

impl Kind for Probe {
    const NAME: &str = "probe";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[];
    const OUTPUTS: &[&str] = &["words"];
    type Settings = Settings;
    type Task = ();

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self(settings))
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        (0..self.0.tasks).try_for_each(|task| tasks.push_keyed(&format!("{}", fastrand::u64(..) ^ task as u64), 1, ()))
    }

    fn run(&self, (): (), _: &Job, _: &Part) -> Result<()> {
        (0..self.0.items).into_par_iter().for_each(|_| self.work());
        Ok(())
    }

    fn resident_memory(settings: &Settings, _: &Job) -> Result<u64> {
        Ok(settings.resident << 30)
    }

    fn task_memory(&self, _: usize) -> u64 {
        self.0.per_task << 30
    }
}

/// Independent stages with these settings, under a budget that leaves them 5 GiB.
fn probes(stages: usize, threads: usize, settings: &str) -> Project {
    let mut project = Project::new();
    let test = project.root.display();
    let stage = |n| format!("[stages.s{n}]\nkind = 'probe'\ntest = '{test}'\n{}\n", settings.replace(", ", "\n"));
    project.write("toy.toml", &(0..stages).map(stage).collect::<String>());
    project.request.inputs.clear();
    project.runner.limits.threads = threads;
    project
}

fn most_at_once(project: &Project) -> usize {
    project.run();
    gauge(&project.root.display().to_string(), 0)
}

#[test]
fn every_thread_is_used_and_no_more() {
    assert_eq!(most_at_once(&probes(3, 1, "items = 4")), 1);
    assert_eq!(most_at_once(&probes(3, 3, "items = 4, company = 3")), 3);
    assert_eq!(most_at_once(&probes(1, 3, "tasks = 1, items = 9, company = 3")), 3);
    assert_eq!(most_at_once(&probes(3, 3, "tasks = 1, company = 3")), 3);
}

#[test]
fn work_that_does_not_fit_together_waits() {
    // Tasks also get half of the 3 GiB that no buffer holds.
    assert_eq!(most_at_once(&probes(2, 4, "per_task = 3, company = 2")), 2);
    assert_eq!(most_at_once(&probes(4, 4, "tasks = 1, resident = 2, company = 2")), 2);
    assert_eq!(most_at_once(&probes(2, 4, "resident = 99, per_task = 99")), 1);
}

#[test]
fn threads_wait_for_job_slots_and_return_them() {
    let (mut project, make) = (probes(2, 4, "company = 2"), jobserver::Client::new(1).unwrap());
    project.runner.limits.jobserver = Some(make.clone());
    assert_eq!(most_at_once(&project), 2);
    assert_eq!(make.available().unwrap(), 1);
}

#[test]
fn an_interrupt_stops_the_run_after_it_has_shown_progress() {
    let project = probes(1, 2, "tasks = 1000000");
    let outcome = project.runner.run(&project.request, &mut |event| {
        if matches!(event, Event::Progress(progress) if progress.per_second > 0.0) {
            project.runner.interrupt.store(true, Relaxed);
        }
    });
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert!(project.tables().is_empty() && !project.root.join("out/.store/drafts").exists());
}
