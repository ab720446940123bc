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
use sensemill_base::Result;

pub use self::session::{Session, TICK};
use super::plan::Plan;
use super::progress::Observer;
use super::slurm::Cluster;
use super::store::Store;
use super::workers::Workers;
use super::{Build, Catalogue, Event, Limits, Manifest, Report, Request, Slurm, Spec, Usage};
use super::{continuity, disk, inputs, layout, lock};

/// Where and how requests are built. None of it changes any row.
#[derive(Clone)]
pub struct Runner {
    pub catalogue: &'static Catalogue,
    pub folder: PathBuf,
    /// Stages or tables; none means all.
    pub targets: Vec<String>,
    /// Reruns the targets even if they are fresh.
    pub force: bool,
    /// Inputs of the folder's build that the run is meant to go without.
    pub dropped: Vec<String>,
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
    /// Makes a request mean the same from any working folder. One with no inputs takes those of the folder's build.
    pub fn complete(&self, request: Request, observe: Observer) -> Result<Request> {
        let is_built_in = self.catalogue.pipeline(&request.pipeline).is_some();
        let request = request.absolute(is_built_in)?;
        let earlier = if request.inputs.is_empty() { Build::find(&self.folder)? } else { None };
        let Some(earlier) = earlier else { return Ok(request) };
        let mut request = request.inheriting(earlier.request());
        request.inputs.retain(|name, _| !self.dropped.contains(name));
        observe(Event::Note { message: format!("using the folder's inputs and settings: {request}") });
        Ok(request)
    }

    pub fn run(&self, request: &Request, observe: Observer) -> Result<Report> {
        let mut warnings = Vec::new();
        let (report, _) = self.build(request, true, &mut |event| {
            if let Event::Warning { message } = &event {
                warnings.push(message.clone());
            }
            observe(event);
        })?;
        Ok(Report { warnings, ..report })
    }

    /// Builds into the folder's cache, and leaves what is published as it is.
    pub fn trial(&self, request: &Request, observe: Observer) -> Result<Build> {
        self.build(request, false, observe).map(|(_, manifest)| Build::unpublished(manifest))
    }

    /// Finds what is wrong with a request, short of reading any input.
    pub fn check(&self, request: &Request) -> Result<()> {
        self.plan(request)?.select(&self.targets).map(drop)
    }

    pub(super) fn plan(&self, request: &Request) -> Result<Plan> {
        let spec = Spec::load(&request.pipeline, self.catalogue)?;
        Plan::new(request, spec, self.catalogue, &self.folder, Build::find(&self.folder)?)
    }

    fn build(&self, request: &Request, publishes: bool, observe: Observer) -> Result<(Report, Manifest)> {
        let started = Instant::now();
        let located = self.locate_inputs(request)?;
        let _locks = lock::for_run(&self.folder, self.cache.as_deref(), self.wait.then_some(&*self.interrupt))?;
        // Another run may have published while this one waited.
        let plan = self.plan(request)?;
        let wanted = plan.with_upstream(plan.select(&self.targets)?);
        if publishes {
            continuity::check(&plan, request, &self.targets, &self.dropped)?;
        }
        let lender = plan.lender().map(Build::shelf);
        let store = Store::open(&self.folder, self.cache.as_deref(), lender, self.tmp.as_deref())?;
        if request.seed.is_some() && plan.lender().is_some() && !wanted.iter().any(|&node| plan.nodes[node].seeded) {
            let message = "warning: the seed changes nothing, as lent stages stay as they are; a --set makes one anew";
            observe(Event::Warning { message: message.into() });
        }
        space::check(&store.folder, self.tmp.as_deref(), &located, plan.previous(), observe)?;
        disk::create_folder(&store.scratch)?;

        let cluster = self.slurm.as_ref().map(|slurm| Cluster::connect(slurm, request, &store)).transpose()?;
        let running = Workers::start(&self.limits, plan.nodes.len(), store.scratch.clone())?;
        let forced = if self.force { plan.select(&self.targets)? } else { Default::default() };
        let (workers, interrupt) = (running.workers.clone(), self.interrupt.clone());
        let (session, inbox) = Session::start(plan, located, store, workers, cluster, forced, interrupt)?;
        let outcome = session.schedule(&wanted, &inbox, observe).and_then(|(entries, stages)| {
            let manifest = session.manifest(request, &entries)?;
            if publishes {
                session.publish(&manifest, observe)?;
            }
            Ok((stages, manifest))
        });
        if let Some(Err(error)) = session.cluster.as_ref().filter(|_| outcome.is_err()).map(Cluster::close) {
            observe(Event::Warning { message: format!("jobs may still be running: {error}") });
        }
        // These only save room or time, and the next run does them again.
        session.store.save_hashes().ok();
        session.store.clear_drafts().ok();
        let (stages, manifest) = outcome?;
        disk::remove_folder(&session.store.unfinished).ok();
        let usage = Usage { seconds: started.elapsed().as_secs_f64(), ..session.workers.sample() };
        if let Some(peak) = session.workers.breach().filter(|_| self.slurm.is_none()) {
            let [peak, budget] = [peak, self.limits.memory].map(|bytes| ByteSize(bytes).display().si());
            let message = format!("warning: the run took {peak}, as its stages cannot work within {budget}");
            observe(Event::Warning { message });
        }
        Ok((Report::new(&session.plan, stages, Some(usage)), manifest))
    }

    /// Also checks all that can be checked before the folder is touched.
    fn locate_inputs(&self, request: &Request) -> Result<inputs::Files> {
        let plan = self.plan(request)?;
        plan.select(&self.targets)?;
        let located = inputs::locate_all(&plan.files, &self.folder)?;
        self.tmp.iter().chain(&self.cache).try_for_each(|folder| layout::check_outside_stores(folder))?;
        layout::check_names(&self.folder, plan.nodes.iter().flat_map(|node| node.tables())).map(|()| located)
    }
}
