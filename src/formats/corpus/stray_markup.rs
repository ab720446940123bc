//! The tags, entities, Markdown and colour codes that scraped records and logs have kept. A tree builder would forget where each
//! word was written, and would take the `a<b` of plain text for a tag.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use memchr::{memchr2, memmem};

use super::prose::{FOOTNOTE_MARKS, INLINE, is_footnote_mark, needs_caret};

/// Elements that end a paragraph.
#[rustfmt::skip]
const BLOCKS: [&str; 38] = [
    "article", "aside", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt", "figcaption", "figure",
    "footer", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hr", "html", "iframe", "li", "main", "meta", "ol",
    "p", "pre", "section", "table", "tbody", "td", "th", "thead", "tr", "ul",
];
/// Elements whose names are also words, and placeholders as in `cp <source> <table>`.
#[rustfmt::skip]
const WORDS: [&str; 20] = [
    "article", "aside", "big", "caption", "center", "code", "data", "figure", "font", "footer", "header", "label",
    "main", "mark", "picture", "section", "small", "source", "table", "time",
];
/// Bounds the search for the tag that closes one of those.
const FAR: usize = 1 << 14;
/// What has no text to show, by its end.
const HIDDEN: [(&str, &str); 3] =
    [("-->", "comments"), ("</script>", "scripts and styles"), ("</style>", "scripts and styles")];
/// Bounds the search for the end of an entity, a footnote mark, an escaped tag or a terminal's command.
const SHORT: usize = 256;

/// What a reader sees of some markup.
pub enum Shown<'a> {
    Nothing,
    Text(Cow<'a, str>),
    /// The end of a paragraph.
    Break,
    /// The reason, and what is left out for it.
    Hidden(&'static str, &'a str),
}

/// Reads the markup of one text, from its start on.
#[derive(Default)]
pub struct StrayMarkup {
    never_closed: [bool; HIDDEN.len()],
    /// Whether a Markdown link's label has started.
    in_link: bool,
}

/// The first byte that may start markup.
pub fn find(text: &[u8]) -> Option<usize> {
    const STEP: usize = 32;
    let may_start = |&byte: &u8| matches!(byte, b'<' | b'&' | b'*' | b'[' | b']' | 0x1B);
    // With no early exit, the compiler tests a step's bytes at once.
    let passed =
        STEP * text.chunks(STEP).position(|step| step.iter().fold(false, |any, byte| any | may_start(byte)))?;
    text[passed..].iter().position(may_start).map(|at| passed + at)
}

/// What a reader sees of a short text whose offsets nobody needs, such as a listed term.
pub fn without_markup(text: &str) -> String {
    let (mut markup, mut seen, mut rest) = (StrayMarkup::default(), String::new(), text);
    while let Some(start) = find(rest.as_bytes()) {
        seen += &rest[..start];
        let (length, shown) = markup.at(&seen, &rest[start..]).unwrap_or((1, Shown::Text(rest[start..=start].into())));
        match shown {
            Shown::Text(text) => seen += &text,
            Shown::Break => seen.push(' '),
            Shown::Nothing | Shown::Hidden(..) => {}
        }
        rest = &rest[start + length..];
    }
    seen + rest
}

struct Tag<'a> {
    name: &'a str,
    opens: bool,
    has_attributes: bool,
    length: usize,
}

impl StrayMarkup {
    /// The length of the markup at the start of `text`, if that is any.
    pub fn at<'a>(&mut self, before: &str, text: &'a str) -> Option<(usize, Shown<'a>)> {
        if text.starts_with('\x1B') {
            return Some((escape_length(text), Shown::Nothing));
        }
        if text.starts_with("<!--") {
            return self.hide(0, text, "<!--".len());
        }
        self.element(before, text)
            .or_else(|| entity(text))
            .or_else(|| Some((self.markdown(before, text)?, Shown::Nothing)))
    }

    /// The length of the stars around bold text, or of what stands on either side of a link's label.
    fn markdown(&mut self, before: &str, text: &str) -> Option<usize> {
        if let Some(label) = text.strip_prefix('[') {
            let end = short(label).find(['[', ']', '\n'])?;
            self.in_link = link_target_length(&label[end..]).is_some();
            return self.in_link.then_some(1);
        }
        if text.starts_with(']') && std::mem::take(&mut self.in_link) {
            return link_target_length(text);
        }
        // Not those of "2**8", "a ** b" or "d***".
        let sides =
            [before.chars().next_back(), text.strip_prefix("**")?.chars().next()].map(|side| side.unwrap_or(' '));
        let is_between = |test: fn(&char) -> bool| sides.iter().all(test);
        (!is_between(|c| c.is_alphanumeric()) && !is_between(|c| c.is_whitespace()) && !sides.contains(&'*'))
            .then_some(2)
    }

    fn element<'a>(&mut self, before: &str, text: &'a str) -> Option<(usize, Shown<'a>)> {
        let Tag { name, opens, has_attributes, length } = tag(text)?;
        let (rest, lower) = (&text[length..], name.to_ascii_lowercase());
        // As in `Vec<U>`.
        let may_be_type = before.ends_with(char::is_alphanumeric) && name != lower && INLINE.contains(&&*lower);
        if opens && !has_attributes && (may_be_type || WORDS.contains(&&*lower)) && !closes(rest, name) {
            return None;
        }
        match &*lower {
            "script" if opens => self.hide(1, text, length),
            "style" if opens => self.hide(2, text, length),
            "br" if tag(rest.trim_start()).is_some_and(|next| next.name.eq_ignore_ascii_case("br")) => {
                Some((length, Shown::Break))
            }
            "br" => Some((length, Shown::Text(" ".into()))),
            "sup" if opens => match short(rest).split_once("</sup>") {
                Some((mark, _)) if is_footnote_mark(before, without_link(mark), mark.starts_with("<a")) => {
                    Some((length + mark.len(), Shown::Hidden(FOOTNOTE_MARKS, without_link(mark))))
                }
                _ if needs_caret(before, rest) => Some((length, Shown::Text("^".into()))),
                _ => Some((length, Shown::Nothing)),
            },
            name if BLOCKS.contains(&name) => Some((length, Shown::Break)),
            name => INLINE.contains(&name).then_some((length, Shown::Nothing)),
        }
    }

    fn hide<'a>(&mut self, kind: usize, text: &'a str, start: usize) -> Option<(usize, Shown<'a>)> {
        let (closer, reason) = HIDDEN[kind];
        let length = if self.never_closed[kind] { None } else { text[start..].find(closer) };
        self.never_closed[kind] = length.is_none();
        length.map(|length| (start + length + closer.len(), Shown::Hidden(reason, &text[start..start + length])))
    }
}

fn closes(text: &str, name: &str) -> bool {
    let text = &text[..text.floor_char_boundary(FAR)];
    ["</", "&lt;/"].iter().any(|start| text.contains(&format!("{start}{name}")))
}

fn short(text: &str) -> &str {
    &text[..text.floor_char_boundary(SHORT)]
}

/// Of `](https://example.org/a_(b))`.
fn link_target_length(text: &str) -> Option<usize> {
    let target = short(text.strip_prefix("](").filter(|target| target.starts_with("http"))?);
    let mut depth = 1;
    let end = target.bytes().take_while(|byte| !byte.is_ascii_whitespace()).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    end.map(|end| "](".len() + end + 1)
}

fn without_link(mark: &str) -> &str {
    mark[tag(mark).map_or(0, |tag| tag.length)..].trim_end_matches("</a>")
}

/// `<a href="x">`, `</p>`, or one that was escaped, as in `&lt;br /&gt;`.
fn tag(text: &str) -> Option<Tag<'_>> {
    let (inside, length) = match text.strip_prefix('<') {
        Some(rest) => {
            let end = memchr2(b'<', b'>', rest.as_bytes()).filter(|&end| rest.as_bytes()[end] == b'>')?;
            (&rest[..end], end + "<>".len())
        }
        None => {
            let rest = short(text.strip_prefix("&lt;")?);
            let end = memmem::find(rest.as_bytes(), b"&gt;")?;
            (&rest[..end], end + "&lt;&gt;".len())
        }
    };
    let named = inside.strip_prefix('/').unwrap_or(inside);
    let (name, attributes) = named.split_at(named.bytes().take_while(u8::is_ascii_alphanumeric).count());
    // "a<b and c>d", "a<b or c=d or e>f" and "i<p && q>=r" are no tags.
    let (has_attributes, mut words) = (!attributes.trim_matches([' ', '/']).is_empty(), attributes.split_whitespace());
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let has_value = first.contains('=') || second.contains('=') && (name.len() > 1 || second.contains(['"', '\'']));
    let is_tag = !has_attributes
        || attributes.starts_with(char::is_whitespace) && first.starts_with(char::is_alphabetic) && has_value;
    is_tag.then_some(Tag { name, opens: named.len() == inside.len(), has_attributes, length })
}

/// `&amp;`, `&#39;`, or one that was escaped twice, as in `&amp;nbsp;`.
fn entity(text: &str) -> Option<(usize, Shown<'_>)> {
    let decode = |start: &str| {
        let rest = short(text.strip_prefix(start)?);
        let name = &rest[..rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count()];
        let written = rest[name.len()..].starts_with(';').then(|| format!("&{name};"))?;
        let shown = decode_html_entities(&written);
        let shown = (shown != written).then(|| shown.replace(char::is_control, " "))?;
        Some((start.len() + name.len() + 1, Shown::Text(shown.into())))
    };
    decode("&amp;").or_else(|| decode("&"))
}

/// A token without the colour codes around it.
pub fn uncoloured(token: &str) -> &str {
    fn after_escapes(mut text: &str) -> &str {
        while text.starts_with('\x1B') {
            text = &text[escape_length(text)..];
        }
        text
    }
    let token = after_escapes(token);
    token.find('\x1B').filter(|&end| after_escapes(&token[end..]).is_empty()).map_or(token, |end| &token[..end])
}

/// Of a terminal's escape sequence, as ECMA-48 lays them out.
fn escape_length(text: &str) -> usize {
    let bytes = short(text).as_bytes();
    let ending = |from: usize, inner: std::ops::Range<u8>| {
        let end = from + bytes[from..].iter().take_while(|byte| inner.contains(byte)).count();
        end + usize::from(bytes.get(end).is_some_and(u8::is_ascii_graphic))
    };
    match bytes.get(1) {
        Some(b'[') => ending(2, 0x20..0x40),
        // A title or a link, which ends in a bell or in another sequence.
        Some(b']') => memchr2(0x07, 0x1B, &bytes[2..]).map_or(2, |end| 2 + end + usize::from(bytes[2 + end] == 0x07)),
        _ => ending(1, 0x21..0x30),
    }
}
