//! The unified XML of Raganato, Camacho-Collados and Navigli, and that of SemEval-2007's coarse-grained task, in which
//! the words between the instances are bare text.

use std::io::BufRead;
use std::path::Path;

use sensemill_base::Result;
use sensemill_text::Pos;

use super::document::{Document, TaggedWord, last};
use crate::formats::foreign_tags::universal_tag;
use crate::formats::resource::xml::{Element, Tag, for_each_tag};
use crate::wordnet::pos_of_letter;

#[derive(Default)]
struct Reader {
    documents: Vec<Document>,
    /// The word that is open, as yet without its form.
    word: Option<TaggedWord>,
}

pub fn read(path: &Path, text: impl BufRead) -> Result<Vec<Document>> {
    let mut reader = Reader::default();
    for_each_tag(path, text, |tag, text| {
        reader.add_text(text)?;
        if let Tag::Start(element) = tag { reader.start(&element) } else { Ok(()) }
    })?;
    Ok(reader.documents)
}

impl Reader {
    fn add_text(&mut self, text: &str) -> Result<(), String> {
        let Some(word) = self.word.take() else {
            return text.split_whitespace().try_for_each(|form| last(&mut self.documents)?.push(TaggedWord::new(form)));
        };
        let written = if text.trim().is_empty() { &word.lemma } else { text };
        last(&mut self.documents)?.push(TaggedWord { form: TaggedWord::new(written).form, ..word })
    }

    fn start(&mut self, element: &Element) -> Result<(), String> {
        match element.name() {
            name if element.is_root && name != "corpus" => {
                return Err(format!("this is no all-words task: the root is `{name}`, not `corpus`"));
            }
            "text" => {
                let name = element.optional("id")?.unwrap_or_default();
                self.documents.push(Document { name, ..Document::default() });
            }
            "sentence" => last(&mut self.documents)?.sentences.push(Vec::new()),
            "wf" => self.word = Some(word(element, element.optional("lemma")?.unwrap_or_default())?),
            "instance" => {
                self.word =
                    Some(TaggedWord { id: element.required("id")?, ..word(element, element.required("lemma")?)? });
            }
            _ => {}
        }
        Ok(())
    }
}

fn word(element: &Element, lemma: String) -> Result<TaggedWord, String> {
    let pos = match element.optional("pos")?.as_deref() {
        Some("PRT") => Pos::Part,
        Some(tag) => pos_of_letter(tag).or_else(|| universal_tag(tag)).unwrap_or(Pos::X),
        None => Pos::X,
    };
    Ok(TaggedWord { lemma, pos, ..TaggedWord::new("") })
}
