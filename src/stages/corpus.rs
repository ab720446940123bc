//! The inputs of every stage that reads the parsed corpus.

use sensemill_base::Result;
use sensemill_runner::{Input, Job};

use crate::build::Corpus;

pub const SENTENCES: Input = Input::table("sentences");
pub const TOKEN_TYPES: Input = Input::table("token_types");
pub const SHARDS: Input = Input::table("shards");
pub const SHARD_PIECES: Input = Input::table("shard_pieces");
pub const DUPLICATES: Input = Input::table("duplicates").optional();
pub const TERMS: Input = Input::table("multiwords").optional();
pub const TERM_PLACES: Input = Input::table("term_places").optional();

/// The corpus without its repeated sentences. Needs `SENTENCES`, `TOKEN_TYPES` and `DUPLICATES`.
pub fn open_unmerged(job: &Job) -> Result<Corpus> {
    Corpus::new(job.table("sentences")?, job.table("token_types")?).without(job.optional_table("duplicates")?)
}

/// The same, with each term as one token. Needs `TERMS` too, and is quicker with `TERM_PLACES`.
pub fn open(job: &Job) -> Result<Corpus> {
    open_unmerged(job)?.merging(job.optional_table(TERMS.name)?, job.optional_table(TERM_PLACES.name)?)
}
