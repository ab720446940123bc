//! SemCor's tag files: SGML with one element a line. NLTK's copy differs only in quoting the attributes.

use std::io::{BufRead, Read};
use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::Pos;

use super::document::{Document, TaggedWord, last};
use crate::formats::foreign_tags::universal_tag;
use crate::formats::input::{MAX_LINE_BYTES, damaged};

pub fn read(path: &Path, text: impl BufRead) -> Result<Vec<Document>> {
    let mut content = String::new();
    let read = text.take(MAX_LINE_BYTES as u64).read_to_string(&mut content);
    read.map_err(|cause| Error::bad_file(path, damaged(cause)))?;
    if !content.trim_end().ends_with("</contextfile>") {
        let cause = format!("`</contextfile>` is missing: the file is cut short, or over {} MiB", MAX_LINE_BYTES >> 20);
        return Err(Error::bad_file(path, cause));
    }
    let mut documents = Vec::new();
    for (line, number) in content.lines().zip(1..) {
        for element in line.split('<').skip(1) {
            read_element(element, &mut documents).map_err(|cause| Error::bad_line(path, number, cause))?;
        }
    }
    Ok(documents)
}

/// `element` is a tag without its `<`, and the text after it.
fn read_element(element: &str, documents: &mut Vec<Document>) -> Result<(), String> {
    let (tag, text) = element.split_once('>').ok_or("a tag is not closed")?;
    let attribute = |name: &str| {
        let value = tag.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        value.map(|value| value.trim_matches('"'))
    };
    match tag.split_whitespace().next() {
        Some("context") => {
            documents.push(Document { name: attribute("filename").unwrap_or_default().into(), ..Document::default() });
        }
        Some("s") => last(documents)?.sentences.push(Vec::new()),
        Some("punc") => {
            last(documents)?.push(TaggedWord { lemma: text.into(), pos: Pos::Punct, ..TaggedWord::new(text) })?;
        }
        Some("wf") => last(documents)?.push(word(text, attribute))?,
        _ => {}
    }
    Ok(())
}

fn word<'a>(text: &str, attribute: impl Fn(&str) -> Option<&'a str>) -> TaggedWord {
    let mut word = TaggedWord::new(&html_escape::decode_html_entities(text));
    word.pos = attribute("pos").and_then(universal_tag).unwrap_or(Pos::Sym);
    match (attribute("lemma"), attribute("lexsn")) {
        // A name is redefined as `person`, `group` or `location`, which is no sense of the word that was written.
        (Some(lemma), Some(senses)) if attribute("pn").is_none() => {
            word.key = format!("{lemma}%{}", senses.split(';').next().unwrap_or_default());
            word.lemma = lemma.into();
        }
        _ if attribute("cmd") == Some("tag") => {}
        _ => word.lemma.clone_from(&word.form),
    }
    word
}
