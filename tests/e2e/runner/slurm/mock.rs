//! `--executor slurm`, against shell scripts that stand in for Slurm's commands.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{SHARDS, project, tables};
use crate::support::Space;

/// Runs an array's jobs before it returns. Each test gives `admit`, and may replace `deliver`.
const SBATCH: &str = r#"
for argument; do case $argument in --array=*) last=${argument#*-*-*-};; esac; done
shift $(($# - 4))
work=$(dirname "$3")
echo "$((last + 1))" >> tried
deliver() { :; }
. ./site.sh
admit >&2 || exit 1
export SLURM_ARRAY_JOB_ID=$(wc -l < tried)
for index in $(seq 0 "$last"); do
    SLURM_ARRAY_TASK_ID=$index sh "$@" && state=COMPLETED || state=FAILED
    echo "${SLURM_ARRAY_JOB_ID}_$index $state None" >> queue
done
deliver
echo "$SLURM_ARRAY_JOB_ID${SBATCH_CLUSTERS:+;${SBATCH_CLUSTERS##*,}}"
"#;
/// The second question reveals what `deliver` has hidden, just too late for the look that follows the first.
const SQUEUE: &str = "echo . >> asked; [ $(wc -l < asked) != 2 ] || [ ! -e reveal.sh ] || . ./reveal.sh; cat queue";
const HIDE: &str = r#"
admit() { [ -d "$work/round-0" ] || ! echo "the round's folder was listed before it existed"; }
deliver() { [ -e hidden ] || { mkdir hidden; mv "$work"/round-0/* hidden; echo "mv hidden/* '$work/round-0'" > reveal.sh; }; }
"#;

struct Site {
    space: Space,
    succeeded: bool,
    said: String,
}

impl Site {
    fn run(site: &str, clusters: &str) -> Self {
        let space = project();
        space.write("site.sh", site);
        let commands = [("sbatch", SBATCH), ("squeue", SQUEUE), ("scancel", ""), ("scontrol", "echo MaxArraySize = 9")];
        for (name, script) in commands {
            let file = format!("bin/{name}");
            space.write(&file, format!("#!/bin/sh\necho {name} $SLURM_CLUSTERS >> calls\n{script}\n"));
            fs::set_permissions(space.path(&file), Permissions::from_mode(0o755)).unwrap();
        }
        let path = format!("{}:{}", space.path("bin").display(), std::env::var("PATH").unwrap());
        let mut run =
            space.command(&format!("run lexicon sentences {SHARDS} --out out --executor slurm --slurm-jobs 4"));
        let output =
            run.env("PATH", path).env("SBATCH_CLUSTERS", clusters).env_remove("SLURM_CLUSTERS").output().unwrap();
        Self { space, succeeded: output.status.success(), said: String::from_utf8(output.stderr).unwrap() }
    }

    fn lines(&self, file: &str) -> Vec<String> {
        fs::read_to_string(self.space.path(file)).unwrap().lines().map(String::from).collect()
    }
}

fn refusal(limit: &str) -> String {
    let policy = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    format!("! echo \"sbatch: error: {limit}\nsbatch: error: Batch job submission failed: {policy}\"")
}

#[test]
fn a_finished_job_whose_receipts_come_late_is_not_submitted_again() {
    let site = Site::run(HIDE, "");
    assert!(site.succeeded && !site.said.contains("again"), "{}", site.said);
    assert!(site.lines("asked").len() >= 2);
}

#[test]
fn a_limit_on_queued_jobs_shortens_the_arrays_and_is_waited_out() {
    let admit = "admit() { [ $last = 0 ] && [ $(wc -l < tried) != 3 ] ||";
    let site = Site::run(&format!("{admit} {}; }}", refusal("AssocMaxSubmitJobLimit")), "");
    assert!(site.succeeded && site.said.contains("waiting to submit"), "{}", site.said);
    site.space.run(&format!("run lexicon sentences {SHARDS} --out local"));
    assert_eq!(tables(&site.space.path("out")), tables(&site.space.path("local")));

    let site = Site::run(&format!("admit() {{ {}; }}", refusal("QOSMaxWallDurationPerJobLimit")), "");
    assert!(!site.succeeded && site.said.contains("MaxWallDuration"), "{}", site.said);
    assert_eq!(site.lines("tried").len(), 1);
}

#[test]
fn all_commands_go_to_the_cluster_that_took_the_first_job() {
    let site = Site::run(HIDE, "north,south");
    let calls = site.lines("calls");
    assert_eq!(calls[..3], ["scontrol north", "scancel north,south", "sbatch north,south"]);
    assert!(
        calls[3..].iter().all(|call| call.ends_with(" south")) && calls.contains(&"squeue south".into()),
        "{calls:?}"
    );
}
