//! What a running stage sees of the runner.
#![allow(unused_variables)]

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::Result;
use crate::table::{Rows, Table};

pub struct InputFile {
    pub path: PathBuf,
    /// Of the content, in hexadecimal.
    pub hash: String,
    pub bytes: u64,
}

pub struct Job {}

impl Job {
    /// A required input table, by the kind's own name for it.
    pub fn table(&self, input: &str) -> Result<Table> {
        unimplemented!()
    }
    pub fn optional_table(&self, input: &str) -> Result<Option<Table>> {
        unimplemented!()
    }
    /// An input's files, ordered by content hash so that renaming changes nothing; none if it was not given.
    pub fn files(&self, input: &str) -> &[InputFile] {
        unimplemented!()
    }
    /// What earlier rounds wrote to one of the outputs.
    pub fn output(&self, output: &str) -> Result<Table> {
        unimplemented!()
    }
    pub fn seed(&self) -> u64 {
        unimplemented!()
    }
    /// A folder that the stage's tasks share, removed when the stage ends.
    pub fn scratch(&self) -> &Path {
        unimplemented!()
    }
    /// Tells the user something about the result. It is kept with the stage, and `status` repeats it.
    pub fn note(&self, text: impl Into<String>) {
        unimplemented!()
    }
    /// Adds to a figure that the run reports and the manifest keeps, such as `tokens`.
    pub fn count(&self, name: &str, amount: u64) {
        unimplemented!()
    }
    /// Keeps a small value for later runs of this kind with these settings.
    pub fn remember(&self, key: &str, value: &impl Serialize) -> Result<()> {
        unimplemented!()
    }
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        unimplemented!()
    }
}

/// Takes a round's tasks.
pub struct Tasks<T>(PhantomData<T>);

impl<T> Tasks<T> {
    /// Adds all of a round's tasks, so that progress knows their number.
    pub fn extend(&mut self, tasks: impl IntoIterator<Item = T>) -> Result<()> {
        unimplemented!()
    }
    /// For a plan that streams: the work in all, of which each pushed or reused task is `work`.
    pub fn expect_work(&mut self, work: u64) {
        unimplemented!()
    }
    /// Adds a task whose parts depend only on `key`, the kind and the settings, and so outlive this build.
    /// If they are cached it is not run. Waits while all threads are busy, as a task may hold much data.
    pub fn push_keyed(&mut self, key: &str, work: u64, task: T) -> Result<()> {
        unimplemented!()
    }
    pub fn is_cached(&self, key: &str) -> bool {
        unimplemented!()
    }
    /// Adds the cached parts of a keyed task.
    pub fn reuse(&mut self, key: &str, work: u64) -> Result<()> {
        unimplemented!()
    }
}

/// Where one task writes: at most one file for each output.
pub struct Part {}

impl Part {
    /// The task's place in its round, from 0.
    pub fn index(&self) -> usize {
        unimplemented!()
    }
    pub fn rows<'a, R>(&'a self, output: &str, rows: &'a [R]) -> Rows<'a, R> {
        unimplemented!()
    }
}
