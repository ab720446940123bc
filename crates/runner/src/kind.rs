use std::path::{Path, PathBuf};

use sensemill_base::Result;
use sensemill_table::Schema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::request::PREVIOUS;
use super::workers::TASK_MEMORY;
use super::{Job, Part, Settings, Tasks};

pub(super) const RESIDENT_MEMORY: u64 = 64 << 20;

/// What a stage does. The runner opens it, then in each round plans its tasks and runs them, then finishes it.
///
/// Tasks share only files, and their boundaries depend only on the data: never on threads or memory.
pub trait Kind: Sized + Send + Sync + 'static {
    const NAME: &str;
    /// Raise it whenever the same inputs and settings would give other rows.
    const VERSION: u32;
    const INPUTS: &[Input];
    /// Each is a file in `schemas/`; the first is the main one. With none, the kind writes the table that its stage is
    /// named after: see `Job::output_schema`.
    const OUTPUTS: &[&str];
    /// A round starts when the one before it has ended, and can read what that spilled: see `Part::spill`.
    const ROUNDS: usize = 1;
    /// Whether `--seed` changes the rows.
    const SEEDED: bool = false;
    /// Whether it reads the user's files itself when they replace its main table. It then has one input, `files`.
    const IMPORTS: bool = false;

    type Settings: Settings;
    type Task: Serialize + DeserializeOwned;

    /// What its settings make it read beside `INPUTS`.
    fn more_inputs(_settings: &Self::Settings) -> Vec<Input> {
        Vec::new()
    }

    /// For a kind whose settings name its inputs and outputs, in place of the constants above.
    /// `folder` is the pipeline file's.
    fn declare(_settings: Self::Settings, _folder: &Path) -> Result<Option<Declared>, String> {
        Ok(None)
    }

    /// Runs once in the process that plans, and in each job of a cluster.
    fn open(settings: Self::Settings, job: &Job) -> Result<Self>;

    /// For a kind whose number of rounds depends on its settings or its executor.
    fn rounds(&self) -> usize {
        Self::ROUNDS
    }

    /// Fills the `Loaded` fields that only the round's tasks need, in each process that runs any.
    fn load(&self, _round: usize, _job: &Job) -> Result<()> {
        Ok(())
    }

    /// Tasks start to run while this is still planning. Their order is the order of their parts. A run that resumes
    /// plans every round again.
    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Self::Task>) -> Result<()>;

    fn run(&self, task: Self::Task, job: &Job, part: &Part) -> Result<()>;

    /// Runs in the process that planned, after the last round. An output that nothing wrote becomes an empty table.
    fn finish(&self, _job: &Job, _part: &Part) -> Result<()> {
        Ok(())
    }

    /// The bytes that `open` will hold until the stage ends, buffers aside. Stages that do not fit together wait.
    fn resident_memory(_settings: &Self::Settings, _job: &Job) -> Result<u64> {
        Ok(RESIDENT_MEMORY)
    }

    /// The most bytes that one task of a round holds, buffers aside. Tasks that do not fit together wait.
    fn task_memory(&self, _round: usize) -> u64 {
        TASK_MEMORY
    }
}

pub struct Declared {
    pub inputs: Vec<Input>,
    pub outputs: Vec<&'static Schema>,
    pub seeded: bool,
}

/// Something that a kind reads.
#[derive(Clone, Copy)]
pub struct Input {
    pub name: &'static str,
    pub source: Source,
    pub optional: bool,
    /// For files that the user may not have: without them the stage is skipped, and the run prints this.
    pub how_to_get: Option<&'static str>,
    /// Whether the stage writes its files' names, so that renaming one makes it stale. Only its planner knows them.
    pub reads_names: bool,
    /// Finds a second file that a given one is read with, so that a change to it is noticed too.
    pub companion: fn(&Path) -> Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Another stage's output, or a table that the user supplies in its place.
    Table,
    /// The user's files, folders or globs. A name with a `/` is itself their path, from the pipeline file's folder.
    Files,
    /// These tables of another build, or of the one that the run replaces.
    Build(&'static [&'static str]),
    /// See `Input::PREVIOUS`.
    Previous,
}

impl Input {
    /// The stage's own main table as it last was, for its ids: see `Job::previous`. It comes from the build that the
    /// run replaces, and then never makes the stage stale, or from `--input previous=DIR`.
    pub const PREVIOUS: Self = Self { source: Source::Previous, ..Self::files(PREVIOUS).optional() };

    pub const fn table(name: &'static str) -> Self {
        Self { name, source: Source::Table, optional: false, how_to_get: None, reads_names: false, companion: |_| None }
    }

    pub const fn files(name: &'static str) -> Self {
        Self { source: Source::Files, ..Self::table(name) }
    }

    pub const fn build(name: &'static str, tables: &'static [&'static str]) -> Self {
        Self { source: Source::Build(tables), ..Self::table(name) }
    }

    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub const fn with_names(self) -> Self {
        Self { reads_names: true, ..self }
    }

    pub const fn with_companion(self, companion: fn(&Path) -> Option<PathBuf>) -> Self {
        Self { companion, ..self }
    }

    pub const fn or_skip(self, how_to_get: &'static str) -> Self {
        Self { how_to_get: Some(how_to_get), ..self }
    }
}
