//! The corpus with each token's document and characters, for the stages that write those.

use sensemill_base::Result;
use sensemill_runner::{Input, Job};
use sensemill_text::Shard;

use crate::build::Corpus;
use crate::build::documents::{DocumentIds, Documents};
use crate::build::shards::pieces::Pieces;
use crate::disambiguate::Target;
use crate::formats::corpus::Places;
use crate::stages::corpus::{self, SHARD_PIECES, SHARDS};

/// Besides those of the corpus.
pub const INPUTS: [Input; 3] = [Input::table("documents").optional(), SHARDS.optional(), SHARD_PIECES.optional()];

pub struct PlacedCorpus {
    corpus: Corpus,
    /// None in a pipeline that has no `documents`.
    origins: Option<(Documents, Pieces)>,
}

pub struct PlacedShard {
    pub shard: Shard,
    places: Option<(DocumentIds, Places)>,
}

impl PlacedCorpus {
    pub fn open(job: &Job) -> Result<Self> {
        let origins = |table| Ok((Documents(table), Pieces::read(&job.table("shards")?, job.table("shard_pieces")?)?));
        Ok(Self { corpus: corpus::open(job)?, origins: job.optional_table("documents")?.map(origins).transpose()? })
    }

    pub fn shard_count(&self) -> usize {
        self.corpus.shard_count()
    }

    pub fn shard(&self, index: usize) -> Result<PlacedShard> {
        let Some((documents, pieces)) = &self.origins else {
            return Ok(PlacedShard { shard: self.corpus.shard(index)?, places: None });
        };
        let (shard, places) = self.corpus.placed_shard(index, pieces)?;
        Ok(PlacedShard { shard, places: Some((documents.of_shard(&places)?, places)) })
    }
}

impl PlacedShard {
    /// Its number, for `id`.
    pub fn document(&self, target: Target) -> u32 {
        self.places.as_ref().map_or(0, |(_, places)| places.documents[target.sentence])
    }

    /// Empty with no `documents`.
    pub fn id(&self, document: u32) -> &str {
        self.places.as_ref().map_or("", |(ids, _)| ids.get(document))
    }

    /// The start and the end; -1 with no `documents`.
    pub fn characters(&self, target: Target) -> [i64; 2] {
        let characters = self.places.as_ref().map(|(_, places)| &places.characters[target.token(&self.shard)]);
        characters.map_or([-1; 2], |it| [it.start as i64, it.end as i64])
    }
}
