//! Slurm's own commands. No path passes through a shell or through Slurm's file name patterns.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use sensemill_base::{AtPath, Error, Map, Result};

use super::settings::Slurm;
use crate::digest;

/// Its arguments are the binary, the order and the start of the log's name.
const SCRIPT: &str = r#"#!/bin/sh
exec "$1" slurm-job "$2" "$SLURM_ARRAY_TASK_ID" >"$3${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1
"#;
/// The states from which a job does not come back.
const ENDED: &[&str] = &[
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];
/// The reasons to wait that need no explaining.
const ROUTINE: &[&str] = &["None", "Priority", "Resources"];
/// How sbatch says that the controller takes no job just now. A time-out is not among them: that job may exist.
const AWAY: &[&str] = &["Unable to contact slurm controller", "temporarily", "job queue full"];
/// sbatch reads both, and the other commands only the second.
const CLUSTER_VARIABLES: [&str; 2] = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"];

pub struct Client {
    /// Of all jobs of one output folder, whose lock lets one run at a time submit them.
    name: String,
    options: Vec<String>,
    binary: PathBuf,
    pub longest_array: usize,
    /// Held while submitting, so that no job slips in after the last cancellation.
    is_closed: Mutex<bool>,
    /// Those that the user names, and then the one that took the first job: an id means nothing on another.
    clusters: Mutex<Option<String>>,
}

pub enum Submission {
    /// The jobs' ids.
    Taken(Vec<String>),
    /// Why Slurm takes none of them for now.
    Deferred(String),
}

pub struct Status {
    pub state: String,
    reason: String,
}

impl Status {
    pub fn has_ended(&self) -> bool {
        ENDED.contains(&self.state.as_str())
    }

    pub fn has_succeeded(&self) -> bool {
        self.state == "COMPLETED"
    }

    /// Why the job waits, if that is more than its turn: a limit that it exceeds, say, or a partition that is down.
    pub fn obstacle(&self) -> Option<&str> {
        let is_routine = ROUTINE.contains(&self.reason.as_str());
        (self.state == "PENDING" && !is_routine).then_some(&self.reason)
    }
}

impl Client {
    pub fn connect(settings: &Slurm, folder: &Path) -> Result<Self> {
        let clusters = CLUSTER_VARIABLES.iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
        // scontrol asks one cluster only.
        let first = clusters.as_deref().and_then(|list| list.split(',').next()).filter(|&name| name != "all");
        let longest_array = longest_array(&call(command("scontrol", first).args(["show", "config"]))?);
        if longest_array == 0 {
            return Err(Error::Failed("this cluster has job arrays turned off: its MaxArraySize is 0".into()));
        }
        let name = format!("sensemill-{}", &digest::of_value(&folder.to_string_lossy())[..12]);
        let named = [
            ("partition", settings.partition.clone()),
            ("account", settings.account.clone()),
            ("time", settings.time.clone()),
            ("mem", settings.memory.map(|bytes| format!("{}M", bytes.div_ceil(1 << 20)))),
            ("cpus-per-task", Some(settings.cpus.to_string())),
            ("job-name", Some(name.clone())),
        ];
        let options = named.into_iter().filter_map(|(option, value)| Some(format!("--{option}={}", value?))).collect();
        let binary =
            settings.program.clone().map_or_else(std::env::current_exe, Ok).at(Path::new("the sensemill binary"))?;
        Ok(Self { name, options, binary, longest_array, is_closed: Mutex::new(false), clusters: clusters.into() })
    }

    fn command(&self, program: &str) -> Command {
        command(program, self.clusters.lock().unwrap().as_deref())
    }

    /// Submits `jobs` jobs that carry out `order`. Each logs to `log` followed by `ID.log`.
    pub fn submit(&self, jobs: usize, order: &Path, log: &Path) -> Result<Submission> {
        let script = order.with_file_name("job.sh");
        std::fs::write(&script, SCRIPT).at(&script)?;
        let is_closed = self.is_closed.lock().unwrap();
        if *is_closed {
            return Err(Error::Interrupted);
        }
        let mut sbatch = self.command("sbatch");
        // Slurm's own requeueing would wait for minutes, and hide the failure from the user.
        sbatch.args(["--parsable", "--no-requeue", "--nodes=1", "--ntasks=1", "--output=/dev/null"]);
        sbatch.arg(format!("--array=0-{}", jobs - 1)).args(&self.options).args([&script, &self.binary, order, log]);
        let printed = match call(&mut sbatch) {
            Err(Error::Failed(cause)) if is_passing(&cause) => return Ok(Submission::Deferred(cause)),
            outcome => outcome?,
        };
        // A site's own plugin may print a banner first.
        let mut cells = printed.lines().last().unwrap_or_default().trim().split(';');
        let array = cells.next().and_then(|id| id.parse::<u64>().ok());
        let array = array.ok_or_else(|| Error::Failed(format!("sbatch printed no job id, but: {printed}")))?;
        if let Some(cluster) = cells.next() {
            *self.clusters.lock().unwrap() = Some(cluster.to_owned());
        }
        Ok(Submission::Taken((0..jobs).map(|index| format!("{array}_{index}")).collect()))
    }

    /// By job id. Slurm forgets a job some minutes after its end.
    pub fn statuses(&self) -> Result<Map<String, Status>> {
        let mut squeue = self.command("squeue");
        squeue.args([
            "--me",
            "--all",
            "--array",
            "--noheader",
            "--states=all",
            "--format=%i %T %r",
            "--name",
            &self.name,
        ]);
        let status = |line: &str| {
            let mut cells = line.trim().splitn(3, ' ').map(String::from);
            Some((cells.next()?, Status { state: cells.next()?, reason: cells.next().unwrap_or_default() }))
        };
        Ok(call(&mut squeue)?.lines().filter_map(status).collect())
    }

    pub fn cancel_all(&self) -> Result<()> {
        call(self.command("scancel").args(["--me", "--quiet", "--name", &self.name])).map(drop)
    }

    pub fn close(&self) -> Result<()> {
        *self.is_closed.lock().unwrap() = true;
        self.cancel_all()
    }
}

fn command(program: &str, clusters: Option<&str>) -> Command {
    let mut command = Command::new(program);
    // In a group of its own, Ctrl-C does not cut it off halfway.
    command.stdin(Stdio::null()).process_group(0);
    // The user's standing filters would hide our jobs, and SBATCH_WAIT would keep sbatch from returning.
    let is_in_the_way =
        |name: &str| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT";
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_in_the_way)) {
        command.env_remove(name);
    }
    for name in CLUSTER_VARIABLES {
        match clusters {
            Some(clusters) => command.env(name, clusters),
            None => command.env_remove(name),
        };
    }
    command
}

fn call(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let missing =
        |cause| Error::Failed(format!("cannot run `{program}`: {cause}; --executor slurm needs Slurm's commands"));
    let output = command.output().map_err(missing)?;
    if !output.status.success() {
        return Err(Error::Failed(format!("`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether a refusal of sbatch ends by itself. All limits share one message, and Slurm names the limit before it, as in
/// `QOSMaxSubmitJobPerUserLimit`. Old versions name none.
fn is_passing(refusal: &str) -> bool {
    let is_limit = |word: &&str| ["Assoc", "QOS", "Max"].iter().any(|it| word.len() > it.len() && word.starts_with(it));
    let mut limits = refusal.split(|letter: char| !letter.is_alphanumeric()).filter(is_limit);
    refusal.contains("SubmitJob")
        || refusal.contains("job submit limit") && limits.next().is_none()
        || AWAY.iter().any(|sign| refusal.contains(sign))
}

/// From what `scontrol show config` prints. The scheduler may have a lower limit of its own.
fn longest_array(config: &str) -> usize {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    let limits =
        config.lines().filter_map(|line| match line.split_once('=').map(|(key, value)| (key.trim(), value))? {
            ("MaxArraySize", value) => number(value),
            ("SchedulerParameters", list) => {
                list.split(',').find_map(|item| number(item.trim().strip_prefix("max_array_tasks=")?))
            }
            _ => None,
        });
    limits.min().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_all_limits_only_that_on_queued_jobs_passes() {
        let policy = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
        let limits = ["AssocMaxSubmitJobLimit", "MaxSubmitJobsPerAccount", "", "QOSMaxWallDurationPerJobLimit"];
        assert_eq!(limits.map(|limit| is_passing(&format!("{limit}\n{policy}"))), [true, true, true, false]);
        assert!(is_passing("Unable to contact slurm controller (connect failure)") && !is_passing("Invalid account"));
    }

    #[test]
    fn the_lower_of_the_two_limits_bounds_an_array() {
        assert_eq!(longest_array("MaxArraySize    = 1001\nSchedulerParameters = (null)\n"), 1001);
        assert_eq!(longest_array("MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=50,x=1\n"), 50);
        assert_eq!(longest_array("MaxArraySize = 0\n"), 0);
    }
}
