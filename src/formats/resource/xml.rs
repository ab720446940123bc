//! XML as a stream of tags, for the formats that WordNet and its corpora come in.

use std::io::{self, BufRead, Read};
use std::path::Path;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use sensemill_base::{Error, Result};

use crate::formats::input::MAX_LINE_BYTES;

pub enum Tag<'a> {
    Start(Element<'a>),
    End(&'a str),
}

pub struct Element<'a> {
    start: &'a BytesStart<'a>,
    pub is_root: bool,
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.start.name().0
    }

    pub fn optional(&self, key: &str) -> Result<Option<String>, String> {
        let Some(found) = self.start.try_get_attribute(key).map_err(|cause| cause.to_string())? else {
            return Ok(None);
        };
        Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(|cause| cause.to_string())?.into_owned()))
    }

    pub fn required(&self, key: &str) -> Result<String, String> {
        self.optional(key)?.ok_or_else(|| format!("`{}` lacks the attribute `{key}`", self.name()))
    }
}

/// Visits each tag with the text that stands between it and the tag before. A cause that `visit` returns becomes an
/// error with `path` and the line.
pub fn for_each_tag(
    path: &Path,
    source: impl BufRead,
    mut visit: impl FnMut(Tag, &str) -> Result<(), String>,
) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(Counted { source, line: 1 }.take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut buffer, mut depth) = (String::new(), Vec::new(), 0);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_LINE_BYTES as u64);
        let event = reader.read_event_into(&mut buffer);
        let ends_text = matches!(event, Ok(Event::Start(_) | Event::End(_)));
        let outcome = match event {
            _ if reader.get_ref().limit() == 0 => Err(format!("a tag or text is over {} MiB", MAX_LINE_BYTES >> 20)),
            Ok(Event::Start(start)) => {
                depth += 1;
                visit(Tag::Start(Element { start: &start, is_root: depth == 1 }), &text)
            }
            Ok(Event::End(end)) => {
                depth -= 1;
                visit(Tag::End(end.name().0), &text)
            }
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the file ends inside an element: it is cut short".into()),
            Ok(event) => append_text(&event, &mut text),
            Err(cause) => Err(cause.to_string()),
        };
        outcome.map_err(|cause| Error::bad_line(path, reader.get_ref().get_ref().line, cause))?;
        if ends_text {
            text.clear();
        }
    }
}

fn append_text(event: &Event, text: &mut String) -> Result<(), String> {
    match event {
        Event::Text(_) | Event::CData(_) => text.push_str(event),
        Event::GeneralRef(name) => {
            let reference = format!("&{};", &**name);
            text.push_str(&quick_xml::escape::unescape(&reference).map_err(|cause| cause.to_string())?);
        }
        _ => {}
    }
    Ok(())
}

/// Knows the line that it has reached, as a member of an archive cannot be read again to find out.
struct Counted<R> {
    source: R,
    line: u64,
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.source.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        // The bytes are in the buffer already, so this reads nothing.
        let used = self.source.fill_buf().map_or(&[][..], |buffer| &buffer[..bytes]);
        self.line += memchr::memchr_iter(b'\n', used).count() as u64;
        self.source.consume(bytes);
    }
}

impl<R: BufRead> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(buffer)?;
        self.consume(bytes);
        Ok(bytes)
    }
}
