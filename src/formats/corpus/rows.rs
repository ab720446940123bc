//! CSV, TSV and Parquet. Their rows cannot be found from the middle of a file, so a piece holds them already decoded.

use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, LargeBinaryArray};
use arrow_schema::{ArrowError, DataType};
use parquet::arrow::ProjectionMask;
use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};

use super::cut::Sizes;
use super::paragraphs::Paragraphs;
use super::{Fault, Format, Options, Piece, Tally};
use crate::formats::delimited::{Dialect, Rows, Style, position};
use crate::formats::input::{self, MAX_LINE_BYTES, NOT_UTF8};

/// Few enough that a batch of books fits in memory.
const BATCH_ROWS: usize = 128;

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    line: u32,
    /// The id and the text, or why they cannot be had.
    #[serde(borrow)]
    content: Result<(&'a str, &'a str), &'a str>,
}

pub fn read(mut bytes: &[u8], options: &Options, tally: &mut Tally) -> Result<Paragraphs, Fault> {
    let mut paragraphs = Paragraphs::default();
    while !bytes.is_empty() {
        let (Row { line, content }, rest) = postcard::take_from_bytes(bytes).expect("a `Packer` wrote the rows");
        match content {
            Ok((id, text)) => paragraphs.push_record(line, id, text, options, tally)?,
            Err(cause) => tally.reject(line, "malformed records", cause)?,
        }
        bytes = rest;
    }
    Ok(paragraphs)
}

/// Fills one piece.
struct Packer {
    sizes: Sizes,
    piece: Piece,
}

impl Packer {
    fn new(format: Format, options: &Options) -> Self {
        let piece = Piece { first_line: 0, file_position: 0, format, open_document: String::new(), bytes: Vec::new() };
        Self { sizes: Sizes { mean: options.piece_bytes }, piece }
    }

    /// Tells whether the piece is full.
    fn push(&mut self, line: u64, content: Result<(&[u8], &[u8]), &str>) -> bool {
        if self.piece.bytes.is_empty() {
            self.piece.first_line = line;
        }
        let content = content.and_then(|(id, text)| match (str::from_utf8(id), str::from_utf8(text)) {
            _ if text.len() > MAX_LINE_BYTES => Err("the text is longer than 64 MiB"),
            (Ok(id), Ok(text)) => Ok((id, text)),
            _ => Err(NOT_UTF8),
        });
        let row = Row { line: (line - self.piece.first_line) as u32, content };
        postcard::to_io(&row, &mut self.piece.bytes).expect("a vector takes any row");
        self.sizes.is_due(self.piece.bytes.len(), content.unwrap_or_default().1.as_bytes())
    }

    fn finish(self, file_position: u64) -> Option<Result<Piece>> {
        (!self.piece.bytes.is_empty()).then_some(Ok(Piece { file_position, ..self.piece }))
    }
}

/// The places of the text and of the id.
fn find_columns(path: &Path, names: &[String], options: &Options) -> Result<(usize, Option<usize>)> {
    let find = |name: &str, setting| {
        position(names, name).ok_or_else(|| {
            let names: String = names.join(", ").chars().take(200).collect();
            let way_out = format!("name it with `--set sentences.{setting}=NAME`");
            Error::bad_file(path, format!("no column `{name}` among: {names}; {way_out}"))
        })
    };
    let text = find(&options.column, "column")?;
    Ok((text, (!options.id_column.is_empty()).then(|| find(&options.id_column, "id_column")).transpose()?))
}

pub fn of_delimited(
    path: &Path,
    head: &str,
    format: Format,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Piece>> + use<>> {
    let dialect = Dialect::headed(head, Style::DOCUMENTS, |names| position(names, &options.column).is_some())
        .or_else(|| Dialect::headed(head, Style::DOCUMENTS, |_| true))
        .ok_or_else(|| Error::bad_file(path, "no header"))?;
    let (text, id) = find_columns(path, &dialect.header, options)?;
    let width = dialect.header.len();
    let misfit = format!(
        "the row does not have the header's {width} fields; text with a `{}` needs quotes",
        dialect.separator.escape_ascii()
    );
    let (file, meter) = input::open_metered(path)?;
    let (mut rows, options) = (Rows::new(path, &dialect, file), options.clone());
    Ok(std::iter::from_fn(move || {
        let mut packer = Packer::new(format, &options);
        while let Some(row) = rows.next_row().transpose() {
            let row = match row {
                Ok(row) => row,
                Err(error) => return Some(Err(error)),
            };
            let content = id.map_or(Some(&[][..]), |id| row.bytes(id)).zip(row.bytes(text));
            if packer.push(row.line, content.filter(|_| row.width() <= width).ok_or(&misfit)) {
                break;
            }
        }
        packer.finish(meter.bytes_read())
    }))
}

pub fn of_parquet(path: &Path, options: &Options) -> Result<impl Iterator<Item = Result<Piece>> + use<>> {
    let builder = input::open_parquet(path)?;
    let names: Vec<String> = builder.schema().fields().iter().map(|field| field.name().clone()).collect();
    let (text, id) = find_columns(path, &names, options)?;
    let kind = match builder.schema().field(text).data_type() {
        DataType::Dictionary(_, values) => values,
        kind => kind,
    };
    if !(kind.is_string() || kind.is_binary() || kind.is_null()) {
        return Err(Error::bad_file(path, format!("the column `{}` holds {kind}, not text", names[text])));
    }
    let bytes_a_row = path.metadata().at(path)?.len() as f64 / builder.metadata().file_metadata().num_rows() as f64;
    let columns = ProjectionMask::roots(builder.parquet_schema(), [text].into_iter().chain(id));
    let mut batches = builder.with_projection(columns).with_batch_size(BATCH_ROWS).build().at(path)?;
    let mut next_batch = move || -> Result<_, ArrowError> {
        let Some(batch) = batches.next().transpose()? else { return Ok(None) };
        let column = |index: usize| as_bytes(&batch[&names[index]]);
        Ok(Some((id.map(column).transpose()?, column(text)?)))
    };

    let (path, options) = (path.to_owned(), options.clone());
    let (mut ids, mut texts, mut at, mut line) = (None, LargeBinaryArray::new_null(0), 0, 0);
    Ok(std::iter::from_fn(move || {
        let mut packer = Packer::new(Format::Parquet, &options);
        loop {
            while let Some(text) = texts.iter().nth(at) {
                let id = ids.as_ref().and_then(|ids: &LargeBinaryArray| ids.iter().nth(at)?);
                (at, line) = (at + 1, line + 1);
                if packer.push(line, Ok((id.unwrap_or_default(), text.unwrap_or_default()))) {
                    return packer.finish((line as f64 * bytes_a_row) as u64);
                }
            }
            match next_batch() {
                Ok(Some(batch)) => ((ids, texts), at) = (batch, 0),
                Ok(None) => return packer.finish((line as f64 * bytes_a_row) as u64),
                Err(cause) => return Some(Err(Error::bad_file(&path, cause))),
            }
        }
    }))
}

/// Text of any layout, or numbers written out.
fn as_bytes(column: &ArrayRef) -> Result<LargeBinaryArray, ArrowError> {
    let text =
        if column.data_type().is_binary() { column.clone() } else { arrow_cast::cast(column, &DataType::LargeUtf8)? };
    Ok(arrow_cast::cast(&text, &DataType::LargeBinary)?.as_binary().clone())
}
