//! A file to its pieces.

use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs::Encoding;
use sensemill_base::{Error, Result};

use super::cut::Cutter;
use super::format::Format;
use super::options::Options;
use super::piece::{Context, Piece};
use super::{html, json, mediawiki, sniff, tables, vertical};
use crate::formats::input::{self, HEAD_BYTES};

/// The pieces of a file, in order. An empty file has none.
pub fn pieces(path: &Path, options: &Options) -> Result<Box<dyn Iterator<Item = Result<Piece>>>> {
    open(path, options.encoding, options)
}

fn open(
    path: &Path,
    encoding: &'static Encoding,
    options: &Options,
) -> Result<Box<dyn Iterator<Item = Result<Piece>>>> {
    let (mut rest, meter) = input::open_encoded(path, Some(encoding))?;
    let start = input::read_start(&mut rest, HEAD_BYTES, path)?;
    let head = String::from_utf8_lossy(&start).into_owned();
    let (format, reader) = (sniff::format_of(path, &head, options)?, Box::new(Cursor::new(start).chain(rest)));
    let mut context = Context::at_start(format);
    match format {
        _ if head.trim().is_empty() && head.len() < 1 << 10 => return Ok(Box::new(std::iter::empty())),
        Format::Parquet => return Ok(Box::new(tables::of_parquet(path, options)?)),
        Format::Csv | Format::Tsv => {
            return Ok(Box::new(tables::of_delimited(path, &head, (reader, meter), format, options)?));
        }
        Format::Jsonl if json::is_spread(&head) => return Ok(Box::new(json::of_spread(path, reader, meter, options))),
        Format::Html => {
            let declared = html::declared_encoding(&head).filter(|&declared| declared != encoding);
            if let Some(declared) = declared.filter(|_| encoding == options.encoding) {
                return open(path, declared, options);
            }
        }
        Format::Mediawiki => context.namespaces = mediawiki::find_namespaces(&head),
        Format::Vertical => {
            context.columns = vertical::find_columns(&head, options).map_err(|cause| Error::bad_file(path, cause))?;
        }
        _ => {}
    }
    Ok(Box::new(Cutter::new(path, reader, meter, context, options.piece_bytes)))
}
