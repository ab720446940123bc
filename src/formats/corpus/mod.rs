//! Users' corpora. A file is cut into pieces by its content, and each piece is decoded apart from the others.

mod conll;
mod cut;
mod format;
mod json_lines;
pub mod language;
mod markup;
mod mediawiki;
mod other_files;
mod paragraphs;
mod plain;
mod rows;
mod rst;
mod tagged;
mod tally;
mod tokenized;
mod vertical;
mod wikitext;

use std::path::Path;

use sensemill_base::Result;
use sensemill_text::{Model, Shard};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

pub use self::format::Format;
pub use self::other_files::{Choice, choose_files};
use self::paragraphs::Paragraphs;
pub use self::tally::Tally;
use super::input;

/// How to read a corpus.
#[derive(Clone)]
pub struct Options {
    pub format: Format,
    pub column: String,
    /// Empty for none.
    pub id_column: String,
    pub tokenized: bool,
    pub skip_bad: bool,
    /// The mean size of a piece.
    pub piece_bytes: usize,
}

/// Whole records of one file.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// The line or row of the file at which it starts, from 1.
    pub first_line: u64,
    /// How much of the file, as it is stored, had been read at its end.
    pub file_position: u64,
    format: Format,
    /// The line of an earlier piece that opened the document in which this one starts.
    open_document: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// Why a piece cannot be read, at a line of the piece, from 0.
#[derive(Debug)]
pub struct Fault {
    pub line: u32,
    pub cause: String,
}

enum Content {
    Running(Paragraphs),
    Finished(Shard),
}

/// The pieces of a file, in order. An empty file has none.
pub fn pieces(path: &Path, options: &Options) -> Result<Box<dyn Iterator<Item = Result<Piece>>>> {
    let head = input::read_head(path)?;
    Ok(match options.format.resolve(path, &head, &options.column)? {
        _ if head.trim().is_empty() && head.len() < 1 << 10 => Box::new(std::iter::empty()),
        Format::Parquet => Box::new(rows::of_parquet(path, options)?),
        format @ (Format::Csv | Format::Tsv) => Box::new(rows::of_delimited(path, &head, format, options)?),
        format => Box::new(cut::Cutter::open(path, format, options.piece_bytes)?),
    })
}

impl Piece {
    /// Stands for all that `read` depends on, apart from its arguments.
    pub fn key(&self) -> String {
        let context = format!("{:?} {} {}", self.format, self.first_line == 1, self.open_document);
        format!("{:032x}{:016x}", xxh3_128(&self.bytes), xxh3_64(context.as_bytes()))
    }

    pub fn read(self, options: &Options, model: Option<&Model>) -> Result<(Shard, Tally), Fault> {
        let mut tally = Tally::new(options.skip_bad);
        let (format, opens_file) = (self.format, self.first_line == 1);
        let shard = match self.decode(options, &mut tally)? {
            Content::Running(paragraphs) if options.tokenized => paragraphs.split_on_spaces(),
            Content::Running(paragraphs) => paragraphs.annotate(model),
            Content::Finished(shard) => shard,
        };
        match format {
            Format::Text => tally.add(Tally::DOCUMENTS, plain::count_blocks(&shard, opens_file)),
            // A file that marks no documents is one.
            _ if opens_file && !shard.spans.is_empty() => _ = tally.counts.entry(Tally::DOCUMENTS).or_insert(1),
            _ => {}
        }
        tally.add(Tally::SENTENCES, shard.spans.len());
        tally.add(Tally::TOKENS, shard.tokens.len());
        Ok((shard, tally))
    }

    fn decode(mut self, options: &Options, tally: &mut Tally) -> Result<Content, Fault> {
        if matches!(self.format, Format::Csv | Format::Tsv | Format::Parquet) {
            return rows::read(&self.bytes, options, tally).map(Content::Running);
        }
        let text = tally.checked_text(&mut self.bytes)?;
        Ok(match self.format {
            Format::Conll => Content::Finished(conll::read(text, &self.open_document, options, tally)?),
            Format::Vertical => Content::Finished(vertical::read(text, &self.open_document, options, tally)?),
            Format::Jsonl => Content::Running(json_lines::read(text, options, tally)?),
            Format::Mediawiki => Content::Running(mediawiki::read(text, options, tally)?),
            Format::Html => Content::Running(markup::read_html(text, tally)),
            Format::Markdown => Content::Running(markup::read_markdown(text, tally)),
            Format::Rst => Content::Running(rst::read(text, tally)),
            Format::Leipzig => Content::Running(plain::read_leipzig(text, options, tally)?),
            Format::Wrapped if !options.tokenized => Content::Running(plain::read_wrapped(text)),
            _ if options.tokenized => Content::Finished(tokenized::split(text)),
            _ => Content::Running(plain::read_lines(text)),
        })
    }
}
