//! The model that `sensemill wsd` would take, for the stages that disambiguate the corpus.

use std::sync::Arc;

use sensemill_base::Result;
use sensemill_runner::{Input, Job};

use crate::build::Tables;
use crate::lexicon::wsd::{Model, corpus_model};
use crate::stages::corpus;

/// Senses that were supplied, or found among neighbours alone, have no centres, and are told apart by `word_features`.
pub const INPUTS: &[Input] = &[
    corpus::SENTENCES,
    corpus::TOKEN_TYPES,
    corpus::DUPLICATES,
    corpus::TERMS,
    Input::table("senses"),
    Input::table("sense_summary").optional(),
    Input::table("words").optional(),
    Input::table("sense_centres").optional(),
    Input::table("use_clusters").optional(),
    Input::table("cue_vectors").optional(),
    Input::table("word_features").optional(),
];

/// Centres are read once and in order, so little of them need be kept.
const SEQUENTIAL_CACHE: usize = 32 << 20;

pub fn open(job: &Job) -> Result<Box<dyn Model>> {
    let tables = Tables::of_job(INPUTS, job)?;
    let has_centres = rows(job, "sense_centres")? > 0;
    corpus_model(&Arc::new(if has_centres { tables.with_cache_of(SEQUENTIAL_CACHE) } else { tables }))
}

pub fn resident_memory(job: &Job) -> Result<u64> {
    let centres = rows(job, "sense_centres")?;
    Ok(rows(job, "senses")? * 50 + if centres > 0 { centres * 600 } else { rows(job, "word_features")? * 40 })
}

fn rows(job: &Job, table: &str) -> Result<u64> {
    Ok(job.optional_table(table)?.map_or(0, |table| table.rows() as u64))
}
