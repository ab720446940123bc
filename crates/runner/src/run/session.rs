use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use sensemill_base::{Error, Result};

use crate::comparison::Comparison;
use crate::inputs::{self, Files};
use crate::plan::Plan;
use crate::shelf::Entry;
use crate::slurm::Cluster;
use crate::stage::Stage;
use crate::store::Store;
use crate::workers::{Need, Workers};
use crate::{Source, StageReport, State};

/// How often memory and processor time are sampled.
pub const TICK: Duration = Duration::from_millis(10);

pub enum Message {
    Opened(Arc<Stage>),
    Note(String),
    /// With nothing if the stage failed or is left out.
    Ended(usize, Option<Box<(Entry, StageReport)>>),
}

/// What the threads of a run share.
pub struct Session {
    pub plan: Plan,
    pub files: Files,
    pub store: Arc<Store>,
    pub workers: Arc<Workers>,
    pub cluster: Option<Cluster>,
    pub lanes: Vec<usize>,
    pub forced: BTreeSet<usize>,
    /// The first error, with its stage. The rest follow from it.
    failure: Mutex<Option<(String, Error)>>,
    has_failed: AtomicBool,
    interrupt: Arc<AtomicBool>,
    pub(super) messages: mpsc::Sender<Message>,
}

impl Session {
    /// Hashes the inputs.
    pub(super) fn start(
        plan: Plan,
        located: Files,
        store: Store,
        workers: Arc<Workers>,
        cluster: Option<Cluster>,
        forced: BTreeSet<usize>,
        interrupt: Arc<AtomicBool>,
    ) -> Result<(Arc<Self>, mpsc::Receiver<Message>)> {
        let store = Arc::new(store);
        let hashing = store.clone();
        let hashed = workers.promise(0, Need::Nothing, move || inputs::hash_all(located, &hashing.hashes));
        let files = loop {
            match hashed.recv_timeout(TICK) {
                Ok(files) => break files?,
                Err(_) if interrupt.load(Relaxed) => return Err(Error::Interrupted),
                Err(_) => {}
            }
        };
        let (lanes, (messages, inbox)) = (plan.priorities(), mpsc::channel());
        let (failure, has_failed) = Default::default();
        let session =
            Self { plan, files, store, workers, cluster, lanes, forced, failure, has_failed, interrupt, messages };
        Ok((Arc::new(session), inbox))
    }

    /// For a cluster's job, which runs one stage's tasks itself and reports to nobody.
    pub fn of_job(plan: Plan, files: Files, store: Store, workers: Arc<Workers>) -> Arc<Self> {
        let (store, lanes, (messages, _)) = (Arc::new(store), vec![0; plan.nodes.len()], mpsc::channel());
        let (cluster, forced, failure, has_failed, interrupt) = Default::default();
        Arc::new(Self { plan, files, store, workers, cluster, lanes, forced, failure, has_failed, interrupt, messages })
    }

    /// Fails once the run is stopping.
    pub fn go_on(&self) -> Result<()> {
        if self.has_failed.load(Relaxed) || self.interrupt.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn fail(&self, stage: &str, error: Error) {
        let mut failure = self.failure.lock().unwrap();
        if self.go_on().is_ok() {
            *failure = Some((stage.to_owned(), error));
        }
        self.has_failed.store(true, Relaxed);
    }

    pub fn take_failure(&self) -> Option<(String, Error)> {
        self.failure.lock().unwrap().take()
    }

    pub fn note(&self, message: String) {
        self.messages.send(Message::Note(message)).ok();
    }

    pub fn announce(&self, stage: &Arc<Stage>) {
        self.messages.send(Message::Opened(stage.clone())).ok();
    }

    pub(super) fn comparison(&self) -> Comparison<'_> {
        let Store { folder, hashes, .. } = &*self.store;
        Comparison { plan: &self.plan, files: &self.files, folder, hashes }
    }

    /// Finds a stage's entry or, if it is wanted, builds it. One that is not wanted stays only if it was built before.
    pub(super) fn obtain(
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
                    comparison
                        .source(binding, entries)
                        .map(|(entry, own)| (binding.input.name.to_owned(), entry.folder.join(own)))
                });
                let why = reason.clone().unwrap_or_default();
                let stage = Arc::new(Stage::new(self, index, recipe, why, folders.collect())?);
                (stage.build()?, State::Built, stage.reused_tasks())
            }
        };
        let store = self.store.clone();
        let entry = self.workers.call(self.lanes[index], Need::Nothing, move || store.share(&entry).map(|()| entry))?;
        if state != State::Fresh {
            // The parts that a stage has just written are under way already.
            self.store.flush(&entry, state == State::Cached)?;
        }
        let report = StageReport::new(node, state, reason.unwrap_or_default(), Some(&entry.record));
        Ok(Some((entry, StageReport { reused_tasks, ..report })))
    }
}
