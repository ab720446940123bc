//! Text as people write it: a paragraph a line or hard-wrapped, in a file or in a record.

use memchr::{memchr, memchr_iter};

use super::options::Options;
use super::paragraphs::Paragraphs;
use super::register::Fields;
use super::stray_markup::{self, Shown, StrayMarkup};
use super::tally::{BINARY, Fault, Tally};

const HYPHENS: [char; 3] = ['-', '\u{ad}', '\u{2010}'];

/// What a line end means.
#[derive(Clone, Copy, PartialEq)]
enum Breaks {
    /// It ends a sentence whose tokens are kept as they are.
    Tokenized,
    Paragraphs,
    Wrapped,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// A file in which a blank line ends a document. Holds whether one has just ended.
    Blocks(bool),
    WholeFile,
    /// All of it is on this line of its file.
    Record(u32),
}

pub fn read_lines(text: &str, opens_document: bool, options: &Options, paragraphs: &mut Paragraphs, tally: &mut Tally) {
    let breaks = if options.tokenized { Breaks::Tokenized } else { Breaks::Paragraphs };
    read(text, Source::Blocks(opens_document), breaks, paragraphs, tally);
}

pub fn read_wrapped(text: &str, options: &Options, paragraphs: &mut Paragraphs, tally: &mut Tally) {
    let breaks = if options.tokenized { Breaks::Tokenized } else { Breaks::Wrapped };
    read(text, Source::WholeFile, breaks, paragraphs, tally);
}

/// A row of a table, or an object of JSON.
pub fn read_record(
    line: u32,
    (id, text, fields): (&str, &str, Fields),
    options: &Options,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> Result<(), Fault> {
    if text.trim().is_empty() {
        tally.add("records without text", 1);
    } else if memchr(0, text.as_bytes()).is_some() {
        tally.reject(line, "records with binary data", text, BINARY)?;
    } else {
        let breaks = match options.tokenized {
            true => Breaks::Tokenized,
            false if is_wrapped(text) => Breaks::Wrapped,
            false => Breaks::Paragraphs,
        };
        paragraphs.outline.open_document(Some(line), id, fields);
        read(text, Source::Record(line), breaks, paragraphs, tally);
    }
    Ok(())
}

fn read(text: &str, mut source: Source, breaks: Breaks, paragraphs: &mut Paragraphs, tally: &mut Tally) {
    let (mut rest, mut markup) = (text, StrayMarkup::default());
    let mut line = if let Source::Record(line) = source { line } else { 0 };
    while !rest.is_empty() {
        let mut length = line_length(rest);
        let is_blank = rest[..length].trim_start().is_empty();
        if let Source::Blocks(has_ended) = &mut source
            && std::mem::replace(has_ended, is_blank)
            && !is_blank
        {
            paragraphs.outline.open_document(Some(line), "", Fields::default());
        }
        let mut lines = 1;
        if is_blank || breaks == Breaks::Tokenized {
            paragraphs.copy(line, &rest[..length]);
        } else {
            let whole = copy_without_markup(rest, length, line, &mut markup, paragraphs, tally);
            lines += memchr_iter(b'\n', &rest.as_bytes()[length..whole]).count() as u32;
            length = whole;
        }
        let (read, after) = rest.split_at(length);
        let goes_on = breaks == Breaks::Wrapped || breaks == Breaks::Paragraphs && breaks_word(read, after);
        if is_blank || !goes_on {
            paragraphs.end_paragraph();
        }
        line += if matches!(source, Source::Record(_)) { 0 } else { lines };
        rest = after;
    }
    paragraphs.end_paragraph();
}

/// With its line feed.
fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1)
}

fn breaks_word(line: &str, next: &str) -> bool {
    line.trim_end().strip_suffix(HYPHENS).is_some_and(|before| before.ends_with(char::is_alphanumeric))
        && next.trim_start_matches([' ', '\t', '\u{c}']).starts_with(char::is_lowercase)
}

/// Copies the line that ends at `end`, and any others that its markup reaches into. Returns where the last one ends.
fn copy_without_markup(
    text: &str,
    mut end: usize,
    line: u32,
    markup: &mut StrayMarkup,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> usize {
    let (mut copied, mut searched) = (0, 0);
    while let Some(start) = stray_markup::find(&text.as_bytes()[searched..end]).map(|at| searched + at) {
        searched = start + 1;
        let Some((length, shown)) = markup.at(&text[copied..start], &text[start..]) else { continue };
        paragraphs.copy(line, &text[copied..start]);
        let written = &text[start..start + length];
        match shown {
            Shown::Text(shown) => paragraphs.replace(line, written, &shown),
            Shown::Nothing => paragraphs.skip(written),
            Shown::Hidden(reason, content) => {
                tally.leave_out(reason, content);
                paragraphs.skip(written);
            }
            Shown::Break => {
                paragraphs.end_paragraph();
                paragraphs.skip(written);
            }
        }
        (copied, searched) = (start + length, start + length);
        if copied >= end {
            end = copied + line_length(&text[copied..]);
        }
    }
    paragraphs.copy(line, &text[copied..end]);
    end
}

/// Whether most line ends are a wrapping program's: in mid-sentence, and where the next word would not have fitted.
pub fn is_wrapped(text: &str) -> bool {
    const WIDTHS: std::ops::RangeInclusive<usize> = 30..=160;
    let lines: Vec<&str> = text.lines().take(1000).map(str::trim_end).collect();
    let breaks = lines.windows(2).filter(|pair| !pair[0].is_empty() && !pair[1].is_empty());
    let length = |text: &str| text.chars().count();
    let mut lengths: Vec<usize> = breaks.clone().map(|pair| length(pair[0])).collect();
    lengths.sort_unstable();
    let Some(&width) = lengths.get(lengths.len() * 9 / 10).filter(|width| WIDTHS.contains(width)) else { return false };
    let is_forced = |pair: &&[&str]| {
        let ends_sentence =
            pair[0].trim_end_matches(['"', '\'', ')', '”', '’', '»']).ends_with(['.', '!', '?', '…', '。']);
        // A few lines show no width, and the first may well be a title.
        let goes_on = lengths.len() > 2 || !pair[1].trim_start().starts_with(char::is_uppercase);
        !ends_sentence && goes_on && length(pair[0]) + pair[1].split_whitespace().next().map_or(0, length) + 3 >= width
    };
    // Titles and queries have no full stop at all, and their lengths may happen to be alike.
    let has_sentences = lines.iter().any(|line| line.contains(['.', '!', '?', '。']));
    has_sentences && breaks.filter(is_forced).count() * 5 > lengths.len() * 3
}

pub fn leipzig_fields(line: &str) -> Option<(&str, &str)> {
    let (number, sentence) = line.split_once('\t')?;
    (number.trim().parse::<u64>().is_ok() && !sentence.trim_end().contains('\t')).then_some((number.trim(), sentence))
}

/// Each line is a document, whose id is its number.
pub fn read_leipzig(
    text: &str,
    options: &Options,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> Result<(), Fault> {
    for (text, line) in text.lines().zip(0..).filter(|(text, _)| !text.trim().is_empty()) {
        match leipzig_fields(text) {
            Some((id, text)) => read_record(line, (id, text, Fields::default()), options, paragraphs, tally)?,
            None => tally.reject(line, "malformed lines", text, "a Leipzig line is a number, a tab and a sentence")?,
        }
    }
    Ok(())
}
