//! Pipelines and the runner that builds them. Knows no linguistics.

mod job;
mod kind;
mod settings;

pub use job::{InputFile, Job, Part, Tasks};
pub use kind::{Input, Kind, Registered, Source};
pub use settings::Settings;
pub(crate) use settings::settings;
