//! `--executor slurm`, against the cluster that `tests/slurm/cluster.sh` starts.

mod mock;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::Space;
use crate::toy_corpus;

const SHARDS: &str = "--corpus corpus --set sentences.shard_bytes=30000";
/// Holds what a shell or one of Slurm's file name patterns would take for its own.
const AWKWARD: &str = "it's \"$HOME\" 100%j \\n; `x`";

/// The cluster's folder. Its two cores serve one test at a time.
fn cluster() -> (PathBuf, MutexGuard<'static, ()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let conf = PathBuf::from(std::env::var_os("SLURM_CONF").unwrap_or_default());
    assert!(conf.with_file_name("n2.pid").exists(), "run this test through tests/slurm/cluster.sh");
    (conf.parent().unwrap().to_owned(), TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

fn slurm(line: &str) -> String {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn project() -> Space {
    let space = Space::new();
    (1..=3).for_each(|seed| space.write(&format!("corpus/{seed}.txt"), toy_corpus::text(seed, 4000)));
    space
}

fn start(space: &Space, mut command: Command) -> Child {
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(space.path(name)).unwrap());
    command.stdout(stdout).stderr(stderr).spawn().unwrap()
}

fn said(space: &Space) -> String {
    fs::read_to_string(space.path("stderr")).unwrap()
}

#[track_caller]
fn wait_for<T>(space: &Space, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(300), "it never happened:\n{}", said(space));
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A process that runs one of this project's jobs on that node.
fn job_on(space: &Space, node: &str) -> Option<i32> {
    let holds = |pid: i32, file: &str, text: &str| {
        fs::read(format!("/proc/{pid}/{file}")).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    let mut pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let order = format!("slurm-job\0{}", space.path("").canonicalize().unwrap().display());
    pids.find(|&pid| holds(pid, "cmdline", &order) && holds(pid, "environ", &format!("SLURMD_NODENAME={node}")))
}

fn parent(pid: i32) -> Option<i32> {
    fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit(')').next()?.split_whitespace().nth(1)?.parse().ok()
}

fn signal(pid: i32, signal: Signal) {
    kill_process(Pid::from_raw(pid).unwrap(), signal).ok();
}

/// Each table's rows, bytes and checksums.
fn tables(build: &Path) -> Value {
    serde_json::from_slice::<Value>(&fs::read(build.join("manifest.json")).unwrap()).unwrap()["tables"].take()
}

#[test]
#[ignore = "needs a cluster"]
fn a_lexicon_equals_the_local_one_though_a_task_and_a_node_are_killed() {
    let ((home, _turn), space) = (cluster(), project());
    space.run(&format!("run lexicon {SHARDS} --out local"));
    // Five jobs take two arrays, as the cluster allows three in one.
    let mut run =
        start(&space, space.command(&format!("run lexicon {SHARDS} --out out --executor slurm --slurm-jobs 5")));

    // Only the run's own word counts: the queue also lists the failures of other tests.
    wait_for(&space, || {
        if said(&space).contains("(FAILED)") {
            return Some(());
        }
        job_on(&space, "n1").into_iter().for_each(|job| signal(job, Signal::KILL));
        None
    });
    // A job that is running now may have done its tasks already.
    wait_for(&space, || job_on(&space, "n2").is_none().then_some(()));
    // A node takes with it its daemon, the job's keeper and the job, so that nothing tells the controller.
    let (keeper, job) = wait_for(&space, || {
        let job = job_on(&space, "n2")?;
        signal(job, Signal::STOP);
        Some((parent(job)?, job))
    });
    fs::write(home.join("n2.down"), "").unwrap();
    let daemon = fs::read_to_string(home.join("n2.pid")).unwrap().trim().parse().unwrap();
    [daemon, keeper, job].into_iter().for_each(|pid| signal(pid, Signal::KILL));
    wait_for(&space, || said(&space).contains("(NODE_FAIL)").then_some(()));
    fs::remove_file(home.join("n2.down")).unwrap();

    assert!(run.wait().unwrap().success(), "{}", said(&space));
    let built = tables(&space.path("out"));
    assert_eq!(built, tables(&space.path("local")));
    assert!(built["sentences"]["files"].as_object().unwrap().len() > 5 && built["classes"]["rows"].as_u64() > Some(0));
    assert!(!space.path("out/.store/unfinished").exists());
    space.run("status --out out --check");
}

#[test]
#[ignore = "needs a cluster"]
fn ctrl_c_cancels_only_our_jobs_and_the_next_run_keeps_the_finished_tasks() {
    let (_cluster, space) = (cluster(), project());
    space.run(&format!("run lexicon word_features {SHARDS} --out local"));
    let other = slurm("sbatch --parsable --hold --output=/dev/null --job-name=other --wrap=true");
    let command = || {
        let mut command = space.command(&format!("run lexicon word_features {SHARDS} --executor slurm --slurm-jobs 1"));
        command.args(["--json", "--out", AWKWARD]).env("SQUEUE_PARTITION", "other").env("SCANCEL_NAME", "other");
        command
    };
    let mut run = start(&space, command());
    // The second round of `word_features` reads the spill files that the first has left.
    let unfinished = space.path(AWKWARD).join(".store/unfinished");
    let is_begun = |work: &fs::DirEntry| {
        let has_receipts = work.path().join("round-0").read_dir().is_ok_and(|mut receipts| receipts.next().is_some());
        work.file_name().to_string_lossy().starts_with("word_features") && has_receipts
    };
    wait_for(&space, || fs::read_dir(&unfinished).ok()?.flatten().find(is_begun));
    slurm("scontrol update PartitionName=main State=DOWN");
    wait_for(&space, || said(&space).contains("a job waits: PartitionDown").then_some(()));
    signal(run.id() as i32, Signal::INT);
    assert_eq!(run.wait().unwrap().code(), Some(1));
    let left = slurm("squeue --noheader --states=PENDING,RUNNING --format=%j");
    slurm("scontrol update PartitionName=main State=UP");
    slurm(&format!("scancel {other}"));
    assert_eq!(left, "other");

    assert!(start(&space, command()).wait().unwrap().success(), "{}", said(&space));
    let report: Value = serde_json::from_slice(&fs::read(space.path("stdout")).unwrap()).unwrap();
    let stage = |name: &str| report["stages"].as_array().unwrap().iter().find(|stage| stage["name"] == name).unwrap();
    let (built, local) = (tables(&space.path(AWKWARD)), tables(&space.path("local")));
    assert_eq!(stage("sentences")["state"], "cached");
    assert!(
        stage("word_features")["reused_tasks"].as_u64().unwrap() as usize
            >= local["sentences"]["files"].as_object().unwrap().len()
    );
    assert_eq!(built, local);
}

#[test]
#[ignore = "needs a cluster"]
fn a_task_that_keeps_failing_shows_its_log_and_the_others_are_not_redone() {
    let (_cluster, space) = (cluster(), Space::new());
    space.write("corpus/good.jsonl", "{\"text\": \"The cat sat on the mat.\"}\n");
    space.write("corpus/bad.jsonl", "{\"text\": \"The dog sat.\"}\n{\"text\": \n");
    let run = "run lexicon sentences --corpus corpus --out out --executor slurm --slurm-retries 1";
    let outcome = space.attempt(run);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.stderr.matches("bad.jsonl, line 2").count(), 2, "{}", outcome.stderr);
    assert_eq!(outcome.stderr.matches("submitting those again").count(), 1, "{}", outcome.stderr);
    space.write("corpus/bad.jsonl", "{\"text\": \"The dog sat.\"}\n");
    assert_eq!(space.json(run)["stages"][0]["reused_tasks"], 1);
}

#[test]
#[ignore = "needs a cluster"]
fn the_settings_reach_the_cluster_and_its_refusals_the_user() {
    let (_cluster, space) = (cluster(), Space::new());
    space.write("a.txt", "The cat sat on the mat.\n");
    let run = "run lexicon sentences --corpus a.txt --out out --executor slurm";
    space.fails(&format!("{run} --slurm-partition none"), 1, &["sbatch", "nvalid partition"]);
    space.fails(&format!("{run} --slurm-cpus 2"), 1, &["sbatch"]);
    space.run(&format!("{run} --slurm-partition other --slurm-account lab --slurm-time 7 --slurm-memory 2GiB"));
    let jobs = slurm("squeue --noheader --states=all --partition=other --format=%a,%l,%m");
    assert_eq!(jobs, "lab,7:00,2G\nlab,7:00,2G");
}
