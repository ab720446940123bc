//! The contexts of one word, as SemEval-2010 and 2013 each lay them out.

use std::io::Read;
use std::path::Path;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use sensemill_base::{Error, Result};
use sensemill_text::{Model, annotate, byte_ranges};

use super::offsets::byte_of;
use crate::formats::input::{MAX_LINE_BYTES, open_text};

const TARGET_SENTENCE: [&str; 2] = ["<TargetSentence>", "</TargetSentence>"];

/// A context, and the byte at which its word starts.
type Context = (String, usize);

/// The contexts by their ids.
pub(super) fn read(path: &Path) -> Result<Vec<(String, Context)>> {
    let mut xml = String::new();
    open_text(path)?
        .take(MAX_LINE_BYTES as u64)
        .read_to_string(&mut xml)
        .map_err(|cause| Error::bad_file(path, cause))?;
    let (mut reader, mut contexts) = (quick_xml::Reader::from_str(&xml), Vec::new());
    read_instances(&mut reader, &mut contexts).map(|()| contexts).map_err(|cause| {
        let line = xml.bytes().take(reader.buffer_position() as usize).filter(|&byte| byte == b'\n').count() + 1;
        Error::bad_line(path, line as u64, cause)
    })
}

type Fault = Box<dyn std::error::Error>;

fn read_instances(reader: &mut quick_xml::Reader<&[u8]>, contexts: &mut Vec<(String, Context)>) -> Result<(), Fault> {
    let mut is_in_root = false;
    loop {
        match reader.read_event()? {
            Event::Start(tag) if is_in_root => {
                let content = reader.read_text(tag.name())?.into_inner();
                contexts.push(if tag.name().0 == "instance" {
                    of_2013(&tag, &content)?
                } else {
                    of_2010(tag.name().0, &content)?
                });
            }
            Event::Start(_) => is_in_root = true,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn of_2013(tag: &BytesStart, content: &str) -> Result<(String, Context), Fault> {
    let attribute = |name: &str| -> Result<String, Fault> {
        Ok(tag.try_get_attribute(name)?.ok_or_else(|| format!("an instance has no `{name}`"))?.value.into_owned())
    };
    let context = unescape(content)?.into_owned();
    let start = byte_of(&context, attribute("tokenStart")?.parse()?);
    Ok((attribute("id")?, (context, start)))
}

/// The element is named by the id, as in `access.n.1`. Only the word's sentence is marked, so the lemmatiser finds it.
fn of_2010(id: &str, content: &str) -> Result<(String, Context), Fault> {
    let (before, rest) = content.split_once(TARGET_SENTENCE[0]).ok_or("an instance has no target sentence")?;
    let (sentence, after) = rest.split_once(TARGET_SENTENCE[1]).ok_or("a target sentence has no end")?;
    let (before, sentence, lemma) = (unescape(before)?, unescape(sentence)?, id.split('.').next().unwrap_or(id));
    let shard = annotate(&[&sentence], Some(Model::english()));
    let token = shard.tokens.iter().position(|&token| &shard.types.words[token] == lemma);
    let start = token.map_or(sentence.len() / 2, |token| byte_ranges(&shard, &[&sentence])[token].start);
    Ok((id.to_owned(), ([&*before, &sentence, &unescape(after)?].concat(), before.len() + start)))
}
