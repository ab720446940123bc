//! word2vec's two layouts. GloVe's is the text one with no first line, and fastText's `.vec` is the text one.

use std::io::{BufRead, Read};
use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_table::Matrix;

use super::file::{Options, VectorFile, bad_vector};
use crate::formats::input::{MAX_LINE_BYTES, damaged, open_text};
use crate::formats::output::{Sink, push_number};

const MAX_WORD_BYTES: u64 = 1 << 16;
/// This much text is parsed in parallel.
const BATCH_BYTES: usize = 4 << 20;
const ROWS_AT_ONCE: usize = 4096;

/// What the first line promises.
#[derive(Clone, Copy)]
struct Header {
    words: usize,
    dimensions: u64,
}

/// Words may hold other spaces of Unicode.
fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.trim_ascii().split(is_separator).filter(|field| !field.is_empty())
}

fn number<T: std::str::FromStr>(field: &[u8]) -> Option<T> {
    str::from_utf8(field).ok()?.parse().ok()
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let [words, dimensions] = fields(line).collect::<Vec<_>>()[..] else { return None };
        Some(Self { words: number(words)?, dimensions: number(dimensions)? })
    }
}

pub(super) fn read(path: &Path, head: &[u8], options: Options) -> Result<VectorFile> {
    let mut lines = head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let first = lines.next().ok_or_else(|| Error::bad_file(path, "the file is empty"))?;
    let header = Header::parse(first);
    let numbers = |line| fields(line).skip(1).filter(|field| number::<f32>(field).is_some()).count() as u64;
    if header.is_none() && numbers(first) == 0 {
        return Err(Error::bad_line(path, 1, "expected a word and its numbers, or the counts of words and dimensions"));
    }
    let mut file = VectorFile::new(path, header.map_or_else(|| numbers(first), |header| header.dimensions), options)?;
    let is_text = |line: &[u8]| {
        str::from_utf8(line).is_ok_and(|line| !line.contains(|c: char| c.is_control() && !c.is_whitespace()))
    };
    let is_binary = |header: &Header| {
        lines.clone().next().is_some_and(|line| numbers(line) != header.dimensions)
            && !lines.clone().take(3).all(is_text)
    };
    match header.filter(is_binary) {
        Some(header) => read_binary(path, header, &mut file)?,
        None => read_text(path, header, &mut file)?,
    }
    Ok(file)
}

fn read_binary(path: &Path, header: Header, file: &mut VectorFile) -> Result<()> {
    let (mut bytes, mut key, mut values) = (open_text(path)?, Vec::new(), vec![0f32; file.vectors.dimensions]);
    bytes.skip_until(b'\n').map_err(|cause| Error::bad_file(path, damaged(cause)))?;
    for index in 0..header.words {
        if file.is_full() {
            return Ok(());
        }
        key.clear();
        let outcome = (&mut bytes).take(MAX_WORD_BYTES).read_until(b' ', &mut key);
        outcome.and_then(|_| bytes.read_exact(bytemuck::cast_slice_mut(&mut values))).map_err(|cause| {
            bad_vector(path, index, format!("{}. Its first line promises {} vectors", damaged(cause), header.words))
        })?;
        // The C program ends each vector with a line feed, and other writers do not.
        let key = key.strip_prefix(b"\n").unwrap_or(&key);
        file.add(key.strip_suffix(b" ").unwrap_or(key), &values, |cause| bad_vector(path, index, cause))?;
    }
    let mut rest = Vec::new();
    bytes.take(16).read_to_end(&mut rest).map_err(|cause| Error::bad_file(path, damaged(cause)))?;
    let cause = format!(
        "more follows the {} vectors of {} dimensions that its first line promises",
        header.words, header.dimensions
    );
    if rest.trim_ascii().is_empty() { Ok(()) } else { Err(Error::bad_file(path, cause)) }
}

fn read_text(path: &Path, header: Option<Header>, file: &mut VectorFile) -> Result<()> {
    let (mut text, mut lines_read, mut vectors, dimensions) = (open_text(path)?, 0, 0, file.vectors.dimensions);
    let (mut batch, mut awaits_header) = (Vec::new(), header.is_some());
    loop {
        batch.clear();
        let outcome = (&mut text).take(BATCH_BYTES as u64).read_to_end(&mut batch);
        let outcome = outcome.and_then(|_| (&mut text).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut batch));
        outcome.map_err(|cause| Error::bad_line(path, lines_read + 1, damaged(cause)))?;
        if batch.is_empty() {
            break;
        }
        let mut lines: Vec<(u64, &[u8])> =
            (lines_read + 1..).zip(batch.split_inclusive(|&byte| byte == b'\n')).collect();
        lines_read += lines.len() as u64;
        lines.retain(|(_, line)| !line.trim_ascii().is_empty() && !std::mem::take(&mut awaits_header));
        let parsed: Vec<_> = lines.par_iter().map(|&(number, line)| (number, parse_line(line, dimensions))).collect();
        for (number, row) in parsed {
            if file.is_full() {
                return Ok(());
            }
            let (key, values) = row.map_err(|cause| Error::bad_line(path, number, cause))?;
            file.add(key, &values, |cause| Error::bad_line(path, number, cause))?;
            vectors += 1;
        }
    }
    match header.filter(|header| header.words != vectors) {
        Some(Header { words, .. }) => {
            let hint = if vectors < words { "; is it cut short?" } else { "" };
            Err(Error::bad_file(path, format!("it holds {vectors} vectors, but its first line promises {words}{hint}")))
        }
        None => Ok(()),
    }
}

/// The numbers are counted from the right, as some of GloVe's words hold spaces.
fn parse_line(line: &[u8], dimensions: usize) -> Result<(&[u8], Vec<f32>), String> {
    let wrong_count =
        || format!("expected a word and {dimensions} numbers, but found {}", fields(line).count().saturating_sub(1));
    let (mut rest, mut values) = (line.trim_ascii_end(), vec![0.0; dimensions]);
    for value in values.iter_mut().rev() {
        let start = rest.iter().rposition(is_separator).ok_or_else(wrong_count)?;
        let field = &rest[start + 1..];
        *value = number(field)
            .ok_or_else(|| format!("`{}` is not a number", String::from_utf8_lossy(field).escape_debug()))?;
        rest = rest[..start].trim_ascii_end();
    }
    let has_another_number = fields(rest).skip(1).last().is_some_and(|field| number::<f32>(field).is_some());
    if has_another_number { Err(wrong_count()) } else { Ok((rest.trim_ascii_start(), values)) }
}

/// Writes these rows of `matrix`, each under its key.
pub fn write(rows: &[(String, u32)], matrix: &Matrix, binary: bool, sink: &mut Sink) -> Result<()> {
    let render = |(key, row): &(String, u32)| {
        let mut line = key.as_bytes().to_vec();
        if binary {
            line.push(b' ');
            line.extend_from_slice(bytemuck::cast_slice(matrix.row(*row)));
        } else {
            for value in matrix.row(*row) {
                line.push(b' ');
                push_number(&mut line, value);
            }
        }
        line.push(b'\n');
        line
    };
    writeln!(sink, "{} {}", rows.len(), matrix.dimensions())?;
    rows.chunks(ROWS_AT_ONCE).try_for_each(|rows| sink.put(rows.par_iter().map(render).collect::<Vec<_>>().concat()))
}
