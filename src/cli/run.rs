pub mod executor;
mod progress;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sensemill_base::{Error, Result};
use sensemill_runner::{Build, Limits, Request, Runner};
use signal_hook::consts::{SIGINT, SIGTERM};

use self::progress::Printer;
pub use self::report::{Printed, columns};
use super::output::Output;
use crate::stages::KINDS;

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

pub fn run(Args { build, force, dry_run }: Args) -> Result<()> {
    let (runner, mut printer) = (Runner { force, ..build.runner()? }, build.printer());
    let request = build.request(&mut printer)?;
    let report =
        if dry_run { runner.dry_run(&request) } else { runner.run(&request, &mut |event| printer.show(event)) };
    build.output.print(&Printed(&report?))
}

impl BuildArgs {
    pub fn request(&self, printer: &mut Printer) -> Result<Request> {
        let settings = self.set.iter().cloned().collect();
        let mut request = Request { pipeline: self.pipeline.clone(), settings, seed: self.seed, ..Request::default() };
        let expanded = self.targets.iter().filter(|word| self.is_corpus_file(word)).map(PathBuf::from);
        let corpus = self.corpus.iter().cloned().chain(expanded).map(|path| ("corpus", path));
        for (name, path) in corpus.chain(self.input.iter().map(|(name, path)| (name.as_str(), path.into()))) {
            if path.as_os_str().is_empty() {
                return Err(Error::Usage(format!("--input {name}= has no path")));
            }
            request.inputs.entry(name.to_owned()).or_default().push(path);
        }
        let earlier = if request.inputs.is_empty() { Build::find(&self.out)? } else { None };
        let Some(earlier) = earlier else { return request.absolute() };
        let request = request.absolute()?.inheriting(Request::of(&earlier));
        printer.note(format!("using the folder's inputs and settings: {request}"));
        Ok(request)
    }

    /// Call it before any file is opened.
    pub fn runner(&self) -> Result<Runner> {
        // SAFETY: no file is open yet, so the descriptors that make names are either its pipe or closed.
        let jobserver = unsafe { jobserver::Client::from_env_ext(true) }.client.ok().filter(|_| self.threads.is_none());
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.map_or_else(cores, usize::from);
        Ok(Runner {
            kinds: KINDS,
            folder: self.out.clone(),
            targets: self.targets.iter().filter(|word| !self.is_corpus_file(word)).cloned().collect(),
            force: false,
            cache: self.cache.clone(),
            tmp: self.tmp.clone(),
            wait: self.wait,
            limits: Limits { threads, memory: self.memory.unwrap_or_else(Limits::default_memory), jobserver },
            slurm: self.executor.slurm()?,
            interrupt: watch_signals()?,
        })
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
