//! One run: checks what it can before any work, obtains each stage when its inputs are there, then publishes them all.

mod publish;
mod schedule;
mod session;
mod space;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use bytesize::ByteSize;
use sensemill_base::{Error, Result, limit_buffers};

pub use self::schedule::TICK;
pub use self::session::Session;
use super::plan::Plan;
use super::slurm::Cluster;
use super::store::{self, Store};
use super::workers::Workers;
use super::{Build, Event, Limits, Manifest, Registered, Report, Request, Slurm, Spec, Usage, disk, inputs};

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// Where and how requests are built. None of it changes any row.
#[derive(Clone)]
pub struct Runner {
    pub kinds: &'static [Registered],
    pub folder: PathBuf,
    /// Stages or tables; none means all.
    pub targets: Vec<String>,
    /// Reruns the targets even if they are fresh.
    pub force: bool,
    pub cache: Option<PathBuf>,
    pub tmp: Option<PathBuf>,
    /// Waits for the folder's lock, and does not fail.
    pub wait: bool,
    pub limits: Limits,
    /// Without it, tasks run in this process.
    pub slurm: Option<Slurm>,
    /// Stops the run when it is set.
    pub interrupt: Arc<AtomicBool>,
}

impl Runner {
    pub fn run(&self, request: &Request, observe: Observer) -> Result<Report> {
        self.build(request, observe, Session::publish).map(|(report, _)| report)
    }

    /// Builds into the folder's cache, and leaves what is published as it is.
    pub fn trial(&self, request: &Request, observe: Observer) -> Result<Build> {
        let (_, manifest) = self.build(request, observe, |_, _, _| Ok(()))?;
        Ok(Build::new(manifest.folder.clone(), manifest))
    }

    /// Finds what is wrong with a request, short of reading any input.
    pub fn check(&self, request: &Request) -> Result<()> {
        self.plan(request)?.select(&self.targets).map(drop)
    }

    pub(super) fn plan(&self, request: &Request) -> Result<Plan> {
        Plan::new(request, Spec::load(&request.pipeline)?, self.kinds, &self.folder)
    }

    fn build(
        &self,
        request: &Request,
        observe: Observer,
        conclude: impl FnOnce(&Session, &Manifest, Observer) -> Result<()>,
    ) -> Result<(Report, Manifest)> {
        let started = Instant::now();
        let plan = self.plan(request)?;
        let named = plan.select(&self.targets)?;
        let located = inputs::locate_all(&plan.files)?;
        store::check_names(&self.folder, plan.nodes.iter().flat_map(|node| node.tables()))?;
        let _locks = store::lock_for_run(&self.folder, self.cache.as_deref(), self.wait.then_some(&*self.interrupt))?;
        let lender = plan.lender().map(Build::shelf);
        let store = Store::open(&self.folder, self.cache.as_deref(), lender, self.tmp.as_deref())?;
        let previous = Manifest::read(&store::manifest_path(&self.folder))?;
        self.check_corpus(&plan, previous.as_ref())?;
        space::check(&store.folder, self.tmp.as_deref(), &located, previous.as_ref(), observe)?;
        disk::create_folder(&store.scratch)?;
        limit_buffers(self.limits.buffer_memory() as usize, store.scratch.clone());

        let cluster = self.slurm.as_ref().map(|slurm| Cluster::connect(slurm, request, &store)).transpose()?;
        let running = Workers::start(&self.limits, plan.nodes.len())?;
        let (session, inbox) = Session::start(self, plan, located, store, previous, running.workers.clone(), cluster)?;
        let outcome =
            session.schedule(&session.plan.with_upstream(named), &inbox, observe).and_then(|(entries, stages)| {
                let manifest = session.manifest(request, &entries);
                conclude(&session, &manifest, observe).map(|()| (stages, manifest))
            });
        if let Some(Err(error)) = session.cluster.as_ref().filter(|_| outcome.is_err()).map(Cluster::close) {
            observe(Event::Note { message: format!("jobs may still be running: {error}") });
        }
        // These only save room or time, and the next run does them again.
        session.store.save_hashes().ok();
        session.store.clear_drafts().ok();
        let (stages, manifest) = outcome?;
        disk::remove_folder(&session.store.unfinished).ok();
        let usage = Usage { seconds: started.elapsed().as_secs_f64(), ..session.workers.sample() };
        if usage.peak_memory > self.limits.memory && self.slurm.is_none() {
            let [peak, budget] = [usage.peak_memory, self.limits.memory].map(|bytes| ByteSize(bytes).display().si());
            observe(Event::Note {
                message: format!("warning: the run took {peak}, as its stages cannot work within {budget}"),
            });
        }
        Ok((Report::new(&session.plan, stages, Some(usage)), manifest))
    }

    /// Whoever adds `--input wordnet=PATH` to a finished build hardly means to withdraw all that came from its corpus.
    fn check_corpus(&self, plan: &Plan, previous: Option<&Manifest>) -> Result<()> {
        let was_built = |name: &String| previous.is_some_and(|previous| previous.stages.contains_key(name));
        let is_lost = plan.skipped.iter().any(|(node, reason)| reason == Plan::NEEDS_CORPUS && was_built(&node.name));
        if is_lost && self.targets.is_empty() && !plan.has_supplied_tables() {
            return Err(Error::Usage("a run with --input inherits nothing from the folder: pass --corpus too".into()));
        }
        Ok(())
    }
}
