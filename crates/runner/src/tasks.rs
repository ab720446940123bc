//! A round's tasks, from the kind that plans them to the threads or the cluster that run them.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use sensemill_base::{Error, Map, Result};
use serde::{Deserialize, Serialize};

use super::Part;
use super::opened::Opened;
use super::shelf::{Entry, Record};
use super::stage::Stage;
use super::workers::{Need, guarded};

const KEYED: &str = "task";

/// What one task made.
pub enum Made {
    /// Its files wait in the stage's draft.
    Loose(Record),
    /// Its files lie in the entry of a cluster's job, which goes when the stage ends.
    Delivered(Entry),
    Keyed(Entry),
}

/// A task as any process can run it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    /// Its place in its round.
    pub index: usize,
    /// Where on the shelf its parts are kept, if they outlive the build.
    pub key: Option<PathBuf>,
    pub work: u64,
    pub encoded: Vec<u8>,
}

/// Takes a round's tasks.
pub struct Tasks<T> {
    queue: Queue,
    task: PhantomData<T>,
}

impl<T: Serialize> Tasks<T> {
    pub(super) fn new(queue: Queue) -> Self {
        Self { queue, task: PhantomData }
    }

    pub(super) fn into_held(self) -> Vec<Task> {
        self.queue.held
    }

    /// Adds all of a round's tasks, so that progress knows their number.
    pub fn extend(&mut self, tasks: impl IntoIterator<Item = T>) -> Result<()> {
        for task in tasks {
            self.expect_work(1);
            self.queue.submit(None, 1, encode(task))?;
        }
        Ok(())
    }

    /// For a plan that streams: the work in all, of which each pushed or reused task is `work`.
    pub fn expect_work(&mut self, work: u64) {
        self.queue.stage.meter().expected += work;
    }

    /// For a plan that streams: adds a task whose parts depend only on `key`, the kind and the settings, and so outlive
    /// this build. If they are cached it is not run. Waits while all threads are busy, as a task may hold much data.
    pub fn push_keyed(&mut self, key: &str, work: u64, task: T) -> Result<()> {
        if self.is_cached(key) {
            return self.reuse(key, work);
        }
        self.queue.submit(Some(self.queue.stage.key(KEYED, key)), work, encode(task))?;
        let Stage { session, lane, .. } = &*self.queue.stage;
        session.workers.keep_up(*lane);
        session.go_on()
    }

    pub fn is_cached(&self, key: &str) -> bool {
        self.queue.cached(key).is_some()
    }

    /// Adds the cached parts of a keyed task.
    pub fn reuse(&mut self, key: &str, work: u64) -> Result<()> {
        self.queue.reuse(key, work)
    }
}

fn encode(task: impl Serialize) -> Vec<u8> {
    // A task may hold a shard's text, which a growing vector would copy again.
    let size = postcard::serialize_with_flavor(&task, postcard::ser_flavors::Size::default());
    size.and_then(|size| postcard::to_extend(&task, Vec::with_capacity(size))).expect("a task is plain data")
}

pub struct Queue {
    stage: Arc<Stage>,
    kind: Arc<dyn Opened>,
    round: usize,
    added: usize,
    /// Entries that are verified already.
    found: Mutex<Map<String, Entry>>,
    /// Tasks that wait for the plan to end, and then go to the cluster.
    held: Vec<Task>,
    sender: mpsc::Sender<(usize, Made)>,
}

impl Queue {
    /// The receiver ends when this is dropped and every task has ended. A task that fails stops the session.
    pub fn new(stage: &Arc<Stage>, kind: &Arc<dyn Opened>, round: usize) -> (Self, mpsc::Receiver<(usize, Made)>) {
        let (stage, kind, (sender, results)) = (stage.clone(), kind.clone(), mpsc::channel());
        (Self { stage, kind, round, added: 0, found: Mutex::default(), held: Vec::new(), sender }, results)
    }

    fn cached(&self, key: &str) -> Option<Entry> {
        if let Some(entry) = self.found.lock().unwrap().get(key) {
            return Some(entry.clone());
        }
        let entry = self.stage.find(&self.stage.key(KEYED, key))?;
        self.found.lock().unwrap().insert(key.to_owned(), entry.clone());
        Some(entry)
    }

    fn reuse(&mut self, key: &str, work: u64) -> Result<()> {
        let entry = self.cached(key).ok_or_else(|| Error::Failed(format!("the task {key} is not cached")))?;
        let index = self.next_index()?;
        self.stage.count_reuse(work);
        self.sender.send((index, Made::Keyed(entry))).map_err(|_| Error::Interrupted)
    }

    fn next_index(&mut self) -> Result<usize> {
        self.added += 1;
        self.stage.session.go_on().map(|()| self.added - 1)
    }

    fn submit(&mut self, key: Option<PathBuf>, work: u64, encoded: Vec<u8>) -> Result<()> {
        let task = Task { index: self.next_index()?, key, work, encoded };
        if self.stage.session.cluster.is_some() {
            self.held.push(task);
            return Ok(());
        }
        let (stage, kind, sender) = (self.stage.clone(), self.kind.clone(), self.sender.clone());
        self.stage.session.workers.submit(stage.lane, Need::Task(kind.task_memory(self.round)), move || {
            let index = task.index;
            match guarded(|| run_here(&stage, &*kind, task)) {
                Ok(made) => drop(sender.send((index, made))),
                Err(error) => stage.session.fail(&stage.node().name, error),
            }
        });
        Ok(())
    }
}

fn run_here(stage: &Arc<Stage>, kind: &dyn Opened, Task { index, key, work, encoded }: Task) -> Result<Made> {
    stage.session.go_on()?;
    let shelf = &stage.session.store.shelf;
    let folder = if key.is_some() { shelf.new_draft()? } else { stage.draft.clone() };
    let record = Part::fill(stage, index, folder.clone(), |job, part| kind.run(encoded, job, part))?;
    stage.meter().add(work, &record);
    match key {
        Some(key) => shelf.put(&key, &folder, record).map(Made::Keyed),
        None => Ok(Made::Loose(record)),
    }
}
