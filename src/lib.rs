//! Builds lexical-semantic resources from a corpus, answers questions with them, and clusters graphs.
//!
//! - [`Run`] builds a pipeline's tables.
//! - [`Lexicon`] opens a build, and answers all that the commands do.
//! - [`score`] measures a lexicon against gold data.
//! - [`cluster`] clusters any weighted graph.

// Some readers and writers serve only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// From the top layer down; each imports only from below. They are private, so that the compiler finds dead code.
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod serve;

mod annotate;
mod cluster;
mod curate;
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
mod terms;
mod uses;
mod vectors;
mod wordnet;

mod named;
mod schemas;

pub use annotate::{Corpus, CorpusSummary, DocumentText, Parser, Texts};
pub use arrow_array::RecordBatch;
pub use build::classes::ClassEntry;
pub use build::projection::{Prediction, Predictions};
pub use build::senses::{Sense, Synset};
pub use build::stages::StageSummary;
pub use build::taxonomy::{Change, Taxonomy, TaxonomyEdge, Unplaced};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use cluster::cluster;
pub use curate::{Edit, EditsFile};
pub use eval::{Scores, score};
pub use export::{ExportOptions, Guard};
pub use lexicon::Lexicon;
pub use lexicon::difference::{Difference, HypernymPair, LabelledSense, Regrouping};
pub use lexicon::doubts::Doubt;
pub use lexicon::entry::groups::{BroadWord, Hyponym, Hyponyms, Page};
pub use lexicon::entry::network::{EgoNetwork, EgoNode};
pub use lexicon::entry::overview::{Distribution, Overview};
pub use lexicon::entry::relations::{Hypernym, Neighbor, Synonym};
pub use lexicon::entry::search::Completion;
pub use lexicon::entry::spelling::Word;
pub use lexicon::entry::word::{Entry, Example, SenseEntry, Unlinked, Use};
pub use lexicon::evidence::{EvidenceLimits, Explanation, Hypernymy, NeighborRank, Quote};
pub use lexicon::evidence::{LinkCandidate, PatternCount, SharedFeature, Step, Support, Verdict};
pub use lexicon::glossary::{Definition, GlossaryEntry, GlossaryTerms};
pub use lexicon::lines::{Breakdown, ChangedWord, Changes, SenseMix, SenseShare, Subcorpus};
pub use lexicon::lines::{Collocate, Contrast, ContrastedCollocate, Sketch, SketchOptions};
pub use lexicon::lines::{Concordance, ConcordanceLine, ConcordanceOptions, LineOrder, Selection};
pub use lexicon::similarity::{Comparison, Measure, Ranking, Similarity, SimilarityOptions};
#[cfg(feature = "sql")]
pub use lexicon::sql::SqlRows;
pub use lexicon::substitution::{Substitute, SubstituteOptions, SubstituteProgress, Substituter, Substitutes};
pub use lexicon::table::Table;
pub use lexicon::wsd::{Answer, Clue, Disambiguator, FeatureKind, Inventory, Method, Passage, Questions, WsdOptions};
pub use named::Named;
pub use run::{Advice, UnbuiltStage, clean_cache, clean_folder, run_slurm_job, snapshot, status};
pub use run::{Event, Pipeline, Progress, Report, Run, Slurm, Spread, StageReport, State, Sweep, Usage};
pub use sensemill_base::{Error, Result};
pub use sensemill_text::Pos;
pub use substitute::{Injection, Pattern, Precision, Query, Relation, View};
pub use terms::expansion::Expansion;

/// Makes tests of that page's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
