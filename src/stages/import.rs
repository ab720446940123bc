//! `--input TABLE=PATH`: the user's files, rewritten as the table that a stage would have made.

use std::ops::Range;

use sensemill_base::Result;
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};

use crate::formats::tables::{self, Sorted};

settings! { pub struct Settings {} }

pub struct Stage(Sorted);

impl Kind for Stage {
    const NAME: &str = "import";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[Input::files("files")];
    /// The one output is whichever table was supplied.
    const OUTPUTS: &[&str] = &[];
    type Settings = Settings;
    type Task = Range<usize>;

    fn open(_: Settings, job: &Job) -> Result<Self> {
        let paths: Vec<_> = job.files("files").iter().map(|file| file.path.as_path()).collect();
        tables::read(job.output_schema(), &paths).map(Self)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<Range<usize>>) -> Result<()> {
        tasks.extend(self.0.ranges())
    }

    fn run(&self, range: Range<usize>, job: &Job, part: &Part) -> Result<()> {
        super::supplied_rows::write(&self.0, job.output_schema(), range, part).map(drop)
    }

    fn finish(&self, job: &Job, _: &Part) -> Result<()> {
        for (reason, count) in &self.0.left_out {
            job.note(format!("left out {reason}: {count}"));
        }
        let merged = self.0.ranges().last().map_or(0, |last| last.end) - job.output(&job.output_schema().name)?.rows();
        if merged > 0 {
            job.note(format!("merged rows that repeat a key: {merged}"));
        }
        Ok(())
    }
}
