use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::OnceLock;

use sensemill_base::Result;
use sensemill_table::Table;
use serde::{Deserialize, Serialize};

use super::{Declared, Input, Job, Kind, Part, Settings, Tasks};

/// What `Kind::load` fills.
///
/// # Panics
/// If it is read before that.
pub struct Loaded<T>(OnceLock<T>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Loaded<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// Does nothing if an earlier round has filled it.
    pub fn fill(&self, load: impl FnOnce() -> Result<T>) -> Result<()> {
        if self.0.get().is_none() {
            self.0.set(load()?).ok();
        }
        Ok(())
    }
}

impl<T> Deref for Loaded<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.get().expect("the round is loaded before its tasks run")
    }
}

/// One task's part of some items whose number the planner need not know.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Slice {
    pub index: u32,
    of: u32,
}

impl Slice {
    /// One for every so many rows of a table, and at least one.
    pub fn all(table: &Table, rows_per_task: usize) -> impl Iterator<Item = Self> + use<> {
        Self::each_of(table.rows().div_ceil(rows_per_task))
    }

    /// That many, and at least one.
    pub fn each_of(count: usize) -> impl Iterator<Item = Self> {
        let of = count.max(1) as u32;
        (0..of).map(move |index| Self { index, of })
    }

    pub fn of(self, items: usize) -> Range<u32> {
        let start = |index: u32| (items as u64 * u64::from(index) / u64::from(self.of)) as u32;
        start(self.index)..start(self.index + 1)
    }
}

/// A kind that loads some tables, and whose tasks each take a range of its items. On a cluster only the jobs load it.
/// It is registered as `Ranges<Stage>`, and the constants are those of `Kind`.
pub trait ByRange: Sized + Send + Sync + 'static {
    const NAME: &str;
    const VERSION: u32;
    const INPUTS: &[Input];
    const OUTPUTS: &[&str];
    const SEEDED: bool = false;
    /// There is a task for every so many rows of the first input.
    const ROWS_PER_TASK: usize;
    const TASK_MEMORY: u64 = super::workers::TASK_MEMORY;
    type Settings: Settings + Clone;

    /// As `Kind::declare`. The first of `INPUTS` must stay among the inputs.
    fn declare(_settings: Self::Settings, _folder: &Path) -> Result<Option<Declared>, String> {
        Ok(None)
    }

    fn load(settings: Self::Settings, job: &Job) -> Result<Self>;

    fn items(&self) -> usize;

    fn run(&self, items: Range<u32>, job: &Job, part: &Part) -> Result<()>;

    fn finish(_job: &Job) -> Result<()> {
        Ok(())
    }

    fn resident_memory(_job: &Job) -> Result<u64> {
        Ok(super::kind::RESIDENT_MEMORY)
    }
}

pub struct Ranges<K: ByRange> {
    settings: K::Settings,
    kind: Loaded<K>,
}

impl<K: ByRange> Kind for Ranges<K> {
    const NAME: &str = K::NAME;
    const VERSION: u32 = K::VERSION;
    const INPUTS: &[Input] = K::INPUTS;
    const OUTPUTS: &[&str] = K::OUTPUTS;
    const SEEDED: bool = K::SEEDED;
    type Settings = K::Settings;
    type Task = Slice;

    fn declare(settings: K::Settings, folder: &Path) -> Result<Option<Declared>, String> {
        K::declare(settings, folder)
    }

    fn open(settings: K::Settings, _: &Job) -> Result<Self> {
        Ok(Self { settings, kind: Loaded::new() })
    }

    fn load(&self, _: usize, job: &Job) -> Result<()> {
        self.kind.fill(|| K::load(self.settings.clone(), job))
    }

    fn plan(&self, _: usize, job: &Job, tasks: &mut Tasks<Slice>) -> Result<()> {
        tasks.extend(Slice::all(&job.table(K::INPUTS[0].name)?, K::ROWS_PER_TASK))
    }

    fn run(&self, slice: Slice, job: &Job, part: &Part) -> Result<()> {
        self.kind.run(slice.of(self.kind.items()), job, part)
    }

    fn finish(&self, job: &Job, _: &Part) -> Result<()> {
        K::finish(job)
    }

    fn resident_memory(_: &K::Settings, job: &Job) -> Result<u64> {
        K::resident_memory(job)
    }

    fn task_memory(&self, _: usize) -> u64 {
        K::TASK_MEMORY
    }
}
