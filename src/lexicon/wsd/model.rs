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

    /// The same choices, sooner, since they need have no reasons. A target that gets none is left out.
    fn decide(&self, shard: &Shard, targets: &[Target], take: &mut dyn FnMut(Target, Decision)) -> Result<()> {
        let choices = targets.iter().zip(self.choose(shard, targets)?);
        choices.for_each(|(&target, choice)| choice.iter().for_each(|choice| take(target, choice.decision())));
        Ok(())
    }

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

/// The same, lent for a moment. Threads that count their shares in a frequent word's senses would wait for each other.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub senses: &'a [SharedSense],
    pub verdict: &'a Verdict,
    pub term: Option<&'a Range<usize>>,
}

impl Choice {
    pub fn decision(&self) -> Decision<'_> {
        Decision { senses: &self.senses, verdict: &self.verdict, term: self.term.as_ref() }
    }

    pub fn sense(&self) -> &SharedSense {
        self.decision().sense()
    }

    pub fn confidence(&self) -> f32 {
        self.decision().confidence()
    }
}

impl<'a> Decision<'a> {
    pub fn sense(self) -> &'a SharedSense {
        &self.senses[self.verdict.best]
    }

    pub fn confidence(self) -> f32 {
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

/// The targets in parts of `size` or a few more. A part has whole paragraphs, so it can be answered by itself.
pub fn in_paragraphs<'a>(shard: &Shard, mut targets: &'a [Target], size: usize) -> Vec<&'a [Target]> {
    let (line, mut parts) = (|target: &Target| shard.spans[target.sentence].line, Vec::new());
    while let Some(last) = targets[..size.min(targets.len())].last().map(line) {
        parts.extend(targets.split_off(..targets.partition_point(|target| line(target) <= last)));
    }
    parts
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
