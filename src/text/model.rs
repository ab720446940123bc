//! A trained tagger, lemmatiser and parser.

pub struct Model;

impl Model {
    /// The model that ships in the binary.
    pub fn english() -> &'static Self {
        &Self
    }

    pub fn from_bytes(_: &[u8]) -> Result<Self, String> {
        Ok(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        Vec::new()
    }

    /// An ISO 639-1 code.
    pub fn language(&self) -> &str {
        "en"
    }
}
