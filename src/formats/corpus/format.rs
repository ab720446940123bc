//! The corpus formats, and how a file's own is told.

use std::path::Path;

use sensemill_base::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{plain, rst};
use crate::formats::delimited::{Dialect, Style, position};
use crate::formats::input;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Auto,
    Text,
    Wrapped,
    Jsonl,
    Parquet,
    Csv,
    Tsv,
    Mediawiki,
    Leipzig,
    #[serde(alias = "conllu")]
    Conll,
    Vertical,
    Html,
    Markdown,
    Rst,
}

impl Format {
    /// What a file's name says; `Auto` if nothing. Content that is unmistakable overrules it.
    pub fn of_name(path: &Path) -> Self {
        match input::extension(path).as_str() {
            "jsonl" | "ndjson" | "json" => Self::Jsonl,
            "parquet" => Self::Parquet,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "conll" | "conllu" => Self::Conll,
            "vert" | "vrt" => Self::Vertical,
            "html" | "htm" | "xhtml" => Self::Html,
            "md" | "markdown" | "mdx" => Self::Markdown,
            "rst" => Self::Rst,
            _ => Self::Auto,
        }
    }

    pub(super) fn resolve(self, path: &Path, head: &str, column: &str) -> Result<Self> {
        if self != Self::Auto {
            return Ok(self);
        }
        if input::is_parquet(head) {
            return Ok(Self::Parquet);
        }
        let lines: Vec<&str> = head.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(200).collect();
        let first = lines.first().map_or("", |line| line.trim_start());
        let has_header =
            Dialect::headed(head, Style::DOCUMENTS, |names| names.len() > 1 && position(names, column).is_some())
                .is_some_and(|dialect| {
                    dialect.lines_above == 0 && dialect.header.iter().all(|name| !name.contains(' '))
                });
        Ok(match Self::of_name(path) {
            named @ (Self::Html | Self::Markdown | Self::Rst) => named,
            _ if first.starts_with('<') && lines.iter().take(5).any(|line| line.contains("<mediawiki")) => {
                Self::Mediawiki
            }
            _ if first.starts_with("<page>") => Self::Mediawiki,
            _ if is_conll(&lines) => Self::Conll,
            _ if first.starts_with('<') && is_vertical(&lines) => Self::Vertical,
            Self::Auto if first.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) => Self::Jsonl,
            Self::Auto if is_html(&lines) => Self::Html,
            Self::Auto if lines.iter().filter(|line| rst::is_markup(line)).count() > 1 => Self::Rst,
            Self::Auto if has_header => Self::Csv,
            Self::Auto if is_mostly(&lines, |line| plain::leipzig_fields(line).is_some()) => Self::Leipzig,
            Self::Auto => match other_kind(head, first, &lines) {
                Some(kind) => return Err(Error::bad_file(path, format!("this is {kind}; {WAY_OUT}"))),
                None if plain::is_wrapped(head) => Self::Wrapped,
                None => Self::Text,
            },
            named => named,
        })
    }

    /// Whether a piece may end after this line. One that is `overdue` takes a worse place if there is one.
    pub(super) fn ends_record(self, line: &[u8], overdue: bool) -> bool {
        let line = line.trim_ascii();
        match self {
            Self::Conll => line.is_empty(),
            Self::Mediawiki => line.ends_with(b"</page>"),
            // Where an element or a block of code ends is known only from the start of the file.
            Self::Html => overdue && (line.ends_with(b"</p>") || line.ends_with(b"</html>")),
            Self::Markdown | Self::Rst => overdue && line.is_empty(),
            Self::Wrapped => line.is_empty() || overdue,
            Self::Vertical => line == b"</s>" || overdue && (line.is_empty() || line.starts_with(b".\t")),
            _ => !line.is_empty() || overdue,
        }
    }

    /// How the lines start that open a document which may span pieces.
    pub(super) fn document_marks(self) -> &'static [&'static str] {
        match self {
            Self::Conll => &["# newdoc"],
            Self::Vertical => &["<text", "<doc"],
            _ => &[],
        }
    }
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
