use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::ThreadPoolBuilder;
use sensemill_base::{Error, Result};
use sensemill_runner::{CORPUS, Event, Limits, Observer, Report, Request, Runner, Slurm};

use super::cached_model::add_cached_model;
use super::catalogue::CATALOGUE;

/// A request to build a pipeline's tables, with the options of `sensemill run`.
///
/// A run has threads and a memory budget of its own, and installs no signal handler, so several may go on in one process.
///
/// ```no_run
/// let mut run = sensemill::Run::new("lexicon", "build").corpus("texts").set("thesaurus.neighbors", 50);
/// run.memory = Some(2 << 30);
/// let report = run.execute(|event| eprintln!("{event:?}"))?;
/// println!("{} stages", report.stages.len());
/// # Ok::<(), sensemill::Error>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Run {
    /// A built-in pipeline, such as `lexicon`, or a TOML file.
    pub pipeline: String,
    /// The folder for the tables.
    pub out: PathBuf,
    /// The stages or tables to build, with what they need. With none, all that need no asking for.
    pub stages: Vec<String>,
    /// Files, folders or globs for each input. With none, the folder's last inputs and settings are used.
    pub inputs: BTreeMap<String, Vec<PathBuf>>,
    /// Inputs of the folder's build to go without. A run that leaves out its edits, terms, pins, patterns or model is
    /// refused unless they are named here.
    pub drop: Vec<String>,
    /// From `STAGE.KEY` to a value, as it is typed after `--set`.
    pub settings: BTreeMap<String, String>,
    /// For the stages that make random choices; 0 by default.
    pub seed: Option<u64>,
    /// Reruns `stages`, or all, even if they are fresh.
    pub force: bool,
    /// One for each core by default.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes to allocate; by default 60% of the machine's or the container's.
    pub memory: Option<u64>,
    /// Make's job slots. Each thread but the first waits for one.
    pub job_slots: Option<jobserver::Client>,
    /// A folder through which output folders share finished stages.
    pub cache: Option<PathBuf>,
    /// The folder for spill files; by default inside `out`.
    pub tmp: Option<PathBuf>,
    /// Waits for another run that holds the folder, and does not fail.
    pub wait: bool,
    /// Runs tasks as Slurm jobs. The program must then pass their arguments to [`crate::run_slurm_job`].
    pub slurm: Option<Slurm>,
    /// Set it, from any thread, and the run ends with [`Error::Interrupted`]. The same run resumes.
    pub stop: Arc<AtomicBool>,
}

impl Run {
    /// A run of all of a pipeline, with no input as yet.
    pub fn new(pipeline: impl Into<String>, out: impl Into<PathBuf>) -> Self {
        Self { pipeline: pipeline.into(), out: out.into(), ..Self::default() }
    }

    /// Adds a file, folder or glob of text.
    pub fn corpus(self, path: impl Into<PathBuf>) -> Self {
        self.input(CORPUS, path)
    }

    /// Adds a path to an input, such as `wordnet`, or supplies a table in place of the stage that makes it.
    pub fn input(mut self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.inputs.entry(name.to_owned()).or_default().push(path.into());
        self
    }

    /// Changes a setting, which is named `STAGE.KEY`.
    pub fn set(mut self, setting: &str, value: impl ToString) -> Self {
        self.settings.insert(setting.to_owned(), value.to_string());
        self
    }

    /// Runs the stages that are out of date, and publishes the build. `observe` is called on this thread.
    pub fn execute(&self, mut observe: impl FnMut(Event)) -> Result<Report> {
        let (runner, request) = self.prepare(&mut observe)?;
        runner.run(&request, &mut observe)
    }

    /// Says what would run and why, and changes nothing.
    pub fn dry_run(&self, mut observe: impl FnMut(Event)) -> Result<Report> {
        let (runner, request) = self.prepare(&mut observe)?;
        on_threads(&runner, || runner.dry_run(&request))
    }

    pub(super) fn prepare(&self, observe: Observer) -> Result<(Runner, Request)> {
        let Self { pipeline, out, stages, inputs, drop, settings, seed, force, .. } = self.clone();
        for (name, paths) in &inputs {
            if paths.is_empty() || paths.iter().any(|path| path.as_os_str().is_empty()) {
                return Err(Error::Usage(format!("--input {name}= has no path; to go without it, pass --drop {name}")));
            }
        }
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let memory = self.memory.unwrap_or_else(Limits::default_memory);
        let runner = Runner {
            catalogue: &CATALOGUE,
            folder: out,
            targets: stages,
            force,
            dropped: drop,
            cache: self.cache.clone(),
            tmp: self.tmp.clone(),
            wait: self.wait,
            limits: Limits { threads, memory, jobserver: self.job_slots.clone() },
            slurm: self.slurm.clone(),
            interrupt: self.stop.clone(),
        };
        let mut request = runner.complete(Request { pipeline, inputs, settings, seed }, observe)?;
        add_cached_model(&runner, &mut request, observe);
        Ok((runner, request))
    }
}

/// Keeps work that is no stage's to the run's number of threads.
pub(super) fn on_threads<T: Send>(runner: &Runner, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = ThreadPoolBuilder::new().num_threads(runner.limits.threads).build();
    pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))?.install(work)
}
