//! The way back from the parsed corpus to the user's files: `shards` and `shard_pieces`.
//!
//! A shard is cached by its content, so `shard_pieces` knows nothing outside it. `shards` adds each piece's file, and
//! what came before it.

use std::ops::Range;

use sensemill_base::{Error, Result};
use sensemill_table::{Rows, Table};
use sensemill_text::Shard;
use serde::de::DeserializeOwned;

use crate::formats::corpus::{Before, Extent, Places, Portion};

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
        .int32("sentences", |extent| extent.portions.iter().map(|it| it.size.sentences as i32).sum())
        .int32("tokens", |extent| extent.portions.iter().map(|it| it.size.tokens as i32).sum())
        .int32("documents", |extent| extent.documents() as i32)
        .int32("characters", |extent| extent.portions.last().map_or(0, |last| last.size.characters as i32))
        .bytes("offsets", |extent, bytes| _ = postcard::to_io(&extent.offsets, bytes).expect("a vector takes any row"))
        .bytes("portions", |extent, bytes| {
            _ = postcard::to_io(&extent.portions, bytes).expect("a vector takes any row")
        })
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

/// `shards` with `shard_pieces`, for reading them shard by shard.
pub struct Pieces {
    pub all: Vec<Piece>,
    stored: Table,
}

pub struct Piece {
    pub origin: Origin,
    before: Before,
}

impl Pieces {
    pub fn read(shards: &Table, shard_pieces: Table) -> Result<Self> {
        let mut all = Vec::new();
        for batch in shards.batches(&["shard", "file", "first_line", "documents_before", "characters_before"]) {
            let batch = batch?;
            let [lines, documents, characters] =
                ["first_line", "documents_before", "characters_before"].map(|name| batch.int64(name));
            all.extend(batch.text("file").iter().zip(batch.int32("shard")).enumerate().map(|(row, (file, &shard))| {
                Piece {
                    origin: Origin { shard: shard as u32, file: file.to_owned(), first_line: lines[row] as u64 },
                    before: Before { documents: documents[row] as u32, characters: characters[row] as usize },
                }
            }));
        }
        Ok(Self { all, stored: shard_pieces })
    }

    pub fn shard_count(&self) -> usize {
        self.stored.part_count()
    }

    /// The places in `all` of a shard's pieces.
    pub fn of_shard(&self, index: usize) -> Range<usize> {
        let first_of = |index: usize| self.all.partition_point(|piece| (piece.origin.shard as usize) < index);
        first_of(index)..first_of(index + 1)
    }

    /// Those of each of a shard's pieces.
    pub fn portions(&self, index: usize) -> Result<Vec<Vec<Portion>>> {
        self.cells(index, "portions")
    }

    /// `shard` is shard `index` as it is stored: with its repeated sentences, and its terms not merged.
    pub fn places(&self, index: usize, shard: &Shard) -> Result<Places> {
        let before = self.all[self.of_shard(index)].iter().map(|piece| piece.before);
        Places::new(shard, self.cells(index, "offsets")?.into_iter().zip(before)).ok_or_else(misfit)
    }

    fn cells<T: DeserializeOwned>(&self, index: usize, column: &str) -> Result<Vec<T>> {
        let mut cells = Vec::new();
        for batch in self.stored.part(index).batches(&[column]) {
            for cell in batch?.bytes(column) {
                cells.push(postcard::from_bytes(cell.unwrap_or_default()).map_err(|_| misfit())?);
            }
        }
        Ok(cells)
    }
}

fn misfit() -> Error {
    Error::Failed("`shard_pieces` does not fit `sentences`; run `sentences` again".into())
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
