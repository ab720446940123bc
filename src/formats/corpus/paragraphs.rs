//! Running text taken out of a piece, with the place that each paragraph came from.

use std::borrow::Cow;

use sensemill_base::Strings;
use sensemill_text::{Model, Shard};

use super::tally::BINARY;
use super::{Fault, Options, Tally, plain, tokenized};
use crate::formats::input::composed;

#[derive(Default)]
pub struct Paragraphs {
    /// None holds a line feed.
    pub texts: Strings,
    /// Each paragraph's line and document.
    places: Vec<(u32, u32)>,
    documents: Strings,
}

impl Paragraphs {
    pub fn push(&mut self, line: u32, text: &str) {
        if !text.trim().is_empty() {
            self.texts.push(text.trim());
            self.places.push((line, self.documents.len().saturating_sub(1) as u32));
        }
    }

    /// The following paragraphs belong to a new document.
    pub fn open_document(&mut self, id: &str, tally: &mut Tally) {
        tally.add(Tally::DOCUMENTS, 1);
        self.documents.push(id);
    }

    /// A row of a table, whose text has a paragraph a line or is hard-wrapped.
    pub fn push_record(
        &mut self,
        line: u32,
        id: &str,
        text: &str,
        options: &Options,
        tally: &mut Tally,
    ) -> Result<(), Fault> {
        if text.trim().is_empty() {
            tally.add("records without text", 1);
        } else if memchr::memchr(0, text.as_bytes()).is_some() {
            tally.reject(line, "records with binary data", BINARY)?;
        } else {
            self.open_document(id, tally);
            if !options.tokenized && plain::is_wrapped(text) {
                plain::unwrap(text, |_, paragraph| self.push(line, paragraph));
            } else {
                text.lines().for_each(|paragraph| self.push(line, paragraph));
            }
        }
        Ok(())
    }

    pub fn annotate(self, model: Option<&Model>) -> Shard {
        let texts: Vec<Cow<str>> = self.texts.iter().map(composed).collect();
        let shard = sensemill_text::annotate(&texts.iter().map(Cow::as_ref).collect::<Vec<_>>(), model);
        self.place(shard)
    }

    pub fn split_on_spaces(self) -> Shard {
        let shard = tokenized::split(&self.texts.iter().collect::<Vec<_>>().join("\n"));
        self.place(shard)
    }

    /// Turns each span's paragraph number into its line and document.
    fn place(self, mut shard: Shard) -> Shard {
        shard.spans.iter_mut().for_each(|span| (span.line, span.document) = self.places[span.line as usize]);
        Shard { documents: self.documents, ..shard }
    }
}
