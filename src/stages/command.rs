//! The user's own program as a stage: it gets the folders of its tables, and writes one Parquet file for each output.

mod outputs;
mod program;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_runner::{Declared, Input, Job, Kind, Part, Tasks, settings};

use self::outputs::Output;

const SEED: &str = "{seed}";
/// Of what a program that succeeds has printed.
const NOTED_LINES: usize = 5;

settings! {
    pub struct Settings {
        /// The program and its arguments, run with no shell in the pipeline file's folder. `{TABLE}` is the folder of a
        /// table that it reads, or the Parquet file of one that it writes; `{seed}` is the seed.
        run: Vec<String> = Vec::new(),
        /// The tables that it reads.
        reads: Vec<String> = Vec::new(),
        /// Files, folders or globs whose change reruns it. An argument that names a file is one already.
        files: Vec<String> = Vec::new(),
        /// The tables that it writes, each `{ table = "NAME", columns = ["COLUMN TYPE", ...] }`, with no columns for
        /// one of sensemill's own tables.
        writes: Vec<Output> = Vec::new(),
    }
}

pub struct Stage(Settings);

impl Kind for Stage {
    const NAME: &str = "command";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[];
    const OUTPUTS: &[&str] = &[];
    type Settings = Settings;
    type Task = ();

    fn declare(Settings { run, reads, files, writes }: Settings, folder: &Path) -> Result<Option<Declared>, String> {
        if run.is_empty() || writes.is_empty() {
            return Err("a command needs `run` and `writes`".into());
        }
        if let Some(Output { table, .. }) = writes.iter().find(|output| reads.contains(&output.table)) {
            return Err(format!(
                "it both reads and writes `{table}`; give the earlier table another name with `outputs`"
            ));
        }
        let named = run.iter().filter(|argument| folder.join(argument).is_file());
        // Kinds name their inputs by constants, and a pipeline is read a few times in a process at most.
        let file = |path: &String| Input::files(Path::new(".").join(path).display().to_string().leak());
        let tables = reads.into_iter().map(|table| Input::table(table.leak()));
        Ok(Some(Declared {
            inputs: tables.chain(files.iter().chain(named).map(file)).collect(),
            outputs: writes.iter().map(Output::schema).collect::<Result<_, _>>()?,
            seeded: run.iter().any(|argument| argument.contains(SEED)),
        }))
    }

    fn open(settings: Settings, _: &Job) -> Result<Self> {
        Ok(Self(settings))
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let scratch = std::path::absolute(job.scratch()).map_err(|cause| Error::Failed(cause.to_string()))?;
        let file_of = |table: &str| scratch.join(format!("{table}.parquet"));
        let read = self.0.reads.iter().filter_map(|table| Some((table, job.table_folder(table)?.to_owned())));
        let written = job.output_schemas().map(|schema| (&schema.name, file_of(&schema.name)));
        let places: BTreeMap<&String, PathBuf> = read.chain(written).collect();
        let fill = |argument: &String| {
            let seeded = if argument.contains(SEED) {
                argument.replace(SEED, &job.seed().to_string())
            } else {
                argument.clone()
            };
            places
                .iter()
                .fold(seeded, |text, (table, path)| text.replace(&format!("{{{table}}}"), &path.to_string_lossy()))
        };
        let arguments: Vec<String> = self.0.run.iter().map(fill).collect();
        let printed = program::run(&arguments, job.pipeline_folder(), &scratch.join("printed.log"), || job.go_on())?;
        printed[printed.len().saturating_sub(NOTED_LINES)..].iter().for_each(|line| job.note(line));
        for schema in job.output_schemas() {
            let (table, path) = (&schema.name, file_of(&schema.name));
            if !path.is_file() {
                return Err(Error::Failed(format!("`{}` wrote no Parquet file at `{{{table}}}`", arguments[0])));
            }
            // The file goes with the run, so its path would help nobody.
            outputs::take(schema, &path, job, part).map_err(|error| match error {
                Error::BadFile { cause, .. } => {
                    Error::Failed(format!("the table `{table}` that `{}` wrote: {cause}", arguments[0]))
                }
                other => other,
            })?;
        }
        Ok(())
    }
}
