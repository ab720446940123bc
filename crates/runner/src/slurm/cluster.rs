use std::path::PathBuf;
use std::sync::Mutex;

use sensemill_base::Result;

use super::client::Client;
use super::settings::Slurm;
use crate::store::Store;
use crate::{Request, disk};

/// One run's use of the cluster.
pub struct Cluster {
    pub(super) settings: Slurm,
    pub(super) client: Client,
    pub(super) request: Request,
    pub(super) logs: PathBuf,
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

    pub(super) fn take_slots(&self, wanted: usize) -> usize {
        let mut free = self.free_slots.lock().unwrap();
        let taken = wanted.min(*free);
        *free -= taken;
        taken
    }

    pub(super) fn return_slots(&self, count: usize) {
        *self.free_slots.lock().unwrap() += count;
    }
}
