//! The "merged" XML of the Princeton WordNet Gloss Corpus. A gloss is a document; its definition and each of its
//! examples are sentences.

use std::io::BufRead;
use std::path::Path;

use sensemill_base::Result;

use super::document::{Document, TaggedWord, last};
use crate::formats::resource::xml::{Element, Tag, for_each_tag};

/// The key of a word that the annotators chose to leave without a sense.
const IGNORED: &str = "purposefully_ignored";

#[derive(Default)]
struct Reader {
    documents: Vec<Document>,
    /// Of the word that is open.
    key: String,
    /// The first part of a collocation names the whole, and stands for it.
    collocation: Option<String>,
}

pub fn read(path: &Path, text: impl BufRead) -> Result<Vec<Document>> {
    let mut reader = Reader::default();
    for_each_tag(path, text, |tag, text| match tag {
        Tag::Start(element) => reader.start(&element),
        Tag::End(name) => reader.end(name, text),
    })?;
    Ok(reader.documents)
}

impl Reader {
    fn start(&mut self, element: &Element) -> Result<(), String> {
        match element.name() {
            "synset" => self.documents.push(Document { name: element.required("id")?, ..Document::default() }),
            "gloss" | "ex" => last(&mut self.documents)?.sentences.push(Vec::new()),
            "glob" => {
                let lemmas = element.optional("lemma")?.unwrap_or_default();
                self.collocation = lemmas.split('%').next().map(str::to_owned);
            }
            "id" if self.key.is_empty() => {
                self.key = element.optional("sk")?.filter(|key| !key.starts_with(IGNORED)).unwrap_or_default();
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str, text: &str) -> Result<(), String> {
        let form = match name {
            "sk" => {
                last(&mut self.documents)?.gloss_of.get_or_insert_with(|| text.trim().to_owned());
                return Ok(());
            }
            "wf" => text,
            "cf" => &self.collocation.take().unwrap_or_default(),
            _ => return Ok(()),
        };
        last(&mut self.documents)?.push(TaggedWord { key: std::mem::take(&mut self.key), ..TaggedWord::new(form) })
    }
}
