//! Runs each round's tasks as Slurm job arrays. The run and its jobs share nothing but files.
//!
//! A stage has a work folder, named by its recipe, that outlives a run which stops. A job opens the stage once, runs its
//! share of the round, and shelves a receipt there for each task. A task is done when its receipt is there, whatever
//! Slurm says of the job; Slurm is asked only whether a job that still owes receipts is alive.

mod client;
mod cluster;
mod job;
mod order;
mod round;
mod settings;

pub use self::cluster::Cluster;
pub use self::job::work;
pub use self::settings::Slurm;
