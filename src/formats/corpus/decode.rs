//! A piece to its text, by the reader of its format.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::Language;

use super::format::Format;
use super::options::Options;
use super::paragraphs::{Document, Paragraphs};
use super::piece::Piece;
use super::prose::Prose;
use super::register::Fields;
use super::tagged::Tagged;
use super::tally::{Fault, Tally};
use super::{conll, html, json, markdown, mediawiki, open, plain, rows, rst, vertical};

/// Adds a piece of running text to `paragraphs`.
pub fn running(
    piece: &mut Piece,
    options: &Options,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> Result<(), Fault> {
    let Piece { context, bytes, .. } = piece;
    paragraphs.outline.open_piece("");
    if context.is_packed {
        return rows::read(bytes, options, paragraphs, tally);
    }
    if context.opens_document
        && matches!(context.format, Format::Wrapped | Format::Html | Format::Markdown | Format::Rst)
    {
        paragraphs.outline.open_document(None, "", Fields::default());
    }
    let text = tally.checked_text(bytes)?;
    match context.format {
        Format::Jsonl => json::read_lines(text, options, paragraphs, tally)?,
        Format::Mediawiki => mediawiki::read(text, &context.namespaces, options, paragraphs, tally)?,
        Format::Leipzig => plain::read_leipzig(text, options, paragraphs, tally)?,
        Format::Html => html::read(text, 0, &mut Prose::new(paragraphs, tally)),
        Format::Markdown => markdown::read(text, context.opens_document, &mut Prose::new(paragraphs, tally)),
        Format::Rst => rst::read(text, &mut Prose::new(paragraphs, tally)),
        Format::Wrapped => plain::read_wrapped(text, options, paragraphs, tally),
        _ => plain::read_lines(text, context.opens_document, options, paragraphs, tally),
    }
    Ok(())
}

/// Adds a piece that has its own tokens and tags to `tagged`.
pub fn tagged<'a>(
    piece: &'a mut Piece,
    options: &Options,
    tagged: &mut Tagged<'a>,
    tally: &mut Tally,
) -> Result<(), Fault> {
    let text = tally.checked_text(&mut piece.bytes)?;
    match piece.context.format {
        Format::Conll => conll::read(text, &piece.context, tagged, tally),
        _ => vertical::read(text, &piece.context, options, tagged, tally),
    }
}

/// The documents of a file of any format. One that is longer than a piece, and no record, comes in several parts.
pub fn documents(path: &Path, options: &Options) -> Result<impl Iterator<Item = Result<Document>> + use<>> {
    let (pieces, path, options) = (open::pieces(path, options)?, path.to_owned(), options.clone());
    let read = move |piece: Result<Piece>| {
        let (mut piece, mut paragraphs) = (piece?, Paragraphs::default());
        let (first_line, mut tally) = (piece.first_line, Tally::new(options.skip_bad));
        let read = match piece.context.format.is_tagged() {
            true => spell_out(&mut piece, &options, &mut paragraphs, &mut tally),
            false => running(&mut piece, &options, &mut paragraphs, &mut tally),
        };
        read.map_err(|fault| Error::bad_line(&path, first_line + u64::from(fault.line), fault.cause))?;
        Ok(paragraphs.documents(first_line))
    };
    Ok(pieces.map(read).flat_map(|documents: Result<Vec<Document>>| match documents {
        Ok(documents) => documents.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }))
}

/// The documents of some whole lines of a stream of JSON Lines.
pub fn json_documents(lines: &str, first_line: u64, name: &Path, options: &Options) -> Result<Vec<Document>> {
    let mut paragraphs = Paragraphs::default();
    paragraphs.outline.open_piece("");
    json::read_lines(lines, options, &mut paragraphs, &mut Tally::new(options.skip_bad))
        .map_err(|fault| Error::bad_line(name, first_line + u64::from(fault.line), fault.cause))?;
    Ok(paragraphs.documents(first_line))
}

/// Adds each tagged sentence as a paragraph.
fn spell_out(
    piece: &mut Piece,
    options: &Options,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> Result<(), Fault> {
    let mut sentences = Tagged::new(options, Language::any());
    tagged(piece, options, &mut sentences, tally)?;
    let (shard, _) = sentences.finish();
    paragraphs.outline.open_piece("");
    for spans in shard.spans.chunk_by(|a, b| a.document == b.document) {
        paragraphs.outline.open_document(None, shard.document(&spans[0]), Fields::default());
        for span in spans {
            paragraphs.push_extracted(span.line, &shard.sentence(span).text(0..span.range().len()));
        }
    }
    Ok(())
}
