use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use super::shelf::{Entry, Record};
use super::stage::Stage;
use super::workers::{Need, guarded};
use super::{Job, Part};
use crate::base::{Error, Map, Result};

const KEYED: &str = "task";

/// What one task made.
pub enum Made {
    /// Its files wait in the stage's draft.
    Loose(Record),
    Keyed(Entry),
}

type Run<T> = Arc<dyn Fn(T, &Job, &Part) -> Result<()> + Send + Sync>;

/// Takes a round's tasks.
pub struct Tasks<T> {
    stage: Arc<Stage>,
    run: Run<T>,
    memory: u64,
    added: usize,
    /// Entries that `is_cached` has verified, so that `reuse` need not.
    found: Mutex<Map<String, Entry>>,
    results: mpsc::Sender<(usize, Made)>,
}

impl<T: Send + 'static> Tasks<T> {
    /// The receiver ends when this is dropped and every task has ended. A task that fails stops the session.
    pub(super) fn new(stage: &Arc<Stage>, memory: u64, run: Run<T>) -> (Self, mpsc::Receiver<(usize, Made)>) {
        let (results, receiver) = mpsc::channel();
        (Self { stage: stage.clone(), run, memory, added: 0, found: Mutex::default(), results }, receiver)
    }

    /// Adds all of a round's tasks, so that progress knows their number.
    pub fn extend(&mut self, tasks: impl IntoIterator<Item = T>) -> Result<()> {
        for task in tasks {
            self.stage.meter().expected += 1;
            self.submit(None, 1, task)?;
        }
        Ok(())
    }

    /// For a plan that streams: the work in all, of which each pushed or reused task is `work`.
    pub fn expect_work(&mut self, work: u64) {
        self.stage.meter().expected += work;
    }

    /// For a plan that streams: adds one task. Waits while all threads are busy, as a task may hold much data.
    pub fn push(&mut self, work: u64, task: T) -> Result<()> {
        self.submit(None, work, task)?;
        self.keep_up()
    }

    /// Like `push`, for a task whose parts depend only on `key`, the kind and the settings, and so outlive this build.
    /// If they are cached it is not run.
    pub fn push_keyed(&mut self, key: &str, work: u64, task: T) -> Result<()> {
        if self.is_cached(key) {
            return self.reuse(key, work);
        }
        self.submit(Some(self.stage.key(KEYED, key)), work, task)?;
        self.keep_up()
    }

    pub fn is_cached(&self, key: &str) -> bool {
        if self.found.lock().unwrap().contains_key(key) {
            return true;
        }
        let entry = self.stage.find(&self.stage.key(KEYED, key));
        entry.map(|entry| self.found.lock().unwrap().insert(key.to_owned(), entry)).is_some()
    }

    /// Adds the cached parts of a keyed task.
    pub fn reuse(&mut self, key: &str, work: u64) -> Result<()> {
        if !self.is_cached(key) {
            return Err(Error::Failed(format!("the task {key} is not cached")));
        }
        let (index, entry) = (self.next_index()?, self.found.lock().unwrap()[key].clone());
        self.stage.meter().reused += work;
        self.stage.count_reuse();
        self.results.send((index, Made::Keyed(entry))).map_err(|_| Error::Interrupted)
    }

    fn next_index(&mut self) -> Result<usize> {
        self.added += 1;
        self.stage.session.go_on().map(|()| self.added - 1)
    }

    fn keep_up(&self) -> Result<()> {
        self.stage.session.workers.keep_up(self.stage.lane);
        self.stage.session.go_on()
    }

    fn submit(&mut self, key: Option<PathBuf>, work: u64, task: T) -> Result<()> {
        let (index, stage, run, results) =
            (self.next_index()?, self.stage.clone(), self.run.clone(), self.results.clone());
        self.stage.session.workers.submit(self.stage.lane, Need::Task(self.memory), move || {
            let attempt = || {
                stage.session.go_on()?;
                let shelf = &stage.session.store.shelf;
                let folder = if key.is_some() { shelf.new_draft()? } else { stage.draft.clone() };
                let record = Part::fill(&stage, index, folder.clone(), move |job, part| run(task, job, part))?;
                stage.meter().add(work, &record);
                key.map_or(Ok(Made::Loose(record.clone())), |key| shelf.put(&key, &folder, record).map(Made::Keyed))
            };
            match guarded(attempt) {
                Ok(made) => drop(results.send((index, made))),
                Err(error) => stage.session.fail(&stage.node().name, error),
            }
        });
        Ok(())
    }
}
