//! The corpus formats, and where their records end.

use std::path::Path;

use serde::{Deserialize, Serialize};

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

    /// Whether its files bring their own tokens and tags.
    pub(super) fn is_tagged(self) -> bool {
        matches!(self, Self::Conll | Self::Vertical)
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
            Self::Wrapped => line.is_empty() || overdue && !line.ends_with(b"-"),
            Self::Vertical => line == b"</s>" || overdue && (line.is_empty() || line.starts_with(b".\t")),
            // The rest of a word may follow.
            Self::Text if line.ends_with(b"-") => overdue,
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
