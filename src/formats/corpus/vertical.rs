//! Vertical files, as of ukWaC and Sketch Engine: a token a line with its tag and lemma, between lines of markup.

use html_escape::decode_html_entities;
use quick_xml::events::attributes::Attributes;

use super::options::Options;
use super::piece::{Columns, Context};
use super::register::Fields;
use super::stray_markup::uncoloured;
use super::tagged::{Tagged, Token, fields};
use super::tally::{Fault, Tally};
use crate::formats::foreign_tags::{c5_tag, universal_tag};

/// Tags and lemmas are sought among so many columns.
const MAX_COLUMNS: usize = 16;

pub fn read<'a>(
    text: &'a str,
    context: &Context,
    options: &Options,
    tagged: &mut Tagged<'a>,
    tally: &mut Tally,
) -> Result<(), Fault> {
    tagged.open_piece(&describe(&context.open_document, options).0, context.opens_document);
    let mut in_sentence = false;
    for (text, line) in text.lines().map(str::trim_ascii).zip(0..) {
        match markup_name(text) {
            Some("g") => tagged.tokens.last_mut().into_iter().for_each(|token| token.glued_to_next = true),
            Some(name @ ("" | "s" | "/s" | "p" | "/p" | "text" | "/text" | "doc" | "/doc")) => {
                tagged.end_sentence(tally)?;
                in_sentence = name == "s";
                if matches!(name, "text" | "doc") {
                    let (id, fields) = describe(text, options);
                    tagged.open_document(Some(line), &id, fields);
                }
            }
            Some(_) => {}
            None => {
                let token = token(text, context.columns);
                tagged.push(line, token);
                if !in_sentence && matches!(token.form, "." | "!" | "?") {
                    tagged.end_sentence(tally)?;
                }
            }
        }
    }
    tagged.end_sentence(tally)
}

/// `s` for `<s id="1">`, and the empty name for a blank line.
fn markup_name(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).filter(|inside| !inside.contains('\t'));
    let name = inside.or(line.is_empty().then_some(""))?.split(' ').next()?;
    Some(name.trim_end_matches('/'))
}

/// The id among the attributes of a document's tag, and the others.
fn describe(markup: &str, options: &Options) -> (String, Fields) {
    let id_name = if options.id_column.is_empty() { "id" } else { &options.id_column };
    let inside = markup.trim().trim_start_matches('<').trim_end_matches(['>', '/']);
    let (mut id, mut fields) = (String::new(), Fields::default());
    let name_length = inside.find(char::is_whitespace).unwrap_or(inside.len());
    for attribute in Attributes::html(inside, name_length).flatten() {
        match (attribute.key.0, decode_html_entities(&*attribute.value)) {
            (name, value) if name == id_name => id = value.into_owned(),
            (name, value) => fields.add(name, &value),
        }
    }
    (id, fields)
}

/// Corpora differ in their columns, so those that the user did not name are told from the file's start.
pub fn find_columns(head: &str, options: &Options) -> Result<Columns, String> {
    let lines = head.split(['\n', '\r']).map(str::trim_ascii).filter(|line| markup_name(line).is_none());
    let mut sample: Vec<[&str; MAX_COLUMNS]> = lines.map(cells).collect();
    sample.retain(|token| token[0].contains(char::is_alphabetic) && token[1..].iter().any(|field| !field.is_empty()));
    let count = |test: &dyn Fn(&[&str; MAX_COLUMNS]) -> bool| sample.iter().filter(|token| test(token)).count();
    if options.tokenized || sample.is_empty() {
        let (tag, lemma) = (options.tag_column.checked_sub(1), options.lemma_column.checked_sub(1));
        return Ok(Columns { tag: tag.or(Some(1)), lemma: lemma.or(Some(2)), ..Columns::default() });
    }
    let tags_in = |column: usize| count(&|token| universal_tag(token[column]).is_some());
    let found = (1..MAX_COLUMNS).rev().max_by_key(|&column| tags_in(column));
    let Some(tag) = options.tag_column.checked_sub(1).or(found.filter(|&tag| 4 * tags_in(tag) >= 3 * sample.len()))
    else {
        return Err("no column has Universal, Penn, TreeTagger, CLAWS or STTS tags. Name one with `--set \
                    sentences.tag_column=N`, whose unknown tags become X, or read only the tokens with `--set \
                    sentences.tokenized=true`"
            .into());
    };
    // A lemma mostly starts as its form does, but unlike a respelled form it often ends otherwise.
    let initial = |word: &str| word.chars().flat_map(char::to_lowercase).next();
    let is_alike = |column: usize| 2 * count(&|token| initial(token[column]) == initial(token[0])) >= sample.len();
    let changes = |column: usize| count(&|token| token[column].to_lowercase() != token[0].to_lowercase());
    let candidates = (1..MAX_COLUMNS).filter(|&column| column != tag && is_alike(column));
    // Later columns may describe the token's head, or join its lemma and tag.
    let found = candidates.clone().find(|&column| changes(column) > 0).or(candidates.min());
    let is_only_other = |&column: &usize| column != tag && count(&|token| !token[3].is_empty()) == 0;
    let lemma = options.lemma_column.checked_sub(1).or(found).or([1, 2].into_iter().find(is_only_other));
    let with_class = lemma.map_or(0, |lemma| count(&|token| without_class(token[lemma]).is_some()));
    let is_c5 = count(&|token| matches!(token[tag], "AT0" | "AJ0" | "NP0" | "PNP" | "AV0")) > 0;
    Ok(Columns { tag: Some(tag), is_c5, lemma, lemma_has_class: 2 * with_class > sample.len() })
}

fn cells(line: &str) -> [&str; MAX_COLUMNS] {
    let (cells, _) = fields(line);
    if line.contains('\x1B') { cells.map(uncoloured) } else { cells }
}

fn token(line: &str, columns: Columns) -> Token<'_> {
    let fields = cells(line);
    let [tag, lemma] = [columns.tag, columns.lemma].map(|column| column.map_or("", |column| fields[column]));
    let lemma = without_class(lemma).filter(|_| columns.lemma_has_class).unwrap_or(lemma);
    let lemma = if matches!(lemma, "<unknown>" | "@card@" | "@ord@" | "[number]") { "" } else { lemma };
    Token {
        form: unescape(fields[0]),
        lemma: unescape(lemma),
        tag: if columns.is_c5 { c5_tag(tag) } else { tag },
        ..Token::default()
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
