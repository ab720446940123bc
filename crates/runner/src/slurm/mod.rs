//! Runs each round's tasks as Slurm job arrays. The run and its jobs share nothing but files.
//!
//! A stage has a work folder, named by its recipe, that outlives a run which stops. A job opens the stage once, runs its
//! share of the round, and shelves a receipt there for each task. A task is done when its receipt is there, whatever
//! Slurm says of the job; Slurm is asked only whether a job that still owes receipts is alive.

mod client;
mod job;
mod order;
mod round;

use std::path::PathBuf;
use std::sync::Mutex;

use sensemill_base::Result;

use self::client::Client;
pub use self::job::work;
use super::store::Store;
use super::{Request, disk};

/// What each job asks Slurm for. What is unset is the cluster's default.
#[derive(Clone)]
pub struct Slurm {
    pub partition: Option<String>,
    pub account: Option<String>,
    /// In Slurm's own notation.
    pub time: Option<String>,
    pub memory: Option<u64>,
    pub cpus: usize,
    /// The most jobs that wait or run at once, over all stages.
    pub jobs: usize,
    /// How often in a row a job may end with no task done.
    pub retries: usize,
}

/// One run's use of the cluster.
pub struct Cluster {
    settings: Slurm,
    client: Client,
    request: Request,
    logs: PathBuf,
    free_slots: Mutex<usize>,
}

impl Cluster {
    /// Cancels the jobs that a killed run left in this folder.
    pub fn connect(settings: &Slurm, request: &Request, store: &Store) -> Result<Self> {
        let logs = store.job_logs();
        let client = Client::connect(settings, &store.folder)?;
        client.cancel_all()?;
        disk::remove_folder(&logs).and_then(|()| disk::create_folder(&logs))?;
        Ok(Self {
            settings: settings.clone(),
            client,
            request: request.clone(),
            logs,
            free_slots: settings.jobs.into(),
        })
    }

    /// Cancels the run's jobs, and submits no more.
    pub fn close(&self) -> Result<()> {
        self.client.close()
    }

    fn take_slots(&self, wanted: usize) -> usize {
        let mut free = self.free_slots.lock().unwrap();
        let taken = wanted.min(*free);
        *free -= taken;
        taken
    }

    fn return_slots(&self, count: usize) {
        *self.free_slots.lock().unwrap() += count;
    }
}
