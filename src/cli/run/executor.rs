//! Where a run's tasks go, and the command by which a cluster's job runs them.

use std::path::PathBuf;

use sensemill_base::{Error, Result};

use crate::{Slurm, run_slurm_job};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster")]
pub struct Args {
    /// Where tasks run
    #[arg(long, value_enum, default_value_t)]
    executor: Executor,
    /// The partition of the jobs [default: the cluster's]
    #[arg(long, value_name = "NAME")]
    slurm_partition: Option<String>,
    /// The account that the jobs are charged to [default: the user's]
    #[arg(long, value_name = "NAME")]
    slurm_account: Option<String>,
    /// Each job's time limit, in minutes or as sbatch takes it, such as 2:00:00 [default: the partition's]
    #[arg(long, value_name = "TIME")]
    slurm_time: Option<String>,
    /// Each job's memory, such as 8G [default: the cluster's]
    #[arg(long, value_name = "SIZE", value_parser = super::memory)]
    slurm_memory: Option<u64>,
    /// Each job's cores [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    slurm_cpus: Option<u16>,
    /// The most jobs that wait or run at once [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    slurm_jobs: Option<u16>,
    /// How often a job that gets no task done is submitted again [default: 2]
    #[arg(long, value_name = "N")]
    slurm_retries: Option<u16>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Executor {
    /// On this machine's threads
    #[default]
    Local,
    /// As Slurm job arrays. The nodes must see the binary, the inputs and --out under the same paths
    Slurm,
}

impl Args {
    pub fn slurm(&self, program: Option<PathBuf>) -> Result<Option<Slurm>> {
        let (texts, numbers) = (
            [&self.slurm_partition, &self.slurm_account, &self.slurm_time].map(Clone::clone),
            [self.slurm_cpus, self.slurm_jobs, self.slurm_retries].map(|number| number.map(usize::from)),
        );
        if self.executor == Executor::Local {
            // Or a login node would get the whole build.
            let is_set =
                texts.iter().any(Option::is_some) || numbers.iter().any(Option::is_some) || self.slurm_memory.is_some();
            return if is_set {
                Err(Error::Usage("the --slurm options need --executor slurm".into()))
            } else {
                Ok(None)
            };
        }
        let ([partition, account, time], [cpus, jobs, retries]) = (texts, numbers);
        let (cpus, jobs, retries) = (cpus.unwrap_or(1), jobs.unwrap_or(16), retries.unwrap_or(2));
        Ok(Some(Slurm { partition, account, time, memory: self.slurm_memory, cpus, jobs, retries, program }))
    }
}

/// Run one job of `run --executor slurm`
#[derive(clap::Args)]
#[command(hide = true)]
pub struct JobArgs {
    order: PathBuf,
    share: usize,
}

pub fn run_job(JobArgs { order, share }: JobArgs) -> Result<()> {
    run_slurm_job(&order, share)
}
