//! Pipelines and the runner that builds them. Knows no linguistics.
//!
//! A `Request` is resolved into a `Plan`. Each stage of the plan has a `Recipe`, whose fingerprint names an entry on a
//! `Shelf`. A run makes the entries that are missing, then publishes a `Manifest` that points to all of them.

mod build;
mod by_range;
mod catalogue;
mod collect;
mod comparison;
mod continuity;
mod digest;
mod disk;
mod inputs;
mod job;
mod kind;
mod layout;
mod lock;
mod manifest;
mod one_task;
mod opened;
mod packed;
mod part;
mod pipeline_file;
mod plan;
mod progress;
mod recipe;
mod registered;
mod report;
mod request;
mod run;
mod settings;
mod shelf;
mod slurm;
mod snapshot;
mod spec;
mod stage;
mod store;
mod suggest;
mod survey;
mod tasks;
#[cfg(test)]
mod tests;
mod usage;
mod workers;

pub use build::Build;
pub use by_range::{ByRange, Loaded, Ranges, Slice};
pub use catalogue::Catalogue;
pub use collect::{clean_cache, clean_folder};
pub use inputs::InputFile;
pub use job::Job;
pub use kind::{Declared, Input, Kind, Source};
pub use layout::{check_names, check_outside_stores};
pub use manifest::{Manifest, StageRecord, TableRecord};
pub use one_task::OneTask;
pub use part::Part;
pub use progress::{Event, Observer, Progress};
pub use registered::Registered;
pub use report::{Report, StageReport, State};
pub use request::{CORPUS, Request};
pub use run::Runner;
pub use settings::{Settings, Values};
pub use slurm::{Slurm, work as run_slurm_job};
pub use spec::Spec;
pub use store::save_side_table;
pub use survey::status;
pub use tasks::Tasks;
pub use usage::Usage;
pub use workers::Limits;
