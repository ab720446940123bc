//! Text to sentences, tokens, lemmas, tags and dependencies.

mod annotate;
mod model;
mod shard;
mod tags;
mod tree;

pub use annotate::annotate;
pub use model::Model;
pub use shard::{Link, Sentence, SentenceSpan, Shard, TokenTypes};
pub use tags::{Pos, Relation};
pub use tree::{Tree, TreeWord};
