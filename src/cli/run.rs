pub mod executor;
mod progress;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sensemill_base::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use self::progress::Printer;
pub use self::report::{Printed, columns};
use super::output::Output;
use crate::Run;

/// Build a pipeline's tables, running only the stages that are out of date
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    build: BuildArgs,
    /// Rerun the named stages, or all of them, even if they are fresh
    #[arg(long)]
    force: bool,
    /// Say what would run and why, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// What `run` and `sweep` share.
#[derive(clap::Args)]
pub struct BuildArgs {
    /// A built-in pipeline, such as `lexicon`, or a TOML file
    pipeline: String,
    /// Build only these stages or tables, and what they need
    #[arg(value_name = "STAGE")]
    targets: Vec<String>,
    /// The folder for the tables. With neither --corpus nor --input, its last inputs and settings are used
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A file, folder or glob of text; repeatable
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// Another input, such as `wordnet`, or a table to use in place of the stage that makes it; repeatable
    #[arg(long, value_name = "NAME=PATH", value_parser = assignment)]
    input: Vec<(String, String)>,
    /// Go without an input of the folder's build, such as `edits`; repeatable
    #[arg(long, value_name = "NAME")]
    drop: Vec<String>,
    /// Change a setting; repeatable. `sensemill init PIPELINE` lists them
    #[arg(long, value_name = "STAGE.KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// The seed of the stages that make random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// [default: every core, or under `make -j` the free job slots]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to allocate, such as 4G [default: 60% of the machine's or the container's]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<u64>,
    /// Share finished stages with other output folders through this one
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The folder for spill files [default: inside --out]
    #[arg(long, value_name = "DIR")]
    tmp: Option<PathBuf>,
    /// If another run holds the folder, wait for it to end
    #[arg(long)]
    wait: bool,
    /// How progress is written to standard error
    #[arg(long, value_enum, default_value_t)]
    progress: progress::Style,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    executor: executor::Args,
}

pub fn run(Args { build, force, dry_run }: Args, program: Option<PathBuf>) -> Result<()> {
    let (run, mut printer) = (Run { force, ..build.run(program)? }, build.printer());
    let show = |event| printer.show(event);
    let report = if dry_run || is_dry_make() { run.dry_run(show) } else { run.execute(show) };
    build.output.print(&Printed(&report?))
}

/// Make runs a line that starts with `+` even under `-n`, `-q` and `-t`. Its one-letter options are the first word here.
pub fn is_dry_make() -> bool {
    let flags = std::env::var("MAKEFLAGS").unwrap_or_default();
    let letters = flags.split(' ').next().unwrap_or_default();
    letters.chars().all(|letter| letter.is_ascii_alphabetic()) && letters.contains(['n', 'q', 't'])
}

impl BuildArgs {
    /// Call it before any file is opened.
    pub fn run(&self, program: Option<PathBuf>) -> Result<Run> {
        // SAFETY: no file is open yet, so the descriptors that make names are either its pipe or closed.
        let job_slots = unsafe { jobserver::Client::from_env_ext(true) }.client.ok().filter(|_| self.threads.is_none());
        let (expanded, stages): (Vec<_>, _) = self.targets.iter().cloned().partition(|word| self.is_corpus_file(word));
        let run = Run {
            stages,
            drop: self.drop.clone(),
            settings: self.set.iter().cloned().collect(),
            seed: self.seed,
            threads: self.threads.and_then(|threads| NonZeroUsize::new(threads.into())),
            memory: self.memory,
            job_slots,
            cache: self.cache.clone(),
            tmp: self.tmp.clone(),
            wait: self.wait,
            slurm: self.executor.slurm(program)?,
            stop: watch_signals()?,
            ..Run::new(&self.pipeline, &self.out)
        };
        let run = self.corpus.iter().cloned().chain(expanded.into_iter().map(PathBuf::from)).fold(run, Run::corpus);
        Ok(self.input.iter().fold(run, |run, (name, path)| run.input(name, path)))
    }

    pub fn printer(&self) -> Printer {
        Printer::new(self.progress)
    }

    /// A shell turns `--corpus *.txt` into one value and then what look like stages, but no stage has such a name.
    fn is_corpus_file(&self, word: &str) -> bool {
        !self.corpus.is_empty() && word.contains(['.', '/'])
    }
}

/// A second signal changes nothing: `timeout` and make send one to the process and one to its group.
fn watch_signals() -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|cause| Error::Failed(format!("cannot watch for signals: {cause}")))?;
    }
    Ok(flag)
}

fn assignment(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("it has no `=`".into())
}

pub fn setting(text: &str) -> Result<(String, String), String> {
    assignment(text).and_then(|pair| if pair.0.contains('.') { Ok(pair) } else { Err("it names no stage".into()) })
}

fn memory(text: &str) -> Result<u64, String> {
    const LEAST: u64 = 16_000_000;
    let bytes = text.parse::<bytesize::ByteSize>()?.as_u64();
    if bytes < LEAST { Err("the least is 16M; give a unit, as in 4G".into()) } else { Ok(bytes) }
}
