//! The text to tag, in blocks of 64 KiB or so.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::formats::corpus::{Document, Format, Options, documents, json_documents};
use crate::formats::input::{MAX_LINE_BYTES, NOT_UTF8, damaged, extension, open_text};
use crate::{Error, Passage, Result};

const BLOCK_BYTES: usize = 1 << 16;

pub type Blocks = Box<dyn Iterator<Item = Result<Vec<Passage>>>>;

/// A file is read as a corpus would be, unless its name leaves it plain text and nothing is set.
pub fn of_file(file: PathBuf, settings: &[(String, String)]) -> Result<Blocks> {
    if file.is_dir() {
        let advice = "this is a folder; give one file, or tag all of its files with `--corpus PATH --to tags.parquet`";
        return Err(Error::bad_file(&file, advice));
    }
    let is_plain = Format::of_name(&file) == Format::Auto && extension(&file) != "xml";
    if is_plain && settings.is_empty() {
        Ok(lines_of(open_text(&file)?, file))
    } else {
        documents_of(&file, &options(settings)?)
    }
}

/// Plain lines, or JSON Lines if the first one is a record.
pub fn of_standard_input(settings: &[(String, String)]) -> Result<Blocks> {
    let (options, name) = (options(settings)?, Path::new("standard input"));
    if !matches!(options.format, Format::Auto | Format::Text | Format::Jsonl) || options.encoding != encoding_rs::UTF_8
    {
        return Err(Error::Usage(
            "standard input is plain lines or JSON Lines, in UTF-8; give others as --file".into(),
        ));
    }
    let mut has_records = (options.format != Format::Auto).then_some(options.format == Format::Jsonl);
    let blocks = lines_of(BufReader::with_capacity(BLOCK_BYTES, std::io::stdin()), name.into());
    Ok(Box::new(blocks.map(move |block| {
        let block = block?;
        let [Passage { text, lines_before, .. }] = &block[..] else { return Ok(block) };
        has_records = has_records.or_else(|| text.lines().map(str::trim).find(|line| !line.is_empty()).map(is_record));
        if has_records != Some(true) {
            return Ok(block);
        }
        let documents = json_documents(text, *lines_before as u64 + 1, name, &options)?;
        Ok(documents.into_iter().map(|document| passage_of(document, true)).collect())
    })))
}

fn is_record(line: &str) -> bool {
    line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"') && rest.ends_with('}'))
}

/// A record with no id is known by its line.
fn passage_of(Document { id, line, text }: Document, is_record: bool) -> Passage {
    let name = if id.is_empty() && is_record { line.to_string() } else { id };
    let document = (!name.is_empty()).then(|| name.into());
    Passage { text, document, lines_before: (line as usize).saturating_sub(1), ..Passage::default() }
}

fn options(settings: &[(String, String)]) -> Result<Options> {
    let mut options = Options::default();
    for (key, value) in settings {
        let wrong = |cause: &dyn Display| Error::Usage(format!("--set {key}={value}: {cause}"));
        match key.strip_prefix("sentences.").unwrap_or_default() {
            "column" => options.column = value.clone(),
            "id_column" => options.id_column = value.clone(),
            "format" => {
                options.format = serde_json::from_value(value.as_str().into()).map_err(|cause| wrong(&cause))?
            }
            "skip_bad" => options.skip_bad = value.parse().map_err(|cause| wrong(&cause))?,
            "encoding" => {
                let encoding = Encoding::for_label_no_replacement(value.as_bytes());
                options.encoding = encoding.ok_or_else(|| wrong(&"expected a name such as `windows-1252`"))?;
            }
            _ => return Err(wrong(&"wsd takes sentences.column, id_column, format, encoding and skip_bad")),
        }
    }
    Ok(options)
}

fn documents_of(file: &Path, options: &Options) -> Result<Blocks> {
    let format = if options.format == Format::Auto { Format::of_name(file) } else { options.format };
    let has_records = matches!(format, Format::Jsonl | Format::Parquet | Format::Csv | Format::Tsv);
    let (mut documents, mut last, mut characters) = (documents(file, options)?, None, 0);
    let mut read = move || {
        let (mut block, mut bytes) = (Vec::new(), 0);
        while bytes < BLOCK_BYTES
            && let Some(document) = documents.next().transpose()?
        {
            let mut passage = passage_of(document, has_records);
            // A long document comes in several parts.
            if has_records || passage.document != last {
                (last, characters) = (passage.document.clone(), 0);
            }
            passage.characters_before = characters;
            characters += passage.text.chars().count();
            bytes += block.push_mut(passage).text.len();
        }
        Ok(Some(block).filter(|block| !block.is_empty()))
    };
    Ok(Box::new(std::iter::from_fn(move || read().transpose())))
}

/// A block is what one read gave, so that a line that comes alone is answered at once.
pub fn lines_of(mut source: impl BufRead + 'static, name: PathBuf) -> Blocks {
    let mut next = Passage::default();
    let mut read = move || {
        let mut text = read_lines(&mut source, &name, next.lines_before)?;
        while Passage::ends_within_a_word(&text) {
            let more = read_lines(&mut source, &name, next.lines_before + count_lines(text.as_bytes()))?;
            if more.is_empty() {
                break;
            }
            text += &more;
        }
        if text.is_empty() {
            return Ok(None);
        }
        // A byte order mark is no character of the text.
        if next.bytes_before == 0 && text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        let block = Passage { text, ..next.clone() };
        next.characters_before += block.text.chars().count();
        next.bytes_before += block.text.len();
        next.lines_before += count_lines(block.text.as_bytes());
        Ok(Some(vec![block]))
    };
    Box::new(std::iter::from_fn(move || read().transpose()))
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// What is ready, up to the end of its last line, or else one whole line. It is empty at the end.
fn read_lines(source: &mut impl BufRead, name: &Path, lines_before: usize) -> Result<String> {
    let error =
        |passed: &[u8], cause: &str| Error::bad_line(name, (lines_before + count_lines(passed) + 1) as u64, cause);
    let ready = source.fill_buf().map_err(|cause| error(&[], &damaged(cause)))?;
    if ready.is_empty() {
        return Ok(String::new());
    }
    let mut bytes = ready[..memchr::memrchr(b'\n', ready).map_or(0, |last| last + 1)].to_vec();
    source.consume(bytes.len());
    if bytes.is_empty() {
        let line = source.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes);
        if line.map_err(|cause| error(&[], &damaged(cause)))? == MAX_LINE_BYTES {
            return Err(error(&[], &format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)));
        }
    }
    String::from_utf8(bytes).map_err(|bad| error(&bad.as_bytes()[..bad.utf8_error().valid_up_to()], NOT_UTF8))
}
