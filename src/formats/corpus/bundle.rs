//! The pieces that make one shard: one of a large file, or those of many small files.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::{Language, Model, Shard};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::cut::Sizes;
use super::format::Format;
use super::options::Options;
use super::outline::Extent;
use super::paragraphs::Paragraphs;
use super::piece::Piece;
use super::register::Fields;
use super::rows::Packer;
use super::tagged::Tagged;
use super::tally::{Fault, Tally};
use super::{decode, open};

/// Either all of its pieces come with their tags, or none does.
#[derive(Default, Serialize, Deserialize)]
pub struct Bundle {
    /// Each with the place of its file in the group.
    pieces: Vec<(usize, Piece)>,
    bytes: usize,
    /// How much of the files, as they are stored, it stands for.
    pub stored_bytes: u64,
}

pub struct Parsed {
    pub shard: Shard,
    /// One for each piece.
    pub extents: Vec<Extent>,
    pub tally: Tally,
}

/// Cuts and bundles a group of files.
pub fn for_each_bundle(paths: &[&Path], options: &Options, mut visit: impl FnMut(Bundle) -> Result<()>) -> Result<()> {
    let mut open: [Bundle; 2] = Default::default();
    for (file, path) in paths.iter().enumerate() {
        let mut position = 0;
        for piece in open::pieces(path, options)? {
            let piece = piece?;
            let bundle = &mut open[usize::from(piece.context.format.is_tagged())];
            bundle.bytes += piece.bytes.len();
            bundle.stored_bytes +=
                piece.file_position.saturating_sub(std::mem::replace(&mut position, piece.file_position));
            bundle.pieces.push((file, piece));
            if bundle.bytes > (Sizes { mean: options.piece_bytes }).least() {
                visit(std::mem::take(bundle))?;
            }
        }
    }
    open.into_iter().filter(|bundle| !bundle.pieces.is_empty()).try_for_each(visit)
}

impl Bundle {
    /// Of texts with their ids, as if they were the rows of one file.
    pub fn of_records<'a>(records: impl Iterator<Item = (String, &'a str)>, options: &Options) -> Self {
        let mut packer = Packer::new(Format::Jsonl, options);
        for ((id, text), row) in records.zip(1..) {
            packer.push(row, id.as_bytes(), text.as_bytes(), Fields::default());
        }
        let pieces: Vec<_> = packer.finish(0).into_iter().flatten().map(|piece| (0, piece)).collect();
        Self { bytes: pieces.iter().map(|(_, piece)| piece.bytes.len()).sum(), pieces, stored_bytes: 0 }
    }

    /// Stands for all that `read` depends on, apart from its arguments.
    pub fn key(&self) -> String {
        let keys: Vec<_> = self.pieces.iter().map(|(_, piece)| piece.key()).collect();
        format!("{:032x}", xxh3_128(&postcard::to_stdvec(&keys).expect("a list has a length")))
    }

    /// Each piece's file, by its place in the group, and its first line there.
    pub fn origins(&self) -> Vec<(usize, u64)> {
        self.pieces.iter().map(|(file, piece)| (*file, piece.first_line)).collect()
    }

    /// `paths` are the group's.
    pub fn read(
        mut self,
        paths: &[&Path],
        options: &Options,
        model: Option<&Model>,
        language: &'static Language,
    ) -> Result<Parsed> {
        let mut tally = Tally::new(options.skip_bad);
        let blame = |file: usize, first_line: u64| {
            move |fault: Fault| Error::bad_line(paths[file], first_line + u64::from(fault.line), fault.cause)
        };
        let (shard, extents) = if self.pieces.iter().any(|(_, piece)| piece.context.format.is_tagged()) {
            let mut tagged = Tagged::new(options, language);
            options.keeps_texts.then(|| tagged.outline.keep_texts());
            for (file, piece) in &mut self.pieces {
                let blame = blame(*file, piece.first_line);
                decode::tagged(piece, options, &mut tagged, &mut tally).map_err(blame)?;
            }
            tagged.finish()
        } else {
            let mut paragraphs = Paragraphs::with_capacity(self.bytes);
            options.keeps_texts.then(|| paragraphs.outline.keep_texts());
            for (file, mut piece) in self.pieces {
                decode::running(&mut piece, options, &mut paragraphs, &mut tally)
                    .map_err(blame(file, piece.first_line))?;
            }
            if options.tokenized { paragraphs.split_on_spaces() } else { paragraphs.annotate(model, language) }
        };
        tally.add(Tally::DOCUMENTS, extents.iter().map(Extent::documents).sum());
        tally.add(Tally::SENTENCES, shard.spans.len());
        tally.add(Tally::TOKENS, shard.tokens.len());
        Ok(Parsed { shard, extents, tally })
    }
}
