//! Sees one round through: submits its tasks in shares, collects the receipts, and submits again what a job left undone.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sensemill_base::{Error, Result, Set, last_lines};

use super::Cluster;
use super::order::{Order, receipt, receipts};
use crate::shelf::{Entry, Shelf, unique_name};
use crate::stage::Stage;
use crate::tasks::{Made, Task};
use crate::{Usage, disk};

/// The least and the most time between looks at the receipts, and between questions to the controller, which all of a
/// cluster's users share.
const LOOK_EVERY: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(2)];
const ASK_EVERY: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(30)];

/// One job's tasks, with how often in a row they have come back with none done.
struct Share<'a> {
    tasks: Vec<&'a Task>,
    failures: usize,
}

struct Round<'a> {
    cluster: &'a Cluster,
    stage: &'a Stage,
    number: usize,
    shelf: Shelf,
    /// By task index.
    done: BTreeMap<usize, Made>,
    /// By receipt.
    owed: BTreeMap<PathBuf, &'a Task>,
    waiting: VecDeque<Share<'a>>,
    /// By job id.
    submitted: BTreeMap<String, Share<'a>>,
    /// Of all jobs; its serial time is the most that one took to load.
    usage: Usage,
    said: Set<String>,
}

impl Cluster {
    /// What each task made, by its index.
    pub fn run(&self, stage: &Stage, number: usize, tasks: &[Task]) -> Result<BTreeMap<usize, Made>> {
        let mut round = Round::new(self, stage, number, tasks);
        round.resume()?;
        round.divide();
        let started = Instant::now();
        // The longer a round has taken, the less a delay in noticing its end matters.
        let next = |[least, most]: [Duration; 2]| Instant::now() + (started.elapsed() / 50).clamp(least, most);
        let (mut look, mut ask) = (started, next(ASK_EVERY));
        while !round.owed.is_empty() {
            stage.session.go_on()?;
            round.submit()?;
            if Instant::now() >= ask {
                round.retry_ended()?;
                ask = next(ASK_EVERY);
            } else if Instant::now() >= look {
                round.collect()?;
                look = next(LOOK_EVERY);
            }
            std::thread::sleep(LOOK_EVERY[0]);
        }
        let serial_seconds = if tasks.len() == 1 { round.usage.cpu_seconds } else { round.usage.serial_seconds };
        stage.count_jobs(Usage { serial_seconds, ..round.usage });
        Ok(round.done)
    }
}

impl<'a> Round<'a> {
    fn new(cluster: &'a Cluster, stage: &'a Stage, number: usize, tasks: &'a [Task]) -> Self {
        let (done, waiting, submitted, usage, said) = Default::default();
        let (shelf, owed) =
            (Shelf { root: stage.work.clone() }, tasks.iter().map(|task| (receipt(number, task), task)));
        Self { cluster, stage, number, shelf, done, owed: owed.collect(), waiting, submitted, usage, said }
    }

    /// Takes the receipts of an earlier run, if their files are still whole.
    fn resume(&mut self) -> Result<()> {
        let scratch = &self.stage.scratch;
        let has_spills = |entry: &Entry| entry.record.spills.iter().all(|spill| scratch.join(spill).exists());
        for key in self.shelf.ids(&receipts(self.number))? {
            match (self.shelf.find(&key, &self.stage.session.store.hashes).filter(has_spills), self.owed.remove(&key)) {
                (Some(entry), Some(task)) => {
                    self.stage.count_reuse(task.work);
                    self.accept(task, entry)?;
                }
                (_, task) => {
                    disk::remove_folder(&self.shelf.root.join(&key))?;
                    self.owed.extend(task.map(|task| (key, task)));
                }
            }
        }
        Ok(())
    }

    /// Each job loads the round anew, so there are no more shares than can run at once. Neighbouring tasks tend to be
    /// alike in size, so they are dealt out in turn.
    fn divide(&mut self) {
        let mut tasks: Vec<&Task> = self.owed.values().copied().collect();
        tasks.sort_by_key(|task| task.index);
        let shares = tasks.len().div_ceil(self.cluster.settings.cpus).min(self.cluster.settings.jobs);
        let share = |first| Share { tasks: tasks[first..].iter().step_by(shares).copied().collect(), failures: 0 };
        self.waiting.extend((0..shares).map(share));
    }

    fn submit(&mut self) -> Result<()> {
        let shares: Vec<Share> = self.waiting.drain(..self.cluster.take_slots(self.waiting.len())).collect();
        if shares.is_empty() {
            return Ok(());
        }
        let tasks = shares.iter().map(|share| share.tasks.iter().copied().cloned().collect()).collect();
        let order = self.shelf.root.join(format!("order-{}.json", unique_name()));
        Order::new(self.cluster, self.stage, self.number, tasks).write(&order)?;
        let ids = self.cluster.client.submit(shares.len(), &order, &self.log(""))?;
        self.submitted.extend(ids.into_iter().zip(shares));
        Ok(())
    }

    fn collect(&mut self) -> Result<()> {
        for key in self.shelf.ids(&receipts(self.number))? {
            let Some(&task) = self.owed.get(&key) else { continue };
            let Some(entry) = self.shelf.ids(&key)?.iter().find_map(|id| self.shelf.entry(id)) else { continue };
            self.owed.remove(&key);
            self.stage.meter().add(task.work, &entry.record);
            self.accept(task, entry)?;
        }
        let is_done = |share: &Share| share.tasks.iter().all(|task| self.done.contains_key(&task.index));
        self.submitted.extract_if(.., |_, share| is_done(share)).for_each(|_| self.cluster.free_slot());
        Ok(())
    }

    fn accept(&mut self, task: &Task, entry: Entry) -> Result<()> {
        let (store, usage) = (&self.stage.session.store, entry.record.usage);
        self.usage =
            Usage { serial_seconds: self.usage.serial_seconds.max(usage.serial_seconds), ..self.usage.with(usage) };
        let made = match &task.key {
            Some(key) => {
                Made::Keyed(store.shelf.adopt(&Entry { id: key.join(unique_name()), ..entry }, &store.hashes)?)
            }
            None => Made::Delivered(entry),
        };
        self.done.insert(task.index, made);
        Ok(())
    }

    fn retry_ended(&mut self) -> Result<()> {
        if self.submitted.is_empty() {
            return Ok(());
        }
        // Asked before the receipts are read, so that a job which ends in between is not taken for lost.
        let statuses = self.cluster.client.statuses();
        self.collect()?;
        let statuses = match statuses {
            Ok(statuses) => statuses,
            // Jobs go on while the controller is away.
            Err(error) => {
                self.say_once(format!("still waiting, though {error}"));
                return Ok(());
            }
        };
        for id in self.submitted.keys().cloned().collect::<Vec<_>>() {
            match statuses.get(&id) {
                None => self.retry(&id, "lost")?,
                Some(status) if status.has_ended() => self.retry(&id, &status.state)?,
                Some(status) => {
                    status.obstacle().into_iter().for_each(|why| self.say_once(format!("a job waits: {why}")))
                }
            }
        }
        Ok(())
    }

    fn retry(&mut self, id: &str, state: &str) -> Result<()> {
        let Share { mut tasks, failures } = self.submitted.remove(id).expect("the job was submitted");
        self.cluster.free_slot();
        let given = tasks.len();
        tasks.retain(|task| !self.done.contains_key(&task.index));
        // A job that was cut off, by its time limit say, after some work is no sign that the rest cannot be done.
        let failures = if tasks.len() < given { 0 } else { failures + 1 };
        let ended = format!("job {id} ended ({state}) with {} of its {given} tasks undone", tasks.len());
        if failures > self.cluster.settings.retries {
            let advice = match state {
                "TIMEOUT" => "; raise --slurm-time",
                "OUT_OF_MEMORY" => "; raise --slurm-memory",
                _ => "",
            };
            return Err(Error::Failed(format!("{ended}{advice}\n{}", self.describe_log(id))));
        }
        self.say_once(format!("{ended}; submitting those again\n{}", self.describe_log(id)));
        self.waiting.push_back(Share { tasks, failures });
        Ok(())
    }

    fn log(&self, end: &str) -> PathBuf {
        self.cluster.logs.join(format!("{}-{end}", self.stage.node().name))
    }

    fn describe_log(&self, id: &str) -> String {
        let path = self.log(&format!("{id}.log"));
        match last_lines(&path) {
            Ok(lines) if lines.is_empty() => format!("  its log, {}, is empty", path.display()),
            Ok(lines) => format!("  its log, {}, ends:\n    {}", path.display(), lines.join("\n    ")),
            Err(_) => format!("  it left no log: it never started, or its node cannot write {}", path.display()),
        }
    }

    fn say_once(&mut self, message: String) {
        if self.said.insert(message.clone()) {
            self.stage.session.note(format!("{}: {message}", self.stage.node().name));
        }
    }
}
