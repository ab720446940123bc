//! The prose of HTML, from the tree that a browser would build.

use std::borrow::Cow;

use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeRef};
use encoding_rs::Encoding;
use html5ever::tendril::TendrilSink;
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink, Node};
use sensemill_base::Set;

use super::prose::{INLINE, Prose, is_preformatted_prose, line_ends};
use super::tally::count_words;

/// The tree builder's time for a tag grows with its depth, so a page that nests deeper goes on in a new tree.
const MAX_DEPTH: usize = 512;
const TAGS_BETWEEN_DEPTH_CHECKS: usize = 256;
/// Elements whose content is text up to their end tag, even if XHTML has closed them with `/>`.
const RAW_TEXT: [&str; 5] = ["script", "style", "title", "textarea", "iframe"];
const HIDDEN: &str = "hidden text";

/// The encoding that a `<meta>` or an XML declaration names at the start of a page.
pub fn declared_encoding(head: &str) -> Option<&'static Encoding> {
    let lower = head.to_ascii_lowercase();
    let uncommented = lower.split("<!--").zip(0..).map(|(part, at)| match part.split_once("-->") {
        _ if at == 0 => part,
        after => after.unwrap_or_default().1,
    });
    let named = |tag: &str, start: &str, attribute: &str| {
        let value =
            tag.strip_prefix(start)?.split('>').next()?.split_once(attribute)?.1.trim_start().strip_prefix('=')?;
        Encoding::for_label_no_replacement(
            value.trim_start_matches([' ', '"', '\'']).split([' ', '"', '\'', ';', '/', '?']).next()?.as_bytes(),
        )
    };
    let mut tags = uncommented.flat_map(|part| part.split('<'));
    let declared = tags.clone().find_map(|tag| named(tag, "meta", "charset"));
    // A page that could be read this far is not in the UTF-16 that it may claim.
    declared.or_else(|| tags.find_map(|tag| named(tag, "?xml", "encoding"))).map(Encoding::output_encoding)
}

/// `html` starts on `line`.
pub fn read(html: &str, mut line: u32, prose: &mut Prose) {
    let lower = html.to_ascii_lowercase();
    let is_unclosed = |name: &&str| {
        let count = |start: &str| {
            let tag = format!("{start}{name}");
            lower
                .match_indices(&tag)
                .filter(|(at, _)| lower[at + tag.len()..].starts_with(['>', ' ', '\n', '\r', '\t']))
                .count()
        };
        count("<") > count("</")
    };
    let unclosed: Vec<&str> =
        ["nav", "footer", "button", "dialog", "video", "audio"].into_iter().filter(is_unclosed).collect();
    let mut rest = html;
    while !rest.is_empty() {
        let (tree, lines) = parse(&mut rest, &mut line);
        Page { lines, unclosed: &unclosed, around_main: around_main(&tree) }.read(&tree, prose);
    }
}

/// Parses as much of `html` as one tree takes. With it come the last node that each line made, and that line.
fn parse(html: &mut &str, line: &mut u32) -> (Html, Vec<(NodeId, u32)>) {
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut lines: Vec<(NodeId, u32)> = Vec::new();
    for (count, chunk) in (1..).zip(html.split_inclusive(['\n', '>'])) {
        parser.process(with_end_tag(chunk).as_ref().into());
        *html = &html[chunk.len()..];
        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let last = tree.nodes().next_back().expect("a tree has a root");
        lines.pop_if(|known| known.1 == *line);
        lines.push((last.id(), *line));
        *line += u32::from(chunk.ends_with('\n'));
        if count % TAGS_BETWEEN_DEPTH_CHECKS == 0 && last.ancestors().nth(MAX_DEPTH).is_some() {
            break;
        }
    }
    (parser.finish(), lines)
}

fn with_end_tag(chunk: &str) -> Cow<'_, str> {
    let name = chunk.strip_suffix("/>").and_then(|tag| tag.rsplit_once('<')?.1.split(' ').next());
    match name.filter(|name| RAW_TEXT.contains(name)) {
        Some(name) => format!("{}></{name}>", &chunk[..chunk.len() - "/>".len()]).into(),
        None => chunk.into(),
    }
}

/// The page's main content and all that holds it. None of these is left out, whatever it says of itself.
fn around_main(tree: &Html) -> Set<NodeId> {
    let is_main = |element: &Element| matches!(element.name(), "body" | "main") || element.attr("role") == Some("main");
    let mains = tree.tree.nodes().filter(|node| node.value().as_element().is_some_and(is_main));
    mains.flat_map(|main| main.ancestors().chain([main])).map(|node| node.id()).collect()
}

struct Page<'a> {
    lines: Vec<(NodeId, u32)>,
    /// Elements that lack an end tag somewhere in the page.
    unclosed: &'a [&'a str],
    around_main: Set<NodeId>,
}

impl Page<'_> {
    fn read(&self, tree: &Html, prose: &mut Prose) {
        let (mut taken, mut links) = (None, 0);
        for edge in tree.tree.root().traverse() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            let opens = matches!(edge, Edge::Open(_));
            match node.value() {
                _ if taken.is_some() => taken = taken.filter(|&id| id != node.id()),
                Node::Text(text) if opens && links > 0 => prose.push_link(self.line(node), text),
                Node::Text(text) if opens => prose.push(self.line(node), text),
                Node::Element(element) if opens && self.read_whole(node, element, prose) => taken = Some(node.id()),
                Node::Element(element) => match element.name() {
                    "a" if element.attr("href").is_some() => links += if opens { 1 } else { -1 },
                    "br" if !follows_break(node) => prose.push(self.line(node), " "),
                    name if INLINE.contains(&name) => {}
                    _ => prose.end_block(),
                },
                _ => {}
            }
        }
        prose.end_block();
    }

    fn line(&self, node: NodeRef<Node>) -> u32 {
        self.lines[self.lines.partition_point(|known| known.0 < node.id()).min(self.lines.len() - 1)].1
    }

    /// Reads or counts an element that is judged as a whole, and tells whether this is one.
    fn read_whole(&self, node: NodeRef<Node>, element: &Element, prose: &mut Prose) -> bool {
        let name = element.name();
        if let Some(reason) = reason_to_leave_out(element).filter(|_| !self.holds_content(node, name)) {
            let words = texts(node).map(count_words).sum::<usize>();
            prose.tally.add_with_words(reason, words.min(1), words);
            if matches!(name, "nav" | "footer" | "div") && reason != HIDDEN {
                prose.end_block();
            }
        } else if name == "pre" {
            self.read_preformatted(node, prose);
        } else if name == "sup" && texts(node).map(str::len).sum::<usize>() < 64 || is_link_to_note(node, element) {
            prose.push_raised(self.line(node), &texts(node).collect::<String>(), has(node, "a"));
        } else {
            return false;
        }
        true
    }

    /// An element that was never closed may have swallowed the rest of the page. Its blocks are then judged one by one.
    fn holds_content(&self, node: NodeRef<Node>, name: &str) -> bool {
        let has_swallowed =
            || node.parent().is_some_and(|parent| self.around_main.contains(&parent.id())) || has(node, "p");
        self.around_main.contains(&node.id()) || self.unclosed.contains(&name) && has_swallowed()
    }

    fn read_preformatted(&self, node: NodeRef<Node>, prose: &mut Prose) {
        let piece = |inner: NodeRef<'_, Node>| match inner.value() {
            Node::Text(text) => text.to_string(),
            _ => if is_element(inner, "br") { "\n" } else { "" }.to_owned(),
        };
        let (text, is_code) = (node.descendants().map(piece).collect::<String>(), has(node, "code"));
        let (mut line, lines) =
            (self.line(node.first_child().unwrap_or(node)), Vec::from_iter(text.split_inclusive('\n')));
        prose.end_block();
        for block in lines.chunk_by(|line, _| !line.trim().is_empty()).map(<[&str]>::concat) {
            if !is_code && is_preformatted_prose(&block) {
                prose.push(line, &block);
                prose.end_block();
            } else {
                prose.tally.leave_out("code", &block);
            }
            line += line_ends(&block);
        }
    }
}

fn reason_to_leave_out(element: &Element) -> Option<&'static str> {
    let role = element.attr("role").unwrap_or_default();
    Some(match element.name() {
        "script" | "style" => "scripts and styles",
        "title" => Prose::LABELS,
        "noscript" | "template" | "iframe" | "noembed" | "noframes" | "video" | "audio" | "rt" | "rp" => HIDDEN,
        "svg" | "math" => "drawings and formulas",
        "button" | "select" | "textarea" | "datalist" | "dialog" => "dialogs and controls",
        "nav" | "footer" => "menus",
        _ if matches!(role, "navigation" | "menu" | "menubar" | "contentinfo" | "search") => "menus",
        _ if matches!(role, "dialog" | "alertdialog") || is_cookie_notice(element) => "dialogs and controls",
        _ if is_hidden(element) => HIDDEN,
        _ => return None,
    })
}

fn texts(node: NodeRef<'_, Node>) -> impl Iterator<Item = &str> {
    node.descendants().filter_map(|inner| inner.value().as_text()).map(|text| &**text)
}

fn is_element(node: NodeRef<Node>, name: &str) -> bool {
    node.value().as_element().is_some_and(|element| element.name() == name)
}

fn has(node: NodeRef<Node>, name: &str) -> bool {
    node.descendants().any(|inner| is_element(inner, name))
}

/// Two line breaks in a row end a paragraph.
fn follows_break(node: NodeRef<Node>) -> bool {
    let mut shown =
        node.prev_siblings().filter(|before| before.value().as_text().is_none_or(|text| !text.trim().is_empty()));
    shown.next().is_some_and(|before| is_element(before, "br"))
}

/// A mark that a style sheet raises, or that is in brackets.
fn is_link_to_note(node: NodeRef<Node>, element: &Element) -> bool {
    let is_short = || texts(node).map(str::len).sum::<usize>() < 16;
    let names_note = |value: &str| ["noteref", "footnote-ref"].iter().any(|name| value.contains(name));
    let is_raised = || {
        texts(node).next().is_some_and(|text| text.starts_with('['))
            || has(node, "sup")
            || element.attrs().any(|(name, value)| name != "href" && names_note(value))
    };
    element.name() == "a"
        && element.attr("href").is_some_and(|target| target.contains('#'))
        && is_short()
        && is_raised()
}

fn is_hidden(element: &Element) -> bool {
    let style = element.attr("style").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    element.attr("hidden").is_some_and(|until| until != "until-found")
        || style.contains("display:none")
        || style.contains("visibility:hidden")
        || element.classes().any(|class| matches!(class, "sr-only" | "visually-hidden" | "screen-reader-text"))
}

/// A section about cookies, in a recipe or a manual, has only the first half of such a name.
fn is_cookie_notice(element: &Element) -> bool {
    let is_notice = |name: String| {
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        has(&["cookie", "gdpr"]) && has(&["consent", "banner", "notice", "popup", "modal", "dialog"])
            || has(&["consent-banner", "onetrust", "cookie-law"])
    };
    element.id().into_iter().chain(element.classes()).map(str::to_ascii_lowercase).any(is_notice)
}
