//! The model that `sensemill wsd` would take, for the stages that disambiguate the corpus.

use sensemill_base::Result;
use sensemill_runner::{Input, Job};

use crate::build::Tables;
use crate::lexicon::wsd::{Model, corpus_model, has_centres};
use crate::stages::corpus;

/// Senses that were supplied, or found among neighbours alone, have no centres, and are told apart by `word_features`.
pub const INPUTS: &[Input] = &[
    corpus::SENTENCES,
    corpus::TOKEN_TYPES,
    corpus::DUPLICATES,
    corpus::TERMS,
    corpus::TERM_PLACES,
    Input::table("senses"),
    Input::table("sense_summary").optional(),
    Input::table("words").optional(),
    Input::table("sense_centres").optional(),
    Input::table("use_clusters").optional(),
    Input::table("cue_vectors").optional(),
    Input::table("word_features").optional(),
];

/// All of it is read.
pub fn open(job: &Job) -> Result<Box<dyn Model>> {
    corpus_model(Tables::of_job(INPUTS, job)?)
}

pub fn resident_memory(job: &Job) -> Result<u64> {
    let (table, bytes) =
        if has_centres(&Tables::of_job(INPUTS, job)?)? { ("sense_centres", 600) } else { ("word_features", 40) };
    Ok(rows(job, "senses")? * 50 + rows(job, table)? * bytes)
}

fn rows(job: &Job, table: &str) -> Result<u64> {
    Ok(job.optional_table(table)?.map_or(0, |table| table.rows() as u64))
}
