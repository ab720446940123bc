//! Edge lists in text. The stream is read once, in blocks of whole lines that threads parse side by side.

use std::io::{BufRead, Cursor, Read, SeekFrom};
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::columns::Columns;
use super::edge_list::{Share, check_name};
use crate::formats::input::{MAX_LINE_BYTES, NOT_UTF8, damaged};

const BLOCK_BYTES: u64 = 1 << 18;

/// A line's number, and what is wrong with it.
type Fault = (u64, String);

/// `head` is the start of `text`.
pub fn read(path: &Path, head: &str, text: impl BufRead + Send, shares: &mut [Share]) -> Result<()> {
    if head.trim_end().contains('\r') && !head.contains('\n') {
        return Err(Error::bad_file(path, "its lines end in CR alone, as on the old Mac OS; save it with LF or CRLF"));
    }
    let (layout, blocks) = (Layout::of(head), Mutex::new(Blocks { text: Some(text), next_line: 1 }));
    let blocks = || blocks.lock().expect("no holder panics");
    let read_share = |share: &mut Share| {
        let (mut parser, mut block) = (Parser::new(layout), Vec::new());
        loop {
            let Some(first_line) = blocks().next(&mut block)? else { return Ok(()) };
            parser.parse(&block, first_line, share).inspect_err(|_| blocks().text = None)?;
        }
    };
    // Every block before a faulty one is already being parsed, so the first fault is always among those found.
    let first_fault = shares.par_iter_mut().filter_map(|share| read_share(share).err()).min();
    first_fault.map_or(Ok(()), |(line, cause): Fault| Err(Error::bad_line(path, line, cause)))
}

struct Blocks<R> {
    /// `None` after a fault.
    text: Option<R>,
    next_line: u64,
}

impl<R: BufRead> Blocks<R> {
    /// Fills `block`, and gives the number of its first line.
    fn next(&mut self, block: &mut Vec<u8>) -> Result<Option<u64>, Fault> {
        let Some(mut text) = self.text.take() else { return Ok(None) };
        block.clear();
        let read = (&mut text).take(BLOCK_BYTES).read_to_end(block);
        let read = read.and_then(|_| (&mut text).take(MAX_LINE_BYTES as u64).read_until(b'\n', block));
        let first_line = self.next_line;
        self.next_line += line_ends(block);
        if read.map_err(|cause| (self.next_line, damaged(cause)))? == MAX_LINE_BYTES {
            return Err((self.next_line, format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)));
        }
        self.text = (!block.is_empty()).then_some(text);
        Ok((!block.is_empty()).then_some(first_line))
    }
}

fn line_ends(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

#[derive(Clone, Copy)]
struct Layout {
    delimiter: u8,
    /// As in CSV. In watset-java's files a quote is a character like any other.
    quoted: bool,
    /// The header and what stands above it, or else the opening comments.
    lines_to_skip: u64,
    columns: Columns,
    /// Then an empty cell is a weight that was lost.
    has_weights: bool,
}

impl Layout {
    fn of(head: &str) -> Self {
        let is_comment = |line: &&str| line.starts_with("# ") || line.starts_with("% ") || line.trim() == "#";
        let comments = head.lines().take_while(is_comment).count();
        let lines: Vec<&str> = head.lines().skip(comments).collect();
        let filled = lines.iter().filter(|line| !line.trim().is_empty()).count();
        let is_delimiter = |&mark: &char| {
            let holders = lines.iter().filter(|line| line.contains(mark)).count();
            holders > if mark == '\t' { 0 } else { filled / 2 }
        };
        let delimiter = ['\t', ';', ',', '|'].into_iter().find(is_delimiter).unwrap_or(' ');
        let cells = |line| str::split(line, delimiter).map(|cell| cell.trim().trim_matches('"')).collect::<Vec<_>>();
        // A title has one cell.
        let first_row = lines.iter().position(|line| cells(line).iter().filter(|cell| !cell.is_empty()).count() > 1);
        let header = first_row.and_then(|at| Some((at + 1, Columns::of_header(&cells(lines[at]))?)));
        let (above, columns) = header.unwrap_or((0, Columns::UNNAMED));
        let quoted = match delimiter {
            '\t' | ' ' => first_row.is_some_and(|at| lines[at].contains(&format!("\"{delimiter}\""))),
            _ => true,
        };
        let is_weighted = |line: &&str| {
            let weight = columns.weight.and_then(|at| line.split(delimiter).nth(at));
            weight.is_some_and(|cell| cell.trim().trim_matches('"').parse::<f32>().is_ok())
        };
        let has_weights = lines.iter().any(is_weighted);
        Self { delimiter: delimiter as u8, quoted, lines_to_skip: (comments + above) as u64, columns, has_weights }
    }

    fn push<'a>(&self, cells: impl Iterator<Item = &'a str>, share: &mut Share) -> Result<(), String> {
        let Columns { ends, weight: weight_at, width } = self.columns;
        let (mut source, mut target, mut weight, mut filled) = ("", "", None, 0);
        let cells = cells.map(str::trim_ascii).filter(|cell| self.delimiter != b' ' || !cell.is_empty());
        for (at, cell) in cells.enumerate() {
            filled = if cell.is_empty() { filled } else { at + 1 };
            match at {
                _ if at == ends[0] => source = cell,
                _ if at == ends[1] => target = cell,
                _ if Some(at) == weight_at => weight = Some(cell),
                _ => {}
            }
        }
        match (filled, weight) {
            (0, _) => Ok(()),
            _ if filled == 1 || filled > width => {
                let delimiter = self.delimiter as char;
                Err(format!(
                    "expected two nodes and a weight or none, split by {delimiter:?}, but the fields are {filled}"
                ))
            }
            (_, Some("")) if self.has_weights => Err("the weight is empty, where other lines have one".into()),
            (_, None | Some("")) => share.push(source, target, 1.0),
            (_, Some(weight)) => share.push(
                source,
                target,
                weight.parse().map_err(|_| format!("the weight `{weight}` is not a number such as 0.5"))?,
            ),
        }
    }
}

struct Parser {
    layout: Layout,
    /// Takes one line after another, as making a reader costs more than reading a line.
    csv: csv::Reader<Cursor<Vec<u8>>>,
    record: csv::StringRecord,
}

impl Parser {
    fn new(layout: Layout) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(layout.delimiter).has_headers(false).flexible(true);
        Self { layout, csv: builder.from_reader(Cursor::default()), record: csv::StringRecord::new() }
    }

    fn parse(&mut self, block: &[u8], first_line: u64, share: &mut Share) -> Result<(), Fault> {
        let text = simdutf8::compat::from_utf8(block)
            .map_err(|fault| (first_line + line_ends(&block[..fault.valid_up_to()]), NOT_UTF8.to_owned()))?;
        let lines_to_skip = self.layout.lines_to_skip;
        for (line, number) in split(text, b'\n').zip(first_line..).skip_while(|line| line.1 <= lines_to_skip) {
            self.parse_line(line, share).map_err(|cause| (number, cause))?;
        }
        share.end_block();
        Ok(())
    }

    fn parse_line(&mut self, line: &str, share: &mut Share) -> Result<(), String> {
        let layout = &self.layout;
        if layout.delimiter != b'\t' {
            check_name(line.trim_ascii())?;
        }
        if !(layout.quoted && line.contains('"')) {
            return layout.push(split(line, layout.delimiter), share);
        }
        if line.matches('"').count() % 2 == 1 {
            return Err("a quote is never closed".into());
        }
        line.as_bytes().clone_into(self.csv.get_mut().get_mut());
        let rewound = self.csv.seek_raw(SeekFrom::Start(0), csv::Position::new());
        rewound.and_then(|()| self.csv.read_record(&mut self.record)).map_err(|cause| cause.to_string())?;
        layout.push(self.record.iter(), share)
    }
}

/// As `str::split` at an ASCII character, with vector instructions.
fn split(text: &str, mark: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(mark, text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}
