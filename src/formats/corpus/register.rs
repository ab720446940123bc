//! Joins the portions of documents that pieces hold into whole documents, and names them.

use serde::{Deserialize, Serialize};

/// A longer value is a text, and no metadata.
const LONGEST_VALUE: usize = 4096;
/// Beyond so many, the names are data: the keys of a map, say.
pub const MOST_FIELDS: usize = 200;

/// A document's metadata: names and values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    /// Passes over a value that is missing or too long, and a second one of the same name.
    pub fn add(&mut self, name: &str, value: &str) {
        let (name, value) = (name.trim(), value.trim());
        let has_room = self.0.len() < MOST_FIELDS && (1..=LONGEST_VALUE).contains(&value.len());
        if has_room && !name.is_empty() && self.get(name).is_empty() {
            self.0.push((name.to_owned(), value.to_owned()));
        }
    }

    /// By its name in any case. Empty if it is missing.
    pub fn get(&self, name: &str) -> &str {
        self.iter().find(|field| field.0.eq_ignore_ascii_case(name)).map_or("", |field| field.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// What one piece holds of a document.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Portion {
    /// Empty if the corpus gives none.
    pub id: String,
    /// The line of the piece at which it starts. None for a document that is its whole file.
    pub line: Option<u32>,
    pub fields: Fields,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Size {
    pub tokens: u64,
    pub sentences: u64,
    pub characters: u64,
}

/// A row of `documents`.
pub struct Registered {
    pub id: String,
    pub file: String,
    pub line: u64,
    pub fields: Fields,
    pub size: Size,
}

/// Takes the pieces of a corpus in order.
#[derive(Default)]
pub struct Register {
    /// The last may go on in the next piece.
    pub documents: Vec<Registered>,
    /// How many documents have started on the line of the last.
    on_last_line: usize,
}

impl Register {
    /// The first of `portions` goes on with the document before.
    pub fn add(&mut self, file: &str, first_line: u64, portions: Vec<Portion>) {
        let mut portions = portions.into_iter();
        if let Some((rest, open)) = portions.next().zip(self.documents.last_mut()).filter(|_| first_line > 1) {
            open.size.tokens += rest.size.tokens;
            open.size.sentences += rest.size.sentences;
            open.size.characters += rest.size.characters;
        }
        for Portion { id, line: own_line, fields, size } in portions {
            let line = first_line + u64::from(own_line.unwrap_or(0));
            let shares_line = self.documents.last().is_some_and(|last| last.line == line && last.file == file);
            self.on_last_line = if shares_line { self.on_last_line + 1 } else { 1 };
            let id = match (own_line, self.on_last_line) {
                _ if !id.is_empty() => id,
                (None, _) => file.to_owned(),
                (_, 1) => format!("{file}:{line}"),
                (_, place) => format!("{file}:{line}:{place}"),
            };
            self.documents.push(Registered { id, file: file.to_owned(), line, fields, size });
        }
    }

    /// Takes out all that cannot go on.
    pub fn take_ended(&mut self) -> Vec<Registered> {
        self.documents.drain(..self.documents.len().saturating_sub(1)).collect()
    }
}
