//! Makes and keeps builds: the one way in for the command line and for programs.

mod advice;
mod cached_model;
mod catalogue;
mod folder;
mod request;
mod spool;
mod sweep;

pub use advice::{Advice, UnbuiltStage};
pub use catalogue::Pipeline;
pub use folder::{clean_cache, clean_folder, run_slurm_job, snapshot, status};
pub use request::Run;
pub use sensemill_runner::{Event, Progress, Report, Slurm, StageReport, State, Usage};
pub use sweep::{Spread, Sweep};
