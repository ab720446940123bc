//! What one job does on its node.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use sensemill_base::{Error, Result};

use super::order::{Order, receipt};
use crate::opened::Opened;
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::run::{Session, TICK};
use crate::shelf::Record;
use crate::stage::Stage;
use crate::store::Store;
use crate::tasks::Task;
use crate::workers::{Need, Workers, guarded};
use crate::{Build, Catalogue, Limits, Part, Usage};

/// Runs one share of the order at `path`, which lies in its stage's work folder. After a task fails, no more start.
pub fn work(path: &Path, share: usize, catalogue: &'static Catalogue) -> Result<()> {
    let mut order = Order::read(path)?;
    let (round, tasks) = (order.round, order.shares.get_mut(share).map(std::mem::take));
    let tasks = tasks.ok_or_else(|| Error::bad_file(path, format!("it has no share {share}")))?;
    let memory = order.memory.map_or_else(Limits::default_memory, Limits::memory_within);
    let limits = Limits { threads: order.threads, memory, jobserver: None };
    // Mapped files do badly on a network's file system, and no other job reads these.
    let running = Workers::start(&limits, 1, std::env::temp_dir())?;
    let stage = Arc::new(rebuild_stage(order, path.parent().unwrap_or(path), catalogue, running.workers.clone())?);

    let kind = stage.open()?;
    // The run has opened the stage too, and keeps what that says.
    stage.take_record();
    stage.load(&kind, round)?;
    let loading = stage.session.workers.sample().cpu_seconds;
    let job =
        Arc::new(Job { stage: stage.clone(), kind, round, loaded: stage.take_record(), loading, billed: 0.0.into() });
    let (is_running, ended) = mpsc::channel::<()>();
    for task in tasks {
        let (job, is_running) = (job.clone(), is_running.clone());
        running.workers.submit(stage.lane, Need::Task(job.kind.task_memory(round)), move || {
            guarded(|| job.run(task)).unwrap_or_else(|error| job.stage.session.fail(&job.stage.node().name, error));
            drop(is_running);
        });
    }
    drop(is_running);
    while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
        running.workers.sample();
    }
    stage.session.take_failure().map_or(Ok(()), |(_, error)| Err(error))
}

fn rebuild_stage(order: Order, work: &Path, catalogue: &'static Catalogue, workers: Arc<Workers>) -> Result<Stage> {
    let Order { folder, request, spec, builds, files, stage, recipe, tables, draft, .. } = order;
    let mut plan = Plan::new(&request, spec, catalogue, &folder, Build::find(&folder)?)?;
    plan.builds = builds;
    let is_as_ordered = |index: &usize| {
        let own = plan.nodes[*index].recipe(plan.seed, |_| String::new());
        Recipe { inputs: recipe.inputs.clone(), ..own } == recipe
    };
    let index = plan.nodes.iter().position(|node| node.name == stage).filter(is_as_ordered);
    let index = index.ok_or_else(|| Error::Failed("this node has another version of sensemill than the run".into()))?;
    let session = Session::of_job(plan, files, Store::of_job(folder, work), workers);
    Ok(Stage::in_folders(&session, index, recipe, tables, draft, work))
}

struct Job {
    stage: Arc<Stage>,
    kind: Arc<dyn Opened>,
    round: usize,
    /// What loading the round said, and the processor time until its end.
    loaded: Record,
    loading: f64,
    /// The processor time that earlier receipts account for.
    billed: Mutex<f64>,
}

impl Job {
    fn run(&self, task: Task) -> Result<()> {
        let Session { store, workers, .. } = &*self.stage.session;
        self.stage.session.go_on()?;
        let (key, folder) = (receipt(self.round, &task), store.shelf.new_draft()?);
        let run = |job: &_, part: &_| self.kind.run(task.encoded, job, part);
        let mut record = Part::fill(&self.stage, task.index, folder.clone(), run)?;
        // A receipt must not outlive its files when the node dies.
        record.spills.iter().try_for_each(|spill| store.syncer.add(&self.stage.scratch.join(spill)))?;
        store.syncer.wait()?;
        record.notes.splice(..0, self.loaded.notes.iter().cloned());
        record.usage = {
            let (mut billed, so_far) = (self.billed.lock().unwrap(), workers.sample());
            let cpu_seconds = so_far.cpu_seconds - std::mem::replace(&mut *billed, so_far.cpu_seconds);
            Usage { cpu_seconds, serial_seconds: self.loading, ..so_far }
        };
        store.shelf.put(&key, &folder, record).map(drop)
    }
}
