//! A shard that no build holds, with all that names and places its tokens.

use std::ops::Range;

use sensemill_text::Shard;

use super::bundle::Parsed;
use super::places::{Before, Places};
use super::register::Register;

/// Some consecutive documents, of which the first and the last may be only parts.
pub struct Stretch {
    pub shard: Shard,
    /// Its documents are numbered as in `documents`.
    pub places: Places,
    pub documents: Vec<Written>,
    /// The sentences of the stretches before it.
    pub sentences_before: u64,
}

/// What a stretch holds of a document.
pub struct Written {
    pub id: String,
    /// Whether the stretch before it holds the document's start.
    pub goes_on: bool,
    /// The character of the document at which `text` starts.
    start: usize,
    pub text: String,
}

/// Takes a corpus's shards in order. They were read with `Options::keeps_texts`.
#[derive(Default)]
pub struct Placer {
    register: Register,
    sentences: u64,
}

impl Placer {
    /// `origins` has each piece's file, by name, and its first line there.
    pub fn place(&mut self, Parsed { shard, extents, .. }: Parsed, origins: &[(&str, u64)]) -> Stretch {
        self.register.take_ended();
        let open = self.register.documents.iter().map(|it| (it.id.clone(), it.size.characters as usize));
        let mut documents: Vec<Written> =
            open.map(|(id, start)| Written { id, goes_on: true, start, text: String::new() }).collect();
        let mut pieces = Vec::new();
        for (extent, &(file, first_line)) in extents.into_iter().zip(origins) {
            let characters = self.register.documents.last().map_or(0, |last| last.size.characters as usize);
            pieces.push((extent.offsets, Before { documents: documents.len() as u32, characters }));
            self.register.add(file, first_line, extent.portions);
            let mut texts = extent.texts.into_iter();
            if let Some((rest, open)) = texts.next().zip(documents.last_mut()).filter(|_| first_line > 1) {
                open.text += &rest;
            }
            let opened = self.register.documents[documents.len()..].iter().zip(texts);
            documents.extend(opened.map(|(it, text)| Written { id: it.id.clone(), goes_on: false, start: 0, text }));
        }
        let places = Places::new(&shard, pieces).expect("the pieces are the shard's own");
        self.sentences += shard.spans.len() as u64;
        Stretch { sentences_before: self.sentences - shard.spans.len() as u64, shard, places, documents }
    }
}

impl Stretch {
    /// That of a sentence.
    pub fn document(&self, sentence: usize) -> &Written {
        &self.documents[self.places.documents[sentence] as usize]
    }

    /// Gives what was written at some characters of a sentence's document. It is quick if they are asked for in order.
    pub fn slicer<'a>(&'a self) -> impl FnMut(usize, Range<usize>) -> &'a str {
        let (mut open, mut character, mut byte) = (u32::MAX, 0, 0);
        move |sentence, characters| {
            let Written { start, text, .. } = self.document(sentence);
            if std::mem::replace(&mut open, self.places.documents[sentence]) != open || characters.start < character {
                (character, byte) = (*start, 0);
            }
            let [start, end] = [characters.start, characters.end].map(|to| {
                let count = to - std::mem::replace(&mut character, to);
                byte += match text.as_bytes().get(byte..byte + count).is_some_and(<[u8]>::is_ascii) {
                    true => count,
                    false => text[byte..].chars().take(count).map(char::len_utf8).sum(),
                };
                byte
            });
            &text[start..end]
        }
    }
}
