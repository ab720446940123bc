//! A run of a file's records, with all that it takes to read them.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::format::Format;

#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// The line or row of the file at which it starts, from 1.
    pub first_line: u64,
    /// How much of the file, as it is stored, had been read at its end.
    pub file_position: u64,
    pub context: Context,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What a piece needs to know of the file before it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Context {
    pub format: Format,
    /// Whether it holds records that are decoded already.
    pub is_packed: bool,
    /// Whether its first text belongs to no earlier document.
    pub opens_document: bool,
    /// The line that opened the document in which it starts.
    pub open_document: String,
    /// A dump's own names for files and categories, in lower case.
    pub namespaces: Vec<String>,
    pub columns: Columns,
}

/// Where a vertical file has its tags and lemmas, from 0.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Columns {
    pub tag: Option<usize>,
    /// Whether the tags are those of the British National Corpus.
    pub is_c5: bool,
    pub lemma: Option<usize>,
    /// As in `otter-n`.
    pub lemma_has_class: bool,
}

impl Context {
    pub fn at_start(format: Format) -> Self {
        let (open_document, namespaces, columns) = Default::default();
        Self { format, is_packed: false, opens_document: true, open_document, namespaces, columns }
    }
}

impl Piece {
    /// Stands for all that reading it depends on, apart from the options.
    pub fn key(&self) -> (u128, u64) {
        (xxh3_128(&self.bytes), xxh3_64(&postcard::to_stdvec(&self.context).expect("a context is plain data")))
    }
}
