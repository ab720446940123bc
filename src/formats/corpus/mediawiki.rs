//! MediaWiki XML dumps. A piece is a run of whole pages, and so not a whole XML document.

use std::borrow::Cow;

use memchr::memchr_iter;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::options::Options;
use super::paragraphs::Paragraphs;
use super::register::Fields;
use super::tally::{Fault, Tally, count_words};
use super::wikitext;

/// A page's fields, still escaped.
#[derive(Default)]
struct Page<'a> {
    line: u32,
    id: Option<Cow<'a, str>>,
    title: Cow<'a, str>,
    namespace: Cow<'a, str>,
    /// Of the last revision.
    text: Cow<'a, str>,
    is_redirect: bool,
}

/// What the `<siteinfo>` at the start of a dump calls media, files and categories, in lower case.
pub fn find_namespaces(head: &str) -> Vec<String> {
    let declared = head.split("<page>").next().unwrap_or_default().split("<namespace ").skip(1);
    let name = |element: &str| {
        let (attributes, rest) = element.split_once('>')?;
        let key = attributes.split_once("key=")?.1.split(['"', '\'']).nth(1)?;
        let name = unescape(rest.split('<').next()?).ok()?;
        matches!(key, "-2" | "6" | "14").then(|| name.trim().to_lowercase())
    };
    declared.filter_map(name).collect()
}

pub fn read(
    xml: &str,
    namespaces: &[String],
    options: &Options,
    paragraphs: &mut Paragraphs,
    tally: &mut Tally,
) -> Result<(), Fault> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().allow_unmatched_ends = true;
    let mut open_page = None::<Page>;
    let (mut counted, mut line) = (0, 0);
    let mut line_at = |position: u64| {
        let passed = xml.as_bytes().get(counted..position as usize).unwrap_or_default();
        (counted, line) = (counted + passed.len(), line + memchr_iter(b'\n', passed).count() as u32);
        line
    };
    loop {
        let line = line_at(reader.buffer_position());
        let broken =
            |cause: quick_xml::Error| Fault { line, cause: format!("the dump is damaged or cut short: {cause}") };
        match (reader.read_event().map_err(broken)?, &mut open_page) {
            (Event::Start(tag), None) if tag.name().0 == "page" => open_page = Some(Page { line, ..Page::default() }),
            (Event::Start(tag), Some(page)) if matches!(tag.name().0, "id" | "title" | "ns" | "text") => {
                let content = reader.read_text(tag.name()).map_err(broken)?.into_inner();
                match tag.name().0 {
                    "id" => _ = page.id.get_or_insert(content),
                    "title" => page.title = content,
                    "ns" => page.namespace = content,
                    _ => page.text = content,
                }
            }
            (Event::Start(tag) | Event::Empty(tag), Some(page)) => match tag.name().0 {
                "redirect" => page.is_redirect = true,
                "text" => page.text = Cow::default(),
                _ => {}
            },
            (Event::End(tag), Some(page)) if tag.name().0 == "page" => {
                page.read(namespaces, options, paragraphs, tally)?;
                open_page = None;
            }
            (Event::Eof, Some(page)) => {
                return Err(Fault {
                    line: page.line,
                    cause: "the dump is cut short in the page that starts here".into(),
                });
            }
            (Event::Eof, None) => return Ok(()),
            _ => {}
        }
    }
}

impl Page<'_> {
    fn read(
        &self,
        namespaces: &[String],
        options: &Options,
        paragraphs: &mut Paragraphs,
        tally: &mut Tally,
    ) -> Result<(), Fault> {
        let says_redirect = self.text.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("#redirect"));
        if !matches!(self.namespace.trim(), "" | "0") {
            tally.add_with_words("pages that are not articles", 1, count_words(&self.text));
            return Ok(());
        }
        if self.is_redirect || says_redirect {
            tally.add_with_words("redirects", 1, count_words(&self.text));
            return Ok(());
        }
        let id = self.id.as_ref().filter(|_| options.id_column != "title").unwrap_or(&self.title);
        let markup = match self.text.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
            Some(verbatim) => Ok(verbatim.into()),
            None => unescape(&self.text),
        };
        match markup.and_then(|markup| Ok((unescape(id)?, markup))) {
            Ok((id, markup)) => {
                let prose = wikitext::prose(&markup, namespaces, tally);
                if prose.trim().is_empty() {
                    tally.add("records without text", 1);
                } else {
                    let mut fields = Fields::default();
                    fields.add("title", &unescape(&self.title).unwrap_or_default());
                    paragraphs.outline.open_document(Some(self.line), &id, fields);
                    prose.lines().for_each(|paragraph| paragraphs.push_extracted(self.line, paragraph));
                }
                Ok(())
            }
            Err(cause) => tally.reject(
                self.line,
                "malformed pages",
                &self.text,
                &format!("in the page that starts here: {cause}"),
            ),
        }
    }
}
