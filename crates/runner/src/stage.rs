//! Runs one stage. Its own thread only orders the steps and waits; the workers do them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Instant;

use sensemill_base::{Error, Result};
use sensemill_table::{Matrix, Table};

use super::opened::Opened;
use super::plan::{Binding, Node};
use super::progress::Meter;
use super::recipe::Recipe;
use super::run::Session;
use super::shelf::{Entry, PartRecord, Record, TASKS};
use super::tasks::{Made, Queue};
use super::workers::Need;
use super::{Job, Part, Source, Usage, digest, disk};

pub struct Stage {
    pub session: Arc<Session>,
    pub index: usize,
    pub lane: usize,
    pub recipe: Recipe,
    /// Why it runs.
    pub reason: String,
    /// By the kind's own names.
    pub tables: BTreeMap<String, (PathBuf, OnceLock<Table>)>,
    /// The folder that becomes the stage's entry.
    pub draft: PathBuf,
    /// Holds `scratch` and, on a cluster, the jobs' orders and receipts.
    pub work: PathBuf,
    pub scratch: PathBuf,
    meter: Mutex<Meter>,
    record: Mutex<Record>,
    to_remember: Mutex<Vec<(PathBuf, Record)>>,
    reused_tasks: AtomicUsize,
    opened_at: OnceLock<Instant>,
}

impl Stage {
    pub fn new(
        session: &Arc<Session>,
        index: usize,
        recipe: Recipe,
        reason: String,
        tables: BTreeMap<String, PathBuf>,
    ) -> Result<Self> {
        let (node, store) = (&session.plan.nodes[index], &session.store);
        let work = match session.cluster {
            Some(_) => store.unfinished.join(format!("{}-{}", node.name, digest::of_value(&recipe))),
            None => store.scratch.join(&node.name),
        };
        if session.forced.contains(&index) {
            disk::remove_folder(&work)?;
        }
        let stage = Self::in_folders(session, index, recipe, tables, store.shelf.new_draft()?, &work);
        disk::create_folder(&stage.scratch)?;
        node.outputs.iter().try_for_each(|(_, schema)| disk::create_folder(&stage.draft.join(&schema.name)))?;
        Ok(Self { reason, ..stage })
    }

    pub fn in_folders(
        session: &Arc<Session>,
        index: usize,
        recipe: Recipe,
        tables: BTreeMap<String, PathBuf>,
        draft: PathBuf,
        work: &Path,
    ) -> Self {
        Self {
            session: session.clone(),
            index,
            lane: session.lanes[index],
            recipe,
            reason: String::new(),
            tables: tables.into_iter().map(|(name, folder)| (name, (folder, OnceLock::new()))).collect(),
            draft,
            work: work.to_owned(),
            scratch: work.join("scratch"),
            meter: Mutex::new(Meter::new(0, 1)),
            record: Mutex::default(),
            to_remember: Mutex::default(),
            reused_tasks: AtomicUsize::new(0),
            opened_at: OnceLock::new(),
        }
    }

    pub fn build(self: &Arc<Self>) -> Result<Entry> {
        let stage = self.clone();
        let outcome = self.run_rounds().and_then(|()| self.write_empty_outputs()).and_then(|()| {
            self.step(Need::Nothing, move |job, _| stage.check_files().and_then(|()| stage.note_if_empty(job)))
        });
        let here = self.session.workers.close_lane(self.lane);
        outcome?;
        self.save_remembered()?;
        let mut record = self.take_record();
        let seconds = self.opened_at.get().map_or(0.0, |opened| opened.elapsed().as_secs_f64());
        record.usage = Usage { seconds, ..here.with(record.usage) };
        let entry = self.session.store.shelf.put(&self.recipe.key(), &self.draft, record)?;
        self.session.store.syncer.remove(&self.work);
        Ok(entry)
    }

    /// Waits until the stage fits in memory.
    pub fn open(self: &Arc<Self>) -> Result<Arc<dyn Opened>> {
        let (kind, settings, stage) = (self.node().kind, self.recipe.settings.clone(), self.clone());
        let resident = self.step(Need::Nothing, move |job, _| (kind.resident_memory)(&settings, job))?;
        self.step(Need::Stage(resident), move |job, _| {
            stage.opened_at.get_or_init(Instant::now);
            stage.session.announce(&stage);
            (kind.open)(&stage.recipe.settings, job).map(Arc::from)
        })
    }

    pub fn load(self: &Arc<Self>, kind: &Arc<dyn Opened>, round: usize) -> Result<()> {
        let kind = kind.clone();
        self.step(Need::Nothing, move |job, _| kind.load(round, job))
    }

    fn run_rounds(self: &Arc<Self>) -> Result<()> {
        let kind = self.open()?;
        for round in 0..kind.rounds() {
            *self.meter() = Meter::new(round, kind.rounds());
            if self.session.cluster.is_none() {
                self.load(&kind, round)?;
            }
            let made = self.run_round(&kind, round)?;
            self.session.workers.end_round(self.lane, made.len());
            made.into_values().try_for_each(|made| self.absorb(made))?;
        }
        self.step(Need::Finish(kind.task_memory(kind.rounds() - 1)), move |job, part| kind.finish(job, part))
    }

    /// What each task made, by its place in the round.
    fn run_round(self: &Arc<Self>, kind: &Arc<dyn Opened>, round: usize) -> Result<BTreeMap<usize, Made>> {
        let (planner, (queue, results)) = (kind.clone(), Queue::new(self, kind, round));
        let planned = self.step(Need::Nothing, move |job, _| planner.plan(round, job, queue));
        let held = planned.map_err(|error| self.session.fail(&self.node().name, error)).unwrap_or_default();
        let mut made: BTreeMap<usize, Made> = results.into_iter().collect();
        self.session.go_on()?;
        if let Some(cluster) = &self.session.cluster {
            made.extend(cluster.run(self, round, &held)?);
        }
        Ok(made)
    }

    /// What the stage has made and said so far.
    pub fn take_record(&self) -> Record {
        std::mem::take(&mut *self.record.lock().unwrap())
    }

    /// Adds what a round's jobs used.
    pub fn count_jobs(&self, usage: Usage) {
        let mut record = self.record.lock().unwrap();
        record.usage = record.usage.with(usage);
        self.session.workers.count_jobs(usage);
    }

    pub fn node(&self) -> &Node {
        &self.session.plan.nodes[self.index]
    }

    pub fn meter(&self) -> MutexGuard<'_, Meter> {
        self.meter.lock().unwrap()
    }

    pub fn count_reuse(&self, work: u64) {
        self.meter().reused += work;
        self.reused_tasks.fetch_add(1, Relaxed);
    }

    pub fn reused_tasks(&self) -> usize {
        self.reused_tasks.load(Relaxed)
    }

    /// The shelf's key for something that depends on `key` in place of the stage's inputs.
    pub fn key(&self, sort: &str, key: &str) -> PathBuf {
        let Recipe { kind, version, schemas, settings, seed, inputs: _ } = &self.recipe;
        Path::new(TASKS).join(digest::of_value(&(kind, version, schemas, settings, seed, sort, key)))
    }

    /// A forced stage finds nothing. What cannot be fetched from the shared cache is made again.
    pub fn find(&self, key: &Path) -> Option<Entry> {
        if self.session.forced.contains(&self.index) { None } else { self.session.store.find(key).ok()? }
    }

    /// Makes a keyed entry last as long as the stage's own.
    pub fn keep(&self, entry: &Entry) {
        self.record.lock().unwrap().keyed.insert(entry.id.clone());
    }

    pub fn remember(&self, key: PathBuf, record: Record) {
        self.to_remember.lock().unwrap().push((key, record));
    }

    /// Values are kept only once the files that they were drawn from are known not to have changed meanwhile.
    fn save_remembered(&self) -> Result<()> {
        let shelf = &self.session.store.shelf;
        for (key, record) in std::mem::take(&mut *self.to_remember.lock().unwrap()) {
            self.keep(&shelf.put(&key, &shelf.new_draft()?, record)?);
        }
        Ok(())
    }

    fn check_files(&self) -> Result<()> {
        for file in self.node().reads(Source::Files).flat_map(|input| &self.session.files[input]) {
            if self.session.store.hashes.of(&file.path)? != file.hash {
                return Err(Error::bad_file(&file.path, "it changed while it was being read; run again"));
            }
        }
        Ok(())
    }

    /// Says so if the stage was given something and kept nothing. Of a chain of empty tables, that is the first's.
    fn note_if_empty(&self, job: &Job) -> Result<()> {
        let main = self.node().outputs[0].1;
        if main.often_empty || self.record.lock().unwrap().outputs[&main.name].iter().any(|part| part.rows > 0) {
            return Ok(());
        }
        let mut was_given_some = false;
        for Binding { input, .. } in &self.node().inputs {
            let has_some = match input.source {
                Source::Table => job.table(input.name)?.rows() > 0,
                Source::Files => !job.files(input.name).is_empty(),
                Source::Build(_) | Source::Previous => continue,
            };
            if !has_some && !input.optional {
                return Ok(());
            }
            was_given_some |= has_some;
        }
        if was_given_some {
            let limits =
                self.recipe.settings.iter().filter(|(key, _)| key.starts_with("min_") || key.starts_with("max_"));
            let limits: Vec<String> = limits.map(|(key, value)| format!("{key} = {value}")).collect();
            let among = if limits.is_empty() { String::new() } else { format!(", among them {}", limits.join(", ")) };
            job.note(format!("its table is empty: none of its input passed its filters{among}"));
        }
        Ok(())
    }

    /// Has a worker do a step that is not a task.
    fn step<T: Send + 'static>(
        self: &Arc<Self>,
        need: Need,
        work: impl FnOnce(&Job, &Part) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let stage = self.clone();
        self.session.workers.call(self.lane, need, move || {
            stage.session.go_on()?;
            let mut outcome = None;
            let made = Part::fill(&stage, 0, stage.draft.clone(), |job, part| {
                work(job, part).map(|value| outcome = Some(value))
            })?;
            stage.absorb(Made::Loose(made))?;
            Ok(outcome.expect("the work succeeded"))
        })
    }

    /// Gives a task's files the next places in their tables, and adds its notes and counts to the stage's.
    fn absorb(&self, made: Made) -> Result<()> {
        let hashes = &self.session.store.hashes;
        let (made, shelved) = match made {
            Made::Loose(record) => (record, None),
            Made::Delivered(entry) => (entry.record, Some(entry.folder)),
            Made::Keyed(entry) => {
                self.keep(&entry);
                (entry.record, Some(entry.folder))
            }
        };
        let mut record = self.record.lock().unwrap();
        for (output, parts) in made.outputs {
            let table = record.outputs.entry(output.clone()).or_default();
            for part in parts {
                let file = if part.is_matrix() {
                    Path::new(&output).with_extension(Matrix::EXTENSION)
                } else {
                    Path::new(&output).join(format!("part-{:06}.parquet", table.len()))
                };
                let to = self.draft.join(&file);
                match &shelved {
                    Some(folder) => disk::link_or_copy(&folder.join(&part.file), &to)?,
                    None => disk::rename(&self.draft.join(&part.file), &to)?,
                }
                hashes.vouch(&to, &part.hash)?;
                table.push(PartRecord { file, ..part });
            }
        }
        made.counts.into_iter().for_each(|(name, amount)| *record.counts.entry(name).or_default() += amount);
        for note in made.notes {
            if !record.notes.contains(&note) {
                record.notes.push(note);
            }
        }
        Ok(())
    }

    fn write_empty_outputs(self: &Arc<Self>) -> Result<()> {
        for &(_, schema) in &self.node().outputs {
            if !self.record.lock().unwrap().outputs.contains_key(&schema.name) {
                self.step(Need::Nothing, |_, part| part.write_empty(schema))?;
            }
        }
        Ok(())
    }
}
