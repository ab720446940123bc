//! What a way of choosing senses must do.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use sensemill_base::Result;
use sensemill_text::Shard;

use crate::build::senses::Sense;
use crate::disambiguate::{Target, Verdict};

pub trait Model: Send + Sync {
    /// A choice for each target, in order, or none to abstain.
    fn choose(&self, shard: &Shard, targets: &[Target]) -> Result<Vec<Option<Choice>>>;

    /// Reads at once what `choose` would look up word by word. The choices stay the same.
    fn expect_long_text(&self) -> Result<()> {
        Ok(())
    }
}

/// What a model says of one target.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The senses that competed, in the order of the verdict's candidates.
    pub senses: Arc<[SharedSense]>,
    pub verdict: Verdict,
    /// The places in the sentence of a multiword term that the model found around the target.
    pub term: Option<Range<usize>>,
}

impl Choice {
    pub fn sense(&self) -> &SharedSense {
        &self.senses[self.verdict.best]
    }

    pub fn confidence(&self) -> f32 {
        self.verdict.confidences[self.verdict.best]
    }
}

/// A sense that many answers point to.
#[derive(Debug)]
pub struct SharedSense {
    sense: Sense,
    /// Its part of an answer's JSON, once one has been written.
    pub(super) json: OnceLock<Box<[u8]>>,
}

impl From<Sense> for SharedSense {
    fn from(sense: Sense) -> Self {
        Self { sense, json: OnceLock::new() }
    }
}

impl Deref for SharedSense {
    type Target = Sense;

    fn deref(&self) -> &Sense {
        &self.sense
    }
}

/// The targets of all-words disambiguation.
pub fn content_words(shard: &Shard) -> Vec<Target> {
    targets(shard, &shard.types.pos.iter().map(|pos| pos.is_content()).collect::<Vec<_>>())
}

/// The tokens of the types that are wanted.
pub(super) fn targets(shard: &Shard, is_wanted: &[bool]) -> Vec<Target> {
    let mut targets = Vec::new();
    for (sentence, span) in shard.spans.iter().enumerate() {
        let wanted = shard.tokens[span.range()].iter().enumerate().filter(|(_, token)| is_wanted[**token as usize]);
        targets.extend(wanted.map(|(at, _)| Target { sentence, at }));
    }
    targets
}
