//! Text to sentences, tokens, lemmas, tags and dependencies.

mod shard;
mod tags;

pub use shard::{Link, Sentence, SentenceSpan, Shard, TokenTypes};
pub use tags::{Pos, Relation};
