use sensemill_base::Result;

use super::{Input, Job, Kind, Part, Settings, Tasks};

/// A kind that is nothing but its settings, and does its work in one piece. The constants are those of `Kind`.
pub trait OneTask: Settings + 'static {
    const NAME: &str;
    const VERSION: u32;
    const INPUTS: &[Input];
    const OUTPUTS: &[&str];
    const SEEDED: bool = false;
    const IMPORTS: bool = false;

    /// What its settings make it read beside `INPUTS`.
    fn more_inputs(&self) -> Vec<Input> {
        Vec::new()
    }

    /// May use all threads, through rayon.
    fn run(&self, job: &Job, part: &Part) -> Result<()>;
}

impl<K: OneTask> Kind for K {
    const NAME: &str = <K as OneTask>::NAME;
    const VERSION: u32 = <K as OneTask>::VERSION;
    const INPUTS: &[Input] = <K as OneTask>::INPUTS;
    const OUTPUTS: &[&str] = <K as OneTask>::OUTPUTS;
    const SEEDED: bool = <K as OneTask>::SEEDED;
    const IMPORTS: bool = <K as OneTask>::IMPORTS;
    type Settings = K;
    type Task = ();

    fn more_inputs(settings: &K) -> Vec<Input> {
        OneTask::more_inputs(settings)
    }

    fn open(settings: K, _: &Job) -> Result<Self> {
        Ok(settings)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        OneTask::run(self, job, part)
    }
}
