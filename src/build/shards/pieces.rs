//! The way back from the parsed corpus to the user's files: `shards` and `shard_pieces`.
//!
//! A shard is cached by its content, so `shard_pieces` knows nothing outside it. `shards` adds each piece's file, and
//! what came before it.

use sensemill_base::Result;
use sensemill_table::{Rows, Table};

use crate::formats::corpus::Extent;

/// Where a piece was cut from.
pub struct Origin {
    pub shard: u32,
    /// Its content hash.
    pub file: String,
    pub first_line: u64,
}

/// A row of `shards`.
pub struct Placed<'a> {
    origin: &'a Origin,
    line: i32,
    sentences: i32,
    tokens: i32,
    documents_before: i64,
    characters_before: i64,
}

pub fn write_extents(rows: Rows<Extent>) -> Result<()> {
    rows.int32("line", |extent| extent.line as i32)
        .int32("sentences", |extent| extent.sentences as i32)
        .int32("tokens", |extent| extent.tokens as i32)
        .int32("documents", |extent| extent.documents as i32)
        .int32("characters", |extent| extent.characters as i32)
        .bytes("offsets", |extent, bytes| _ = postcard::to_io(&extent.offsets, bytes).expect("a vector takes any row"))
        .write()
}

/// Joins each origin with its row of `shard_pieces`.
pub fn place<'a>(origins: &'a [Origin], shard_pieces: &Table) -> Result<Vec<Placed<'a>>> {
    let (mut placed, mut documents_before, mut characters_before) = (Vec::new(), 0, 0);
    for batch in shard_pieces.batches(&["line", "sentences", "tokens", "documents", "characters"]) {
        let batch = batch?;
        let columns = ["line", "sentences", "tokens", "documents", "characters"].map(|name| batch.int32(name));
        for (row, origin) in origins[placed.len()..].iter().enumerate().take(batch.len()) {
            let [line, sentences, tokens, documents, characters] = columns.map(|column| column[row]);
            if origin.first_line == 1 {
                characters_before = 0;
            }
            placed.push(Placed { origin, line, sentences, tokens, documents_before, characters_before });
            documents_before += i64::from(documents);
            characters_before = i64::from(characters) + if documents == 0 { characters_before } else { 0 };
        }
    }
    Ok(placed)
}

pub fn write_placed<'a>(rows: Rows<'a, Placed>, language: &'a str) -> Result<()> {
    rows.int32("shard", |piece| piece.origin.shard as i32)
        .text("file", |piece| &piece.origin.file)
        .int64("first_line", |piece| piece.origin.first_line as i64)
        .ids("language", |_| 0, move |_| language)
        .int64("sentences", |piece| piece.sentences.into())
        .int64("tokens", |piece| piece.tokens.into())
        .int32("shard_line", |piece| piece.line)
        .int64("documents_before", |piece| piece.documents_before)
        .int64("characters_before", |piece| piece.characters_before)
        .write()
}

/// The content hash of the file that a sentence came from, and its line there. `line` is that of its span.
pub fn origin(shards: &Table, shard: usize, line: u32) -> Result<Option<(String, u64)>> {
    // In a build of format 1, a shard is one piece.
    let has_pieces = shards.has_column("shard_line");
    let columns = ["shard", "file", "first_line", "shard_line"];
    let mut found = None;
    for batch in shards.batches(&columns[..3 + usize::from(has_pieces)]) {
        let batch = batch?;
        let start = |row: usize| if has_pieces { batch.int32("shard_line")[row] as u32 } else { 0 };
        let numbers = batch.int32("shard");
        if let Some(row) = (0..batch.len()).rfind(|&row| numbers[row] as usize == shard && start(row) <= line) {
            let first_line = batch.int64("first_line")[row] as u64;
            found = Some((batch.text("file").get(row).to_owned(), first_line + u64::from(line - start(row))));
        }
    }
    Ok(found)
}
