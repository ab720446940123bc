//! One run: starts each stage when its inputs are there, then publishes them all.

mod publish;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::plan::Plan;
use super::shelf::Entry;
use super::stage::Stage;
use super::store::{self, Store};
use super::survey::{self, Comparison, Files};
use super::workers::{Need, Workers, guarded};
use super::{Build, Event, Limits, Manifest, Registered, Report, Request, Source, Spec, StageReport, State, Usage};
use crate::base::{Error, Result, limit_buffers};

/// How often memory and processor time are sampled.
const TICK: Duration = Duration::from_millis(10);
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// How long a run that is stopping waits for the tasks that have started.
const GRACE: Duration = Duration::from_secs(2);

/// How a run goes about a request. None of it changes any row.
#[derive(Clone)]
pub struct Options {
    /// Stages or tables; none means all.
    pub targets: Vec<String>,
    /// Reruns the targets even if they are fresh.
    pub force: bool,
    pub cache: Option<PathBuf>,
    pub tmp: Option<PathBuf>,
    /// Waits for the folder's lock, and does not fail.
    pub wait: bool,
    pub limits: Limits,
    /// Stops the run when it is set.
    pub interrupt: Arc<AtomicBool>,
}

enum Message {
    Opened(usize),
    Ended(usize, Option<Box<(Entry, StageReport)>>),
}

/// What the threads of a run share.
pub struct Session {
    pub plan: Plan,
    pub files: Files,
    pub store: Arc<Store>,
    pub workers: Arc<Workers>,
    pub lanes: Vec<usize>,
    pub forced: BTreeSet<usize>,
    previous: Option<Manifest>,
    active: Mutex<BTreeMap<usize, (Arc<Stage>, String)>>,
    /// The first error, with its stage. The rest follow from it.
    failure: Mutex<Option<(String, Error)>>,
    stopping: AtomicBool,
    messages: mpsc::Sender<Message>,
}

pub fn run(
    request: &Request,
    spec: Spec,
    kinds: &'static [Registered],
    folder: &Path,
    options: &Options,
    observe: &mut dyn FnMut(Event),
) -> Result<Report> {
    let started = Instant::now();
    let plan = Plan::new(request, spec, kinds)?;
    let named = plan.select(&options.targets)?;
    let wanted = plan.with_upstream(named.clone());
    store::check_names(folder, plan.nodes.iter().flat_map(|node| node.tables()))?;
    let store = Arc::new(Store::lock(folder, options.cache.as_deref(), options.tmp.as_deref(), options.wait)?);
    let previous = Build::find(folder)?.map(|build| build.manifest().clone());
    limit_buffers(options.limits.buffer_memory() as usize, store.scratch.clone());
    let running = Workers::start(&options.limits, plan.nodes.len())?;
    let (workers, hashing) = (running.workers.clone(), store.clone());
    let (files, plan) =
        workers.call(0, Need::Nothing, move || Ok((survey::find_files(&plan, &hashing.hashes)?, plan)))?;
    let (messages, inbox) = mpsc::channel();
    let session = Arc::new(Session {
        lanes: plan.priorities(),
        forced: if options.force { named } else { BTreeSet::new() },
        plan,
        files,
        store,
        workers,
        previous,
        active: Mutex::default(),
        failure: Mutex::default(),
        stopping: AtomicBool::new(false),
        messages,
    });
    let outcome = session.schedule(&wanted, &inbox, &options.interrupt, observe);
    let outcome = outcome.and_then(|(entries, stages)| session.publish(request, &entries, observe).map(|()| stages));
    session.active.lock().unwrap().clear();
    // Both only save room or time, and the next run does them again.
    session.store.clear_drafts().ok();
    session.store.save_hashes().ok();
    let usage = Usage { seconds: started.elapsed().as_secs_f64(), ..session.workers.sample() };
    Ok(Report::new(&session.plan, outcome?, Some(usage)))
}

impl Session {
    /// Fails once the run is stopping.
    pub fn go_on(&self) -> Result<()> {
        if self.stopping.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn fail(&self, stage: &str, error: Error) {
        let mut failure = self.failure.lock().unwrap();
        if !self.stopping.swap(true, Relaxed) {
            *failure = Some((stage.to_owned(), error));
        }
    }

    pub fn announce(&self, node: usize) {
        self.messages.send(Message::Opened(node)).ok();
    }

    fn comparison(&self) -> Comparison<'_> {
        let Store { folder, hashes, .. } = &*self.store;
        Comparison { plan: &self.plan, files: &self.files, folder, previous: self.previous.as_ref(), hashes }
    }

    fn schedule(
        self: &Arc<Self>,
        wanted: &BTreeSet<usize>,
        inbox: &mpsc::Receiver<Message>,
        interrupt: &AtomicBool,
        observe: &mut dyn FnMut(Event),
    ) -> Result<(Vec<Option<Entry>>, Vec<StageReport>)> {
        let count = self.plan.nodes.len();
        let (mut entries, mut reports) = (vec![None; count], BTreeMap::new());
        let (mut waiting, mut busy): (Vec<usize>, usize) = ((0..count).collect(), 0);
        let (mut next_progress, mut deadline) = (Instant::now() + PROGRESS_EVERY, None);
        loop {
            self.stopping.fetch_or(interrupt.load(Relaxed), Relaxed);
            let is_ready = |node: &mut usize| self.plan.makers_for(*node).all(|maker| reports.contains_key(&maker));
            if self.go_on().is_ok() {
                for node in waiting.extract_if(.., is_ready) {
                    self.spawn(node, wanted.contains(&node), entries.clone());
                    busy += 1;
                }
            } else if Instant::now() > *deadline.get_or_insert_with(|| Instant::now() + GRACE) {
                break;
            }
            if busy == 0 {
                break;
            }
            match inbox.recv_timeout(TICK) {
                Ok(Message::Opened(node)) => {
                    let reason = self.active.lock().unwrap()[&node].1.clone();
                    observe(Event::Started { stage: self.plan.nodes[node].name.clone(), reason });
                }
                Ok(Message::Ended(node, found)) => {
                    busy -= 1;
                    self.active.lock().unwrap().remove(&node);
                    let report = match found.map(|found| *found) {
                        Some((entry, report)) => (entries[node] = Some(entry), report).1,
                        None => self.left_out(node, &entries),
                    };
                    if report.state == State::Built {
                        observe(Event::Finished(report.clone()));
                    }
                    reports.insert(node, report);
                }
                Err(_) => drop(self.workers.sample()),
            }
            if Instant::now() > next_progress {
                next_progress = Instant::now() + PROGRESS_EVERY;
                let active: Vec<_> =
                    self.active.lock().unwrap().values().filter_map(|stage| stage.0.progress()).collect();
                active.into_iter().for_each(|progress| observe(Event::Progress(progress)));
            }
        }
        if let Some((stage, error)) = self.failure.lock().unwrap().take() {
            observe(Event::Failed { stage });
            return Err(error);
        }
        self.go_on().map(|()| (entries, reports.into_values().collect()))
    }

    fn left_out(&self, node: usize, entries: &[Option<Entry>]) -> StageReport {
        let comparison = self.comparison();
        let state = if comparison.was_built(node) { State::Withdrawn } else { State::Unbuilt };
        StageReport::new(
            &self.plan.nodes[node],
            state,
            comparison.reason(node, &comparison.recipe(node, entries)),
            None,
        )
    }

    fn spawn(self: &Arc<Self>, node: usize, is_wanted: bool, entries: Vec<Option<Entry>>) {
        let session = self.clone();
        std::thread::spawn(move || {
            let outcome = guarded(|| session.obtain(node, is_wanted, &entries));
            let found = outcome.map_err(|error| session.fail(&session.plan.nodes[node].name, error)).ok().flatten();
            let messages = session.messages.clone();
            // The folder's lock must go with the run, and not linger with this thread.
            drop(session);
            messages.send(Message::Ended(node, found.map(Box::new))).ok();
        });
    }

    /// Finds a stage's entry or, if it is wanted, builds it. One that is not wanted stays only if it was built before.
    fn obtain(
        self: &Arc<Self>,
        index: usize,
        is_wanted: bool,
        entries: &[Option<Entry>],
    ) -> Result<Option<(Entry, StageReport)>> {
        let (comparison, node) = (self.comparison(), &self.plan.nodes[index]);
        if !is_wanted && !comparison.was_built(index) {
            return Ok(None);
        }
        let recipe = comparison.recipe(index, entries);
        let (session, sought) = (self.clone(), recipe.clone());
        let (found, reason) = self.workers.call(self.lanes[index], Need::Nothing, move || {
            let (comparison, store) = (session.comparison(), &session.store);
            let found = match comparison.lent_entry(index)? {
                Some(lent) => Some(store.shelf.adopt(&lent, &store.hashes)?),
                None if session.forced.contains(&index) => None,
                None => store.find(&sought.key())?,
            };
            let is_fresh = found.as_ref().is_some_and(|entry| comparison.is_published(index, entry));
            Ok((found, (!is_fresh).then(|| comparison.reason(index, &sought))))
        })?;
        let (entry, state, reused_tasks) = match found {
            Some(entry) => (entry, if reason.is_none() { State::Fresh } else { State::Cached }, 0),
            None if !is_wanted => return Ok(None),
            None => {
                let tables = node.inputs.iter().filter(|binding| binding.input.source == Source::Table);
                let folders = tables.filter_map(|binding| {
                    comparison.source(binding, entries).map(|(entry, own)| (binding.input.name, entry.folder.join(own)))
                });
                let stage = Arc::new(Stage::new(self, index, recipe, folders.collect())?);
                self.active.lock().unwrap().insert(index, (stage.clone(), reason.clone().unwrap_or_default()));
                (stage.build()?, State::Built, stage.reused_tasks())
            }
        };
        self.secure(&entry, state)?;
        let report = StageReport::new(node, state, reason.unwrap_or_default(), Some(&entry.record));
        Ok(Some((entry, StageReport { reused_tasks, ..report })))
    }

    /// Shares an entry and has it flushed to the disk. The parts that a stage has just written are under way already.
    fn secure(self: &Arc<Self>, entry: &Entry, state: State) -> Result<()> {
        self.store.share(entry)?;
        let parts = entry.record.parts().filter(|_| state == State::Cached).map(|part| entry.folder.join(&part.file));
        parts.chain(entry.frame()).filter(|_| state != State::Fresh).try_for_each(|path| self.store.syncer.add(&path))
    }
}
