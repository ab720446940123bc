//! Records that cannot be found from the middle of a file, so that a piece holds them already decoded.

use sensemill_base::Result;
use serde::{Deserialize, Serialize};

use super::cut::Sizes;
use super::format::Format;
use super::options::Options;
use super::paragraphs::Paragraphs;
use super::piece::{Context, Piece};
use super::plain;
use super::register::Fields;
use super::tally::{Fault, NOT_UTF8, Tally};
use crate::formats::input::MAX_LINE_BYTES;

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    line: u32,
    /// Or why the row is malformed.
    #[serde(borrow)]
    id: Result<&'a str, &'a str>,
    text: &'a str,
    fields: Fields,
}

pub fn read(mut bytes: &[u8], options: &Options, paragraphs: &mut Paragraphs, tally: &mut Tally) -> Result<(), Fault> {
    while !bytes.is_empty() {
        let (Row { line, id, text, fields }, rest) =
            postcard::take_from_bytes(bytes).expect("a `Packer` wrote the rows");
        match id {
            Ok(id) => plain::read_record(line, (id, text, fields), options, paragraphs, tally)?,
            Err(cause) => tally.reject(line, "malformed records", text, cause)?,
        }
        bytes = rest;
    }
    Ok(())
}

/// Fills one piece.
pub struct Packer {
    sizes: Sizes,
    piece: Piece,
}

impl Packer {
    pub fn new(format: Format, options: &Options) -> Self {
        let context = Context { is_packed: true, ..Context::at_start(format) };
        let piece = Piece { first_line: 0, file_position: 0, context, bytes: Vec::new() };
        Self { sizes: Sizes { mean: options.piece_bytes }, piece }
    }

    /// Adds a record, and tells whether the piece is full.
    pub fn push(&mut self, line: u64, id: &[u8], text: &[u8], fields: Fields) -> bool {
        match (str::from_utf8(id), str::from_utf8(text)) {
            _ if text.len() > MAX_LINE_BYTES => self.push_malformed(line, b"", "the text is longer than 64 MiB"),
            (Ok(id), Ok(text)) => self.pack(line, Ok(id), text, fields),
            _ => self.push_malformed(line, text, NOT_UTF8),
        }
    }

    pub fn push_malformed(&mut self, line: u64, text: &[u8], cause: &str) -> bool {
        self.pack(line, Err(cause), &String::from_utf8_lossy(text), Fields::default())
    }

    fn pack(&mut self, line: u64, id: Result<&str, &str>, text: &str, fields: Fields) -> bool {
        if self.piece.bytes.is_empty() {
            self.piece.first_line = line;
        }
        let row = Row { line: (line - self.piece.first_line) as u32, id, text, fields };
        postcard::to_io(&row, &mut self.piece.bytes).expect("a vector takes any row");
        self.sizes.is_due(self.piece.bytes.len(), text.as_bytes())
    }

    pub fn finish(self, file_position: u64) -> Option<Result<Piece>> {
        (!self.piece.bytes.is_empty()).then_some(Ok(Piece { file_position, ..self.piece }))
    }
}
