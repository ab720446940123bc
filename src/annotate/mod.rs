//! Parses and tags texts that are in no build: a corpus's files, or texts in memory.

mod batches;
mod columns;
mod corpus;
mod parser;
mod stream;
mod tags;
mod texts;

pub use batches::Texts;
pub use corpus::{Corpus, CorpusSummary};
pub use parser::Parser;
pub use texts::DocumentText;
