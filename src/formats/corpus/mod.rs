//! Users' corpora. A file is cut into pieces by its content, and each piece is decoded apart from the others.

mod cut;
mod paragraphs;
mod plain;
mod tally;
mod tokenized;

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use self::cut::Cutter;
use self::paragraphs::Paragraphs;
pub use self::tally::Tally;
use crate::base::Result;
use crate::text::{Model, Shard};

/// How to read a corpus.
pub struct Options {
    pub tokenized: bool,
    pub skip_bad: bool,
    /// The mean size of a piece.
    pub piece_bytes: usize,
}

/// Whole records of one file.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// The line or row of the file at which it starts, from 1. Only messages depend on it.
    pub first_line: u64,
    bytes: Vec<u8>,
}

/// Why a piece cannot be read, at a line of the piece, from 0.
#[derive(Debug)]
pub struct Fault {
    pub line: u32,
    pub cause: String,
}

/// The pieces of a file, in order. An empty file has none.
pub fn pieces(path: &Path, options: &Options) -> Result<impl Iterator<Item = Result<Piece>> + use<>> {
    let mut cutter = Cutter::open(path, options.piece_bytes)?;
    Ok(std::iter::from_fn(move || cutter.next_piece().transpose()))
}

impl Piece {
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Stands for all that `read` depends on.
    pub fn key(&self) -> String {
        format!("{:032x}-{}", xxh3_128(&self.bytes), u8::from(self.first_line == 1))
    }

    pub fn read(mut self, options: &Options, model: Option<&Model>) -> Result<(Shard, Tally), Fault> {
        let mut tally = Tally::new(options.skip_bad);
        let text = tally.checked_text(&mut self.bytes)?;
        let shard = if options.tokenized {
            tokenized::split(text)
        } else {
            let mut paragraphs = Paragraphs::default();
            plain::read_lines(text, &mut paragraphs);
            paragraphs.annotate(model)
        };
        tally.add(Tally::DOCUMENTS, plain::count_blocks(&shard, self.first_line == 1));
        tally.add(Tally::SENTENCES, shard.spans.len());
        tally.add(Tally::TOKENS, shard.tokens.len());
        Ok((shard, tally))
    }
}
