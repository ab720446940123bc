//! JSON: an object a line, an array of objects, or objects that take several lines each.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

use super::format::Format;
use super::options::Options;
use super::paragraphs::Paragraphs;
use super::piece::Piece;
use super::plain;
use super::register::Fields;
use super::rows::Packer;
use super::tally::{Fault, NOT_UTF8, Tally};
use crate::formats::input::{self, MAX_LINE_BYTES, Meter};

/// The most objects that a field of metadata lies in.
const DEEPEST_FIELD: usize = 3;

/// Values stay unparsed, so other fields cost little and may nest to any depth.
type Object<'a> = BTreeMap<Cow<'a, str>, &'a RawValue>;

pub fn read_lines(text: &str, options: &Options, paragraphs: &mut Paragraphs, tally: &mut Tally) -> Result<(), Fault> {
    for (json, line) in text.lines().zip(0..).filter(|(json, _)| !json.trim().is_empty()) {
        match record(json, options) {
            Ok((id, text, fields)) => plain::read_record(line, (&id, &text, fields), options, paragraphs, tally)?,
            Err(cause) => tally.reject(line, "malformed records", json, &cause)?,
        }
    }
    Ok(())
}

/// Whether a file's records are not its lines.
pub fn is_spread(head: &str) -> bool {
    let first = head.trim_start().split(['\n', '\r']).next().unwrap_or_default().trim_end();
    first.starts_with('[') || first.starts_with('{') && first.ends_with(['{', ','])
}

/// Whether the first record has the field that holds the text.
pub fn has_text(head: &str, options: &Options) -> bool {
    let (mut values, mut first) = (Values::new(Path::new(""), head.as_bytes()), Vec::new());
    if let Ok(Some(_)) = values.next(&mut first) {
        let options = Options { id_column: String::new(), ..options.clone() };
        return record(&String::from_utf8_lossy(&first), &options).is_ok();
    }
    // The record goes on beyond the head.
    head.to_lowercase()
        .contains(&format!("\"{}\"", options.column.rsplit('.').next().unwrap_or_default().to_lowercase()))
}

/// The pieces of a file whose records are not its lines.
pub fn of_spread<R: BufRead>(
    path: &Path,
    reader: R,
    meter: Meter,
    options: &Options,
) -> impl Iterator<Item = Result<Piece>> + use<R> {
    let (mut values, mut json, options) = (Values::new(path, reader), Vec::new(), options.clone());
    std::iter::from_fn(move || {
        let mut packer = Packer::new(Format::Jsonl, &options);
        while let Some(line) = values.next(&mut json).transpose() {
            let record = str::from_utf8(&json).map_err(|_| NOT_UTF8.to_owned()).and_then(|json| record(json, &options));
            let is_full = match (line, record) {
                (Ok(line), Ok((id, text, fields))) => packer.push(line, id.as_bytes(), text.as_bytes(), fields),
                (Ok(line), Err(cause)) => packer.push_malformed(line, &json, &cause),
                (Err(error), _) => return Some(Err(error)),
            };
            if is_full {
                break;
            }
        }
        packer.finish(meter.bytes_read())
    })
}

/// Follows JSON byte by byte, far enough to know what is inside a string.
#[derive(Default)]
struct Quoting {
    in_string: bool,
    is_escaped: bool,
}

impl Quoting {
    /// Whether the next byte is part of a string, its quotes included.
    fn takes(&mut self, byte: u8) -> bool {
        let was_in_string = self.in_string;
        if !std::mem::take(&mut self.is_escaped) {
            self.in_string ^= byte == b'"';
            self.is_escaped = self.in_string && byte == b'\\';
        }
        was_in_string || self.in_string
    }
}

/// Finds the values at the top of a file or in its outer arrays, without holding more than one.
struct Values<R> {
    path: PathBuf,
    reader: R,
    line: u64,
    in_array: bool,
}

impl<R: BufRead> Values<R> {
    fn new(path: &Path, reader: R) -> Self {
        Self { path: path.to_owned(), reader, line: 1, in_array: false }
    }

    /// Replaces `value` by the next, and gives the line at which that starts.
    fn next(&mut self, value: &mut Vec<u8>) -> Result<Option<u64>> {
        let (mut first_line, mut depth, mut quoting) = (self.line, 0usize, Quoting::default());
        value.clear();
        while value.len() <= MAX_LINE_BYTES {
            let error = |cause: String| Error::bad_line(&self.path, first_line, cause);
            let bytes = self.reader.fill_buf().map_err(|cause| error(input::damaged(cause)))?;
            if bytes.is_empty() {
                let is_whole = value.is_empty() && !self.in_array;
                return if is_whole { Ok(None) } else { Err(error(input::damaged("the JSON does not end"))) };
            }
            let ends_value = |&byte: &u8| {
                self.line += u64::from(byte == b'\n');
                match byte {
                    _ if quoting.takes(byte) => {}
                    b'[' | b']' if depth == 0 && self.in_array == (byte == b']') => {
                        self.in_array = byte == b'[';
                        return !value.is_empty();
                    }
                    b',' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 => return !value.is_empty(),
                    b'{' | b'[' => depth += 1,
                    b'}' | b']' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                if value.is_empty() {
                    first_line = self.line;
                }
                value.push(byte);
                depth == 0 && byte == b'}' && !quoting.in_string
            };
            let (end, length) = (bytes.iter().position(ends_value), bytes.len());
            self.reader.consume(end.map_or(length, |end| end + 1));
            if end.is_some() {
                return Ok(Some(first_line));
            }
        }
        Err(Error::bad_line(&self.path, first_line, format!("the record is longer than {} MiB", MAX_LINE_BYTES >> 20)))
    }
}

/// The id, the text and the rest.
fn record(json: &str, options: &Options) -> Result<(String, String, Fields), String> {
    let strict;
    let object: Object = match serde_json::from_str(json) {
        Ok(object) => object,
        Err(_) => {
            strict = without_non_numbers(json);
            serde_json::from_str(&strict)
                .map_err(|cause| format!("a record is one whole JSON object, but: {}", without_place(&cause)))?
        }
    };
    let field = |name: &str, setting| {
        find(&object, name).ok_or_else(|| {
            let names = object.keys().map(Cow::as_ref).take(20).collect::<Vec<_>>().join(", ");
            format!("no field `{name}` among: {names}; name it with `--set sentences.{setting}=NAME`")
        })
    };
    let written = field(&options.column, "column")?;
    let text = string(written)
        .map_err(|cause| format!("the field `{}` is not text: {}", options.column, without_place(&cause)))?;
    let id = (!options.id_column.is_empty()).then(|| field(&options.id_column, "id_column")).transpose()?;
    let mut fields = Fields::default();
    add_fields(&object, "", &[written, id.unwrap_or(written)], DEEPEST_FIELD, &mut fields);
    Ok((id.map(scalar).unwrap_or_default(), text, fields))
}

/// Adds the scalars of an object, but for those that are `taken`. Those of an inner one are named as `meta.url`.
fn add_fields(object: &Object, prefix: &str, taken: &[&RawValue], depth: usize, fields: &mut Fields) {
    for (name, &value) in object.iter().filter(|(_, value)| !taken.iter().any(|it| std::ptr::eq(*it, **value))) {
        match value.get().as_bytes()[0] {
            b'{' if depth > 1 => {
                let inner = serde_json::from_str(value.get()).unwrap_or_default();
                add_fields(&inner, &format!("{prefix}{name}."), taken, depth - 1, fields);
            }
            b'{' | b'[' => {}
            _ => fields.add(&format!("{prefix}{name}"), &scalar(value)),
        }
    }
}

/// A string, or else the value as it is written.
fn scalar(value: &RawValue) -> String {
    if value.get().starts_with(['"', 'n']) { string(value).unwrap_or_default() } else { value.get().to_owned() }
}

/// Half of a surrogate pair, as a program leaves that cuts a post short, becomes one U+FFFD. `null` is empty.
fn string(value: &RawValue) -> serde_json::Result<String> {
    match serde_json::from_str::<Option<String>>(value.get()) {
        Err(_) if value.get().starts_with('"') => {
            // As bytes, such a half is spelled like a character, in three.
            let bytes: ByteBuf = serde_json::from_str(value.get())?;
            let replaced = |invalid: &[u8]| if invalid.starts_with(&[0xED]) { "\u{FFFD}" } else { "" };
            Ok(bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), replaced(chunk.invalid())]).collect())
        }
        text => text.map(Option::unwrap_or_default),
    }
}

/// With `null` for the `NaN` and `Infinity` that Python writes.
fn without_non_numbers(json: &str) -> String {
    let (mut strict, mut quoting, mut copied) = (String::new(), Quoting::default(), 0);
    for (at, byte) in json.bytes().enumerate() {
        let is_here = |word: &&str| json.as_bytes()[at..].starts_with(word.as_bytes());
        if !quoting.takes(byte)
            && at >= copied
            && let Some(word) = ["NaN", "Infinity", "-Infinity"].into_iter().find(is_here)
        {
            strict.extend([&json[copied..at], "null"]);
            copied = at + word.len();
        }
    }
    strict + &json[copied..]
}

/// `meta.url` is a field of that name, or else the field `url` of the object `meta`.
fn find<'a>(object: &Object<'a>, name: &str) -> Option<&'a RawValue> {
    let in_any_case = || object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    object.get(name).or_else(in_any_case).copied().or_else(|| {
        let (outer, inner) = name.split_once('.')?;
        find(&serde_json::from_str(find(object, outer)?.get()).ok()?, inner)
    })
}

/// The parser counts lines within the one that it was given.
fn without_place(cause: &serde_json::Error) -> String {
    cause.to_string().replace(" at line 1 column ", " at column ")
}
