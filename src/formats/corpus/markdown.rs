//! The prose of Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::html;
use super::prose::{INLINE, Prose, line_ends};

pub fn read(text: &str, opens_file: bool, prose: &mut Prose) {
    // The parser would also take a rule in the middle of a file for the start of front matter.
    let (front, text) = text.split_at(if opens_file { front_matter_length(text).unwrap_or(0) } else { 0 });
    prose.tally.leave_out("front matter", front);
    let (mut line, mut counted) = (line_ends(front), 0);
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
    while let Some((event, span)) = events.next() {
        let passed = text.get(counted..span.start).unwrap_or_default();
        (counted, line) = (counted + passed.len(), line + line_ends(passed));
        let mut events = events.by_ref().map(|(event, _)| event);
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                prose.end_block();
                prose.tally.leave_out("code", &text_until(&Event::End(TagEnd::CodeBlock), &mut events));
            }
            Event::Start(Tag::Image { .. }) => {
                prose.tally.leave_out("descriptions of images", &text_until(&Event::End(TagEnd::Image), &mut events));
            }
            Event::Start(Tag::HtmlBlock) => {
                prose.end_block();
                html::read(&text_until(&Event::End(TagEnd::HtmlBlock), &mut events), line, prose);
            }
            Event::InlineHtml(tag)
                if &*tag == "<sup>" && text[span.end..text.floor_char_boundary(span.end + 128)].contains("</sup>") =>
            {
                prose.push_raised(line, &text_until(&Event::InlineHtml("</sup>".into()), &mut events), false);
            }
            Event::InlineHtml(tag) => {
                let name = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']).next().unwrap_or_default();
                if !INLINE.contains(&name) {
                    prose.push(line, " ");
                }
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::Start(_) | Event::End(_) => prose.end_block(),
            Event::Text(words) | Event::Code(words) => prose.push(line, &words),
            Event::SoftBreak | Event::HardBreak => prose.push(line, " "),
            _ => {}
        }
    }
    prose.end_block();
}

/// Takes events up to `end`, or to the end of their block.
fn text_until<'a>(end: &Event<'a>, events: &mut impl Iterator<Item = Event<'a>>) -> String {
    let mut text = String::new();
    for event in
        events.take_while(|event| event != end && !matches!(event, Event::End(TagEnd::Paragraph | TagEnd::Item)))
    {
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) => text.push_str(&part),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            _ => {}
        }
    }
    text
}

/// Settings in YAML or TOML, between two fences at the very top.
fn front_matter_length(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let fence = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))?;
    let first = lines.clone().find(|line| !line.starts_with('#'))?;
    first.split_once([':', '=']).filter(|(key, _)| !key.trim().contains(' '))?;
    let mut length = fence.len();
    lines.inspect(|line| length += line.len()).find(|line| [fence.trim_end(), "..."].contains(&line.trim_end()))?;
    Some(length)
}
