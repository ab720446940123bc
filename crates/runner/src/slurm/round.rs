//! Sees one round through: submits its tasks in shares, collects the receipts, and submits again what a job left undone.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sensemill_base::{Error, Result, Set, last_lines};

use super::client::{Status, Submission};
use super::cluster::Cluster;
use super::order::{Order, receipt, receipts};
use crate::shelf::{Entry, Shelf, unique_name};
use crate::stage::Stage;
use crate::tasks::{Made, Task};
use crate::{Usage, disk};

/// The least and the most time between looks at the receipts, and between questions to the controller, which all of a
/// cluster's users share.
const LOOK_EVERY: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(2)];
const ASK_EVERY: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(30)];
/// NFS may show a folder as it was a minute ago: see `acdirmax` and `lookupcache` in nfs(5).
const FILES_LAG: Duration = Duration::from_secs(70);

/// One job's tasks, with how often in a row they have come back with none done.
struct Share<'a> {
    tasks: Vec<&'a Task>,
    failures: usize,
    /// When its job was first found to be over, with no sign of a failure.
    over_since: Option<Instant>,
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
    /// An array is refused whole if it exceeds the room that a limit leaves, so each refusal halves the next.
    longest_array: usize,
    /// When to submit again after even one job was refused, and the pause after the next such refusal.
    next_try: Instant,
    pause: Duration,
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
        let (owed, longest_array) = (owed.collect(), cluster.client.longest_array);
        let (next_try, pause) = (Instant::now(), ASK_EVERY[0]);
        Self {
            cluster,
            stage,
            number,
            shelf,
            done,
            owed,
            waiting,
            submitted,
            longest_array,
            next_try,
            pause,
            usage,
            said,
        }
    }

    /// Takes the receipts of an earlier run, if their files are still whole.
    fn resume(&mut self) -> Result<()> {
        // NFS would remember that it was missing, long after a job has made it.
        disk::create_folder(&self.shelf.root.join(receipts(self.number)))?;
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
        let share = |first| Share {
            tasks: tasks[first..].iter().step_by(shares).copied().collect(),
            failures: 0,
            over_since: None,
        };
        self.waiting.extend((0..shares).map(share));
    }

    fn submit(&mut self) -> Result<()> {
        let wanted = if Instant::now() < self.next_try { 0 } else { self.waiting.len().min(self.longest_array) };
        let jobs = self.cluster.take_slots(wanted);
        if jobs == 0 {
            return Ok(());
        }
        let tasks = self.waiting.range(..jobs).map(|share| share.tasks.iter().copied().cloned().collect()).collect();
        let order = self.shelf.root.join(format!("order-{}.json", unique_name()));
        Order::new(self.cluster, self.stage, self.number, tasks).write(&order)?;
        match self.cluster.client.submit(jobs, &order, &self.log(""))? {
            Submission::Taken(ids) => {
                self.submitted.extend(ids.into_iter().zip(self.waiting.drain(..jobs)));
                self.pause = ASK_EVERY[0];
            }
            Submission::Deferred(cause) => {
                disk::remove_file(&order)?;
                self.cluster.return_slots(jobs);
                self.longest_array = jobs.div_ceil(2);
                if jobs == 1 {
                    self.say_once(format!("waiting to submit, as {cause}"));
                    (self.next_try, self.pause) = (Instant::now() + self.pause, ASK_EVERY[1].min(self.pause * 2));
                }
            }
        }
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
        self.cluster.return_slots(self.submitted.extract_if(.., |_, share| is_done(share)).count());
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
                // A job succeeds only with all its receipts, and so may one that Slurm has forgotten.
                status if status.is_none_or(Status::has_succeeded) => {
                    let share = self.submitted.get_mut(&id).expect("the job was submitted");
                    if share.over_since.get_or_insert_with(Instant::now).elapsed() >= FILES_LAG {
                        self.retry(&id, status.map_or("lost", |status| &status.state))?;
                    }
                }
                Some(status) if status.has_ended() => self.retry(&id, &status.state)?,
                status => status
                    .and_then(Status::obstacle)
                    .into_iter()
                    .for_each(|why| self.say_once(format!("a job waits: {why}"))),
            }
        }
        Ok(())
    }

    fn retry(&mut self, id: &str, state: &str) -> Result<()> {
        let Share { mut tasks, failures, .. } = self.submitted.remove(id).expect("the job was submitted");
        self.cluster.return_slots(1);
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
        self.waiting.push_back(Share { tasks, failures, over_since: None });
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
