//! The prose of a wiki page. Two passes, each linear: the markup that nests, then the markup of lines.

use memchr::{memchr2, memmem};

use super::tally::{Tally, count_words};

/// Deeper brackets stay as they are, so that their paragraph is left out.
const MAX_NESTING: usize = 40;
/// Tags whose content is not prose.
#[rustfmt::skip]
const HIDDEN: [&str; 20] = [
    "ref", "references", "math", "chem", "ce", "gallery", "imagemap", "timeline", "table", "score", "source",
    "syntaxhighlight", "pre", "hiero", "graph", "mapframe", "templatedata", "includeonly", "style", "script",
];
const MEDIA: [&str; 11] = ["jpg", "jpeg", "png", "gif", "svg", "tif", "tiff", "webp", "ogg", "ogv", "webm"];

/// A paragraph a line.
pub fn prose(markup: &str, namespaces: &[String], tally: &mut Tally) -> String {
    let (mut prose, mut paragraph, mut tables) = (String::new(), String::new(), 0usize);
    for line in expand(markup, namespaces, tally).lines().map(str::trim).chain([""]) {
        // Text may follow a rule on its line.
        let line = if line.starts_with("----") { line.trim_start_matches(['-', ' ']) } else { line };
        let item = line.trim_start_matches(['*', '#', ':', ';', ' ']);
        if item.starts_with("{|") {
            tally.add("wiki tables", 1);
            tables += 1;
        } else if line.starts_with("|}") {
            tables = tables.saturating_sub(1);
        }
        let is_text = tables == 0 && !line.is_empty() && !line.starts_with(['=', '|', '!']);
        if is_text && item.len() == line.len() {
            paragraph.extend([line, " "]);
            continue;
        }
        end_paragraph(&paragraph, &mut prose, tally);
        paragraph.clear();
        if is_text && item.trim_end_matches(['"', '\'', ')']).ends_with(['.', '!', '?']) {
            end_paragraph(item, &mut prose, tally);
        } else if is_text || tables == 0 && line.starts_with('=') {
            tally.leave_out("wiki headings and list items that are not sentences", line);
        } else {
            tally.add_with_words("wiki tables", 0, count_words(line));
        }
    }
    prose
}

fn end_paragraph(paragraph: &str, prose: &mut String, tally: &mut Tally) {
    if paragraph.as_bytes().windows(2).any(|pair| matches!(pair, b"{{" | b"}}" | b"[[" | b"]]")) {
        tally.leave_out("wiki paragraphs with broken markup", paragraph);
    } else if !paragraph.is_empty() {
        let text = html_escape::decode_html_entities(paragraph);
        // What is left of a pronunciation: "Paris (; ) is".
        let mut parts = text.split('(');
        prose.extend(parts.next());
        for part in parts.map(|part| part.trim_start_matches([' ', ';', ','])) {
            match part.strip_prefix(')') {
                Some(rest) => {
                    prose.truncate(prose.trim_end_matches(' ').len());
                    prose.push_str(rest);
                }
                None => prose.extend(["(", part]),
            }
        }
        prose.push('\n');
    }
}

/// Replaces templates, links and tags by the text that they show, innermost first.
fn expand(markup: &str, namespaces: &[String], tally: &mut Tally) -> String {
    let (mut out, mut rest) = (String::with_capacity(markup.len()), markup);
    // Each open bracket with its place in `out`.
    let mut open: Vec<(u8, usize)> = Vec::new();
    let mut never_closed = [false; HIDDEN.len()];
    while let Some(at) = rest.bytes().position(|byte| IS_MARKUP[usize::from(byte)]) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let skipped = match *rest.as_bytes() {
            [bracket @ (b'{' | b'['), next, ..] if next == bracket && open.len() < MAX_NESTING => {
                open.push((bracket, out.len()));
                out.push_str(&rest[..2]);
                Some(2)
            }
            [bracket @ (b'}' | b']'), next, ..] if next == bracket => {
                open.iter().rposition(|&(opener, _)| opener + 2 == bracket).map(|depth| {
                    let inside = out.split_off(open[depth].1);
                    open.truncate(depth);
                    if bracket == b']' {
                        match link_text(&inside[2..], namespaces) {
                            Some(text) => out.push_str(text),
                            None => tally.leave_out("wiki files, categories and links to other wikis", &inside),
                        }
                    } else if !show_template(&inside[2..], &mut out) {
                        tally.add_with_words("wiki templates", 1, count_words(&inside));
                    }
                    2
                })
            }
            [b'[', ..] => external_link(rest).map(|(label, length)| {
                out.push_str(&label.replace("'''", "").replace("''", ""));
                length
            }),
            [b'\'', b'\'', ..] => Some(rest.len() - rest.trim_start_matches('\'').len()),
            [b'_', b'_', ..] => {
                let after = rest[2..].trim_start_matches(|c: char| c.is_ascii_uppercase());
                (after.len() + 2 < rest.len() && after.starts_with("__")).then(|| rest.len() - after.len() + 2)
            }
            [b'<', ..] => skip_tag(rest, &mut out, &mut never_closed, tally),
            _ => None,
        };
        if skipped.is_none() {
            out.push_str(&rest[..1]);
        }
        rest = &rest[skipped.unwrap_or(1)..];
    }
    out + rest
}

const IS_MARKUP: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'{' | b'}' | b'[' | b']' | b'<' | b'\'' | b'_');
        byte += 1;
    }
    table
};

/// None for files, categories and other languages. A dump declares its `namespaces`, but not their aliases.
fn link_text<'a>(link: &'a str, namespaces: &[String]) -> Option<&'a str> {
    let (target, label) = link.split_once('|').unwrap_or((link, ""));
    let is_apparatus = target.split_once(':').filter(|(prefix, _)| !prefix.is_empty()).is_some_and(|(prefix, name)| {
        let prefix = prefix.trim().replace('_', " ").to_lowercase();
        let extension = name.trim_end().rsplit_once('.').map_or("", |(_, extension)| extension);
        ["file", "image", "category"].contains(&&*prefix)
            || namespaces.contains(&prefix)
            || MEDIA.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || !name.starts_with(' ') && prefix.chars().all(|c| c.is_alphabetic() || c == '-' || !c.is_ascii())
    });
    let is_sister_project = ["w:", "wikt:", "wiktionary:", "s:"].iter().any(|prefix| target.starts_with(prefix));
    match label {
        _ if is_apparatus && !is_sister_project => None,
        "" => Some(target.trim_start_matches(':')),
        _ => Some(label),
    }
}

/// The label and the length of `[https://example.org label]`.
fn external_link(text: &str) -> Option<(&str, usize)> {
    let inside = ["[http://", "[https://", "[//", "[ftp://"].iter().find_map(|start| text.strip_prefix(start))?;
    let end = inside.find([']', '[', '\n']).filter(|&end| inside[end..].starts_with(']'))?;
    Some((inside[..end].split_once(' ').map_or("", |(_, label)| label), text.len() - inside.len() + end + 1))
}

/// Shows the few templates that stand for words of a sentence, and tells whether this was one.
fn show_template(template: &str, out: &mut String) -> bool {
    let (name, arguments) = template.split_once(['|', ':']).unwrap_or((template, ""));
    let mut arguments = arguments.split('|').map(str::trim).filter(|argument| !argument.contains('='));
    let shown: Vec<&str> = match name.trim().to_ascii_lowercase().as_str() {
        "formatnum" | "nowrap" | "nobr" | "small" | "em" | "abbr" | "nihongo" | "ill" | "val" | "sic" => {
            arguments.take(1).collect()
        }
        "lang" | "transl" | "transliteration" => arguments.next_back().into_iter().collect(),
        "convert" | "cvt" => {
            let is_range =
                arguments.clone().nth(1).is_some_and(|word| matches!(word, "to" | "and" | "or" | "by" | "-" | "–"));
            arguments.take(if is_range { 4 } else { 2 }).collect()
        }
        "as of" => ["As of"].into_iter().chain(arguments.take(1)).collect(),
        "ndash" | "snd" | "mdash" => vec![" – "],
        "nbsp" => vec![" "],
        "'s" => vec!["'s"],
        _ => return false,
    };
    out.push_str(&shown.join(" "));
    true
}

/// The length of the comment or tag at the start of `text`, with its content if that is hidden.
fn skip_tag(text: &str, out: &mut String, never_closed: &mut [bool; HIDDEN.len()], tally: &mut Tally) -> Option<usize> {
    if text.starts_with("<!--") {
        let end = text.find("-->").map_or(text.len(), |end| end + 3);
        tally.leave_out("comments", &text["<!--".len().min(end)..end]);
        return Some(end);
    }
    let inside = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let (name, attributes) = inside.split_at(inside.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let end = memchr2(b'<', b'>', attributes.as_bytes()).filter(|&end| attributes.as_bytes()[end] == b'>')?;
    // "x<y and y>z" is no tag.
    let attributes = &attributes[..end];
    let is_tag =
        attributes.trim_matches([' ', '/']).is_empty() || attributes.starts_with(' ') && attributes.contains('=');
    if !is_tag || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let length = text.len() - inside.len() + name.len() + end + 1;
    let opens = !text.starts_with("</") && !attributes.ends_with('/');
    match HIDDEN.iter().position(|hidden| hidden.eq_ignore_ascii_case(name)) {
        Some(kind) if opens && !never_closed[kind] => {
            let closer = memmem::find_iter(&text.as_bytes()[length..], "</").find_map(|at| {
                let (found, after) = text[length + at + 2..].split_at_checked(name.len())?;
                let after = after.trim_start().strip_prefix('>').filter(|_| found.eq_ignore_ascii_case(name))?;
                tally.leave_out("wiki references, formulas, galleries and code", &text[length..length + at]);
                Some(text.len() - after.len())
            });
            never_closed[kind] = closer.is_none();
            return closer.or(Some(length));
        }
        None if ["br", "p", "div", "li"].iter().any(|gap| gap.eq_ignore_ascii_case(name)) => out.push(' '),
        _ => {}
    }
    Some(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(markup: &str) -> Vec<String> {
        prose(markup, &[], &mut Tally::new(false)).lines().map(|line| line.trim().to_owned()).collect()
    }

    #[test]
    fn markup_leaves_the_words_that_a_reader_sees() {
        for (markup, expected) in [
            ("It is {{formatnum:42}} km long.", "It is 42 km long."),
            ("It is {{convert|3|to|5|km|mi|abbr=on}} away.", "It is 3 to 5 km away."),
            (
                "'''Otters''' ({{IPA|ot}}; {{x}}) eat [[fish]]es and [[Crab (food)|crabs]].",
                "Otters eat fishes and crabs.",
            ),
            ("[[Datei:A.jpg|mini|An [[otter]] {{x|y}}]]It swims.[[Category: Otters]][[de:Otter]]", "It swims."),
            ("See [[Star Trek: Voyager]] and [[wikt:den|dens]].", "See Star Trek: Voyager and dens."),
            ("A<ref name=a/> b<REF name=\"b\">{{cite|c}}</ref > d<!-- e\n\n -->.<br>F", "A b d. F"),
            ("H<sub>2</sub>O &amp; x<y and y>z, <math>{{a}</math>too.__NOTOC__", "H2O & x<y and y>z, too."),
            ("Read [https://example.org/a ''the'' site][http://example.org] now.", "Read the site now."),
            ("{{Infobox\n| a = {{b|[[c]]}}\n|}}\nOne\nparagraph.", "One paragraph."),
            ("== Diet ==\n{| class=x\n|-\n| a\n{|\n|b\n|}\ncell\n|}\n* item\n* It eats.", "It eats."),
            ("Broken {{cite|a\n\nWhole.", "Whole."),
        ] {
            assert_eq!(lines(markup), [expected], "{markup}");
        }
    }

    #[test]
    fn endless_nesting_is_left_out_and_counted() {
        let mut tally = Tally::new(false);
        let markup = format!("{}x{}\n\nWhole.", "[[".repeat(50_000), "]]".repeat(50_000));
        assert_eq!(prose(&markup, &[], &mut tally).trim(), "Whole.");
        assert_eq!(tally.counts["wiki paragraphs with broken markup"].items, 1);
    }
}
