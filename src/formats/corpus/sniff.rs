//! Tells a file's format from its name and its start.

use std::path::Path;

use sensemill_base::{Error, Result};

use super::format::Format;
use super::options::Options;
use super::{plain, rst};
use crate::formats::delimited::position;
use crate::formats::input;

pub fn format_of(path: &Path, head: &str, options: &Options) -> Result<Format> {
    if options.format != Format::Auto {
        return Ok(options.format);
    }
    if input::is_parquet(head) {
        return Ok(Format::Parquet);
    }
    let lines: Vec<&str> = head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(200).collect();
    let first = lines.first().map_or("", |line| line.trim_start());
    Ok(match Format::of_name(path) {
        named @ (Format::Html | Format::Markdown | Format::Rst) => named,
        _ if first.starts_with('<') && lines.iter().take(5).any(|line| line.contains("<mediawiki")) => {
            Format::Mediawiki
        }
        _ if first.starts_with("<page>") => Format::Mediawiki,
        _ if is_conll(&lines) => Format::Conll,
        _ if first.starts_with('<') && is_vertical(&lines) => Format::Vertical,
        Format::Auto if is_json(head) => Format::Jsonl,
        Format::Auto if is_html(&lines) => Format::Html,
        Format::Auto if lines.iter().filter(|line| rst::is_markup(line)).count() > 1 => Format::Rst,
        Format::Auto if has_header(first, &options.column) => Format::Csv,
        Format::Auto if is_mostly(&lines, |line| plain::leipzig_fields(line).is_some()) => Format::Leipzig,
        Format::Auto => match other_kind(head, first, &lines) {
            Some(kind) => return Err(Error::bad_file(path, format!("this is {kind}; {WAY_OUT}"))),
            None if plain::is_wrapped(head) => Format::Wrapped,
            None => Format::Text,
        },
        named => named,
    })
}

/// An object, or an array of them.
fn is_json(head: &str) -> bool {
    let object = head.trim_start().strip_prefix('[').unwrap_or(head).trim_start();
    object.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

fn has_header(first: &str, column: &str) -> bool {
    let names: Vec<&str> = first.split([',', '\t', ';', '|']).map(|name| name.trim().trim_matches('"')).collect();
    names.len() > 1 && names.iter().all(|name| !name.contains(' ')) && position(&names, column).is_some()
}

const WAY_OUT: &str = "give the text inside it, or read it as it is with `--set sentences.format=text`";

/// Files that would pass for text and fill the vocabulary with junk.
fn other_kind(head: &str, first: &str, lines: &[&str]) -> Option<&'static str> {
    if starts_with(first, "<?xml") || starts_with(first, "<!doctype") {
        Some("XML, but not a MediaWiki dump")
    } else if head.starts_with("%PDF-") {
        Some("a PDF")
    } else if lines.len() > 2 && is_mostly(lines, is_numbered_row) {
        Some("a table of numbered rows, with no header and not in Leipzig's layout")
    } else {
        None
    }
}

fn starts_with(line: &str, start: &str) -> bool {
    line.trim_start().get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start))
}

/// An XML declaration or a comment may come first.
fn is_html(lines: &[&str]) -> bool {
    let mut tags = lines.iter().take(3).take_while(|line| starts_with(line, "<"));
    tags.any(|line| starts_with(line, "<!doctype html") || starts_with(line, "<html"))
}

fn is_numbered_row(line: &str) -> bool {
    line.split_once([',', ';', '\t', '|']).is_some_and(|(number, rest)| {
        number.trim_matches('"').parse::<u64>().is_ok()
            && !rest.starts_with(|next: char| next.is_ascii_digit() || next == ' ')
    })
}

/// The last line may have been cut short, and a few may be faulty.
fn is_mostly(lines: &[&str], test: impl Fn(&str) -> bool) -> bool {
    !lines.is_empty()
        && lines.iter().filter(|line| test(line)).count() * 10 >= (lines.len() * 9).saturating_sub(9).max(1)
}

fn is_conll(lines: &[&str]) -> bool {
    let words: Vec<&str> = lines.iter().copied().filter(|line| !line.starts_with('#')).collect();
    let is_word = |line: &str| {
        let mut fields = line.split('\t');
        line.starts_with(|c: char| c.is_ascii_digit())
            && fields.nth(6).is_some_and(|head| head == "_" || head.parse::<u16>().is_ok())
            && fields.next().is_some_and(|label| !label.contains(' '))
    };
    words.first().is_some_and(|first| is_word(first)) && is_mostly(&words, is_word)
}

/// Tags on lines of their own, around a token a line.
fn is_vertical(lines: &[&str]) -> bool {
    let tokens: Vec<&str> = lines.iter().copied().filter(|line| !line.trim_start().starts_with('<')).collect();
    let has_structure = |line: &&str| ["<s>", "<s ", "<text", "<doc"].iter().any(|tag| line.starts_with(tag));
    lines.iter().any(has_structure) && is_mostly(&tokens, |line| line.contains('\t') || !line.trim().contains(' '))
}
