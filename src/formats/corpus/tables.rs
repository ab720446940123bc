//! CSV, TSV and Parquet.

use std::io::Read;
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::{Array, LargeBinaryArray};
use arrow_schema::{DataType, Fields};
use parquet::arrow::ProjectionMask;
use sensemill_base::{AtPath, Error, Result};

use super::format::Format;
use super::options::Options;
use super::piece::Piece;
use super::register::{Fields as Metadata, MOST_FIELDS};
use super::rows::Packer;
use crate::formats::arrays;
use crate::formats::delimited::{Dialect, Rows, Style, position};
use crate::formats::input::{self, Meter};

/// Few enough that a batch of books fits in memory.
const BATCH_ROWS: usize = 128;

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
    (reader, meter): (Box<dyn Read + Send>, Meter),
    format: Format,
    options: &Options,
) -> Result<impl Iterator<Item = Result<Piece>> + use<>> {
    let dialect = Dialect::headed(head, Style::DOCUMENTS, |names| position(names, &options.column).is_some())
        .or_else(|| Dialect::headed(head, Style::DOCUMENTS, |_| true))
        .ok_or_else(|| Error::bad_file(path, "no header"))?;
    let (text, id) = find_columns(path, &dialect.header, options)?;
    let others = (0..).zip(dialect.header.clone()).filter(|&(column, _)| column != text && Some(column) != id);
    let others: Vec<(usize, String)> = others.collect();
    let width = dialect.header.len();
    let misfit = format!(
        "the row does not have the header's {width} fields; text with a `{}` needs quotes",
        dialect.separator.escape_ascii()
    );
    let (mut rows, options) = (Rows::new(path, &dialect, reader), options.clone());
    Ok(std::iter::from_fn(move || {
        let mut packer = Packer::new(format, &options);
        while let Some(row) = rows.next_row().transpose() {
            let row = match row {
                Ok(row) => row,
                Err(error) => return Some(Err(error)),
            };
            let is_full = match id.map_or(Some(&[][..]), |id| row.bytes(id)).zip(row.bytes(text)) {
                Some((id, text)) if row.width() <= width => {
                    let mut fields = Metadata::default();
                    for (column, name) in &others {
                        fields.add(name, &String::from_utf8_lossy(row.bytes(*column).unwrap_or_default()));
                    }
                    packer.push(row.line, id, text, fields)
                }
                _ => {
                    let cells: Vec<&[u8]> = (0..).map_while(|column| row.bytes(column)).collect();
                    packer.push_malformed(row.line, &cells.join(&b' '), &misfit)
                }
            };
            if is_full {
                break;
            }
        }
        packer.finish(meter.bytes_read())
    }))
}

pub fn of_parquet(path: &Path, options: &Options) -> Result<impl Iterator<Item = Result<Piece>> + use<>> {
    let builder = input::open_parquet(path)?;
    let mut leaves = Vec::new();
    list_leaves(builder.schema().fields(), &[], &mut leaves);
    let names: Vec<String> = leaves.iter().map(|(steps, _)| steps.join(".")).collect();
    let (text, id) = find_columns(path, &names, options)?;
    let kind = match &leaves[text].1 {
        DataType::Dictionary(_, values) => values,
        kind => kind,
    };
    if !(kind.is_string() || kind.is_binary() || kind.is_null()) {
        return Err(Error::bad_file(path, format!("the column `{}` holds {kind}, not text", names[text])));
    }
    let bytes_a_row = path.metadata().at(path)?.len() as f64 / builder.metadata().file_metadata().num_rows() as f64;
    let others = (0..leaves.len()).filter(|&leaf| leaf != text && Some(leaf) != id && is_scalar(&leaves[leaf].1));
    let others: Vec<(usize, String)> = others.take(MOST_FIELDS).map(|leaf| (leaf, names[leaf].clone())).collect();
    let wanted: Vec<usize> = [text].into_iter().chain(id).chain(others.iter().map(|other| other.0)).collect();
    let stored = builder.parquet_schema();
    let is_wanted =
        |at: &usize| wanted.iter().any(|&leaf| stored.columns()[*at].path().parts().starts_with(&leaves[leaf].0));
    let columns = ProjectionMask::leaves(stored, (0..stored.num_columns()).filter(is_wanted));
    let mut batches = builder.with_projection(columns).with_batch_size(BATCH_ROWS).build().at(path)?;
    let mut next_batch = move || -> Result<_, String> {
        let Some(batch) = batches.next().transpose().map_err(|cause| cause.to_string())? else { return Ok(None) };
        let column = |leaf: usize| {
            let steps = &leaves[leaf].0;
            cells(steps[1..].iter().fold(&batch[&steps[0]], |outer, name| &outer.as_struct()[name.as_str()]))
                .map_err(|cause| format!("the column `{}` {cause}", names[leaf]))
        };
        let others = others.iter().map(|(leaf, name)| Ok((name.clone(), column(*leaf)?)));
        Ok(Some((id.map(column).transpose()?, column(text)?, others.collect::<Result<Vec<_>, String>>()?)))
    };

    let (path, options) = (path.to_owned(), options.clone());
    let (mut ids, mut texts, mut at, mut line) = (None, LargeBinaryArray::new_null(0), 0, 0);
    let mut others = Vec::<(String, LargeBinaryArray)>::new();
    Ok(std::iter::from_fn(move || {
        let mut packer = Packer::new(Format::Parquet, &options);
        loop {
            while let Some(text) = texts.iter().nth(at) {
                let id = ids.as_ref().and_then(|ids: &LargeBinaryArray| ids.iter().nth(at)?);
                let mut fields = Metadata::default();
                for (name, cells) in others.iter().filter(|(_, cells)| cells.is_valid(at)) {
                    fields.add(name, &String::from_utf8_lossy(cells.value(at)));
                }
                (at, line) = (at + 1, line + 1);
                if packer.push(line, id.unwrap_or_default(), text.unwrap_or_default(), fields) {
                    return packer.finish((line as f64 * bytes_a_row) as u64);
                }
            }
            match next_batch() {
                Ok(Some(batch)) => ((ids, texts, others), at) = (batch, 0),
                Ok(None) => return packer.finish((line as f64 * bytes_a_row) as u64),
                Err(cause) => return Some(Err(Error::bad_file(&path, cause))),
            }
        }
    }))
}

/// Whether a column can be metadata.
fn is_scalar(kind: &DataType) -> bool {
    use DataType::*;
    match kind {
        Dictionary(_, values) => is_scalar(values),
        Boolean | Date32 | Date64 | Timestamp(..) => true,
        Decimal256(..) => false,
        kind => kind.is_string() || kind.is_numeric(),
    }
}

fn cells(column: &dyn Array) -> Result<LargeBinaryArray, String> {
    match column.as_boolean_opt() {
        Some(flags) => Ok(flags.iter().map(|flag| flag.map(|flag| flag.to_string())).collect()),
        None => arrays::bytes(column),
    }
}

/// Each column that is not a struct, with the names that lead to it.
fn list_leaves(fields: &Fields, above: &[String], leaves: &mut Vec<(Vec<String>, DataType)>) {
    for field in fields {
        let steps = [above, std::slice::from_ref(field.name())].concat();
        match field.data_type() {
            DataType::Struct(inner) => list_leaves(inner, &steps, leaves),
            kind => leaves.push((steps, kind.clone())),
        }
    }
}
