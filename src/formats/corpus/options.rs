use encoding_rs::Encoding;

use super::format::Format;

/// How to read a corpus.
#[derive(Clone)]
pub struct Options {
    pub format: Format,
    /// Of files that declare none.
    pub encoding: &'static Encoding,
    pub column: String,
    /// Empty for none.
    pub id_column: String,
    /// The columns of a vertical file, from 1. With 0 they are told from the file's start.
    pub tag_column: usize,
    pub lemma_column: usize,
    pub tokenized: bool,
    pub skip_bad: bool,
    /// Keep each document's text beside its tokens.
    pub keeps_texts: bool,
    /// The mean size of a piece.
    pub piece_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Auto,
            encoding: encoding_rs::UTF_8,
            column: "text".into(),
            id_column: String::new(),
            tag_column: 0,
            lemma_column: 0,
            tokenized: false,
            skip_bad: false,
            keeps_texts: false,
            piece_bytes: 1 << 20,
        }
    }
}
