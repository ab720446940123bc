//! Vertical files, as of ukWaC and Sketch Engine: a token a line with its tag and lemma, between lines of markup.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use sensemill_text::Shard;

use super::tagged::{Tagged, Token, fields};
use super::{Fault, Options, Tally};
use crate::formats::foreign_tags::universal_tag;

pub fn read(text: &str, open_document: &str, options: &Options, tally: &mut Tally) -> Result<Shard, Fault> {
    let layout = Layout::of(text);
    let mut tagged = Tagged::new(&document_id(open_document, options), options);
    let mut in_sentence = false;
    for (text, line) in text.lines().map(str::trim_ascii).zip(0..) {
        match markup_name(text) {
            Some("g") => tagged.tokens.last_mut().into_iter().for_each(|token| token.glued_to_next = true),
            Some(name @ ("" | "s" | "/s" | "p" | "/p" | "text" | "/text" | "doc" | "/doc")) => {
                tagged.end_sentence(tally)?;
                in_sentence = name == "s";
                if matches!(name, "text" | "doc") {
                    tagged.open_document(&document_id(text, options), tally);
                }
            }
            Some(_) => {}
            None => {
                let token = layout.token(text);
                tagged.push(line, Ok(token));
                if !in_sentence && matches!(token.form, "." | "!" | "?") {
                    tagged.end_sentence(tally)?;
                }
            }
        }
    }
    tagged.end_sentence(tally)?;
    Ok(tagged.shard)
}

/// `s` for `<s id="1">`, and the empty name for a blank line.
fn markup_name(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).filter(|inside| !inside.contains('\t'));
    let name = inside.or(line.is_empty().then_some(""))?.split(' ').next()?;
    Some(name.trim_end_matches('/'))
}

fn document_id<'a>(markup: &'a str, options: &Options) -> Cow<'a, str> {
    let name = if options.id_column.is_empty() { "id" } else { &options.id_column };
    let value = markup.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    decode_html_entities(value.unwrap_or_default())
}

/// Corpora differ in the order of tag and lemma, and in whether the lemma is followed by a word class: `otter-n`.
struct Layout {
    tag_is_second: bool,
    lemma_has_class: bool,
}

impl Layout {
    fn of(text: &str) -> Self {
        let tokens = text.lines().map(str::trim_ascii).filter(|line| markup_name(line).is_none());
        let sample: Vec<[&str; 3]> = tokens.take(500).map(|line| fields(line).0).collect();
        let count = |test: &dyn Fn(&[&str; 3]) -> bool| sample.iter().filter(|token| test(token)).count();
        let tags_in = |column: usize| count(&|token| universal_tag(token[column]).is_some());
        let tag_is_second = tags_in(1) >= tags_in(2);
        let with_class = count(&|token| without_class(token[1 + usize::from(tag_is_second)]).is_some());
        Self { tag_is_second, lemma_has_class: with_class * 2 > sample.len() }
    }

    fn token<'a>(&self, line: &'a str) -> Token<'a> {
        let ([form, second, third], _) = fields(line);
        let (tag, lemma) = if self.tag_is_second { (second, third) } else { (third, second) };
        let lemma = without_class(lemma).filter(|_| self.lemma_has_class).unwrap_or(lemma);
        let lemma = if matches!(lemma, "<unknown>" | "@card@" | "@ord@" | "[number]") { "" } else { lemma };
        Token { form: unescape(form), lemma: unescape(lemma), tag, ..Token::default() }
    }
}

fn without_class(lemma: &str) -> Option<&str> {
    lemma.strip_suffix(|class: char| class.is_ascii_lowercase())?.strip_suffix('-')
}

fn unescape(token: &str) -> &str {
    match token {
        "&amp;" => "&",
        "&lt;" => "<",
        "&gt;" => ">",
        "&quot;" => "\"",
        _ => token,
    }
}
