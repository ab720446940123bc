//! A kind with its types erased, so that the runner is compiled once and not for each kind.

use sensemill_base::{Error, Result};

use super::tasks::{Queue, Task};
use super::{Job, Kind, Part, Tasks, Values, settings};

/// The methods of `Kind`, over encoded tasks.
pub trait Opened: Send + Sync {
    fn rounds(&self) -> usize;
    fn task_memory(&self, round: usize) -> u64;
    fn load(&self, round: usize, job: &Job) -> Result<()>;
    /// Returns the tasks that are held for the cluster.
    fn plan(&self, round: usize, job: &Job, queue: Queue) -> Result<Vec<Task>>;
    fn run(&self, task: Vec<u8>, job: &Job, part: &Part) -> Result<()>;
    fn finish(&self, job: &Job, part: &Part) -> Result<()>;
}

pub fn resident_memory<K: Kind>(values: &Values, job: &Job) -> Result<u64> {
    K::resident_memory(&settings::typed(values).map_err(Error::Usage)?, job)
}

pub fn open<K: Kind>(values: &Values, job: &Job) -> Result<Box<dyn Opened>> {
    Ok(Box::new(Erased(K::open(settings::typed(values).map_err(Error::Usage)?, job)?)))
}

struct Erased<K>(K);

impl<K: Kind> Opened for Erased<K> {
    fn rounds(&self) -> usize {
        self.0.rounds()
    }

    fn task_memory(&self, round: usize) -> u64 {
        self.0.task_memory(round)
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        self.0.load(round, job)
    }

    fn plan(&self, round: usize, job: &Job, queue: Queue) -> Result<Vec<Task>> {
        let mut tasks = Tasks::new(queue);
        self.0.plan(round, job, &mut tasks).map(|()| tasks.into_held())
    }

    fn run(&self, encoded: Vec<u8>, job: &Job, part: &Part) -> Result<()> {
        let task =
            postcard::from_bytes(&encoded).map_err(|cause| Error::Failed(format!("a task is damaged: {cause}")))?;
        drop(encoded);
        self.0.run(task, job, part)
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        self.0.finish(job, part)
    }
}
