//! Reads the lexical-semantic resources that the program `sensemill` builds from a corpus, and clusters graphs.
//!
//! - [`Lexicon::open`] opens a build.
//! - [`Lexicon::look_up`] gives a word's senses, with their hypernyms, classes and links to WordNet.
//! - [`Lexicon::disambiguator`] chooses the senses of the words of a text.
//! - [`cluster`] clusters any weighted graph.

// From the top layer down; each imports only from below. They are private, so that the compiler finds dead code.
mod library;

mod cli;
mod serve;

mod run;

mod eval;
mod export;
mod lexicon;
mod stages;

mod build;
mod fetch;

mod formats;

mod counts;
mod curation;
mod disambiguate;
mod graph;
mod senses;
mod substitute;
mod taxonomy;
mod vectors;
mod wordnet;

mod schemas;

pub use export::{ExportOptions, Guard};
pub use lexicon::entry::{ClassEntry, Entry, Example, SenseEntry, Synset, Use};
pub use lexicon::wsd::{Answer, Clue, Disambiguator, Sense};
pub use library::{Lexicon, cluster};
pub use run::{Event, Pipeline, Progress, Report, Run, Slurm, Spread, StageReport, State, Sweep, Usage};
pub use run::{clean_cache, clean_folder, run_slurm_job, snapshot, status};
pub use sensemill_base::{Error, Result};
pub use sensemill_text::Pos;

/// What this package's own binary, tests and benchmarks need. It may change in any version.
#[doc(hidden)]
pub mod internals {
    pub use sensemill_base::{Grouped, Interner, Set, Strings};
    pub use sensemill_runner::Build;
    pub use sensemill_table::{Matrix, Schema, Table};
    pub use sensemill_text::{Model, Relation, Shard, annotate};

    pub use crate::build::Corpus;
    pub use crate::cli::main;
    pub use crate::formats::edits::read_edits;
    pub use crate::formats::input::Lines;
    pub use crate::formats::resource::read_path as read_resource;
    pub use crate::formats::tables::read as read_table;
}

/// Makes tests of that page's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
