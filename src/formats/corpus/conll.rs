//! CoNLL-U, CoNLL-X and DepCC's CoNLL, which numbers words from 0 and makes the root its own head.

use super::piece::Context;
use super::register::Fields;
use super::tagged::{Tagged, Token, fields};
use super::tally::{Fault, Tally};
use crate::formats::foreign_tags::universal_tag;

pub fn read<'a>(text: &'a str, context: &Context, tagged: &mut Tagged<'a>, tally: &mut Tally) -> Result<(), Fault> {
    tagged.open_piece(document_id(&context.open_document).unwrap_or_default(), context.opens_document);
    let (mut sentence, mut is_in_head) = (Numbering::default(), false);
    for (text, line) in text.lines().chain([""]).zip(0..) {
        if text.starts_with('#') || text.trim_start().is_empty() {
            tagged.end_sentence(tally)?;
            sentence = Numbering::default();
            if let Some(id) = document_id(text) {
                let mut fields = Fields::default();
                text.split('\t').skip(2).filter_map(attribute).for_each(|(name, value)| fields.add(name, value));
                tagged.open_document(Some(line), id, fields);
                is_in_head = true;
            } else if let Some((name, value)) = attribute(text).filter(|_| is_in_head) {
                is_in_head = !matches!(name, "sent_id" | "text") && !name.starts_with("newpar");
                is_in_head.then(|| tagged.outline.portion().fields.add(name, value));
            }
        } else if let Some(token) = sentence.token(text, tagged.tokens.len()).transpose() {
            is_in_head = false;
            match token {
                Ok(token) => tagged.push(line, token),
                Err(cause) => tagged.push_malformed(line, text.split('\t').nth(1).unwrap_or(text), cause),
            }
        }
    }
    Ok(())
}

/// Of `# newdoc id = ID`, or of DepCC's `# newdoc⇥url = ID⇥s3 = ...`.
fn document_id(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("# newdoc")?;
    Some(rest.split_once('=').and_then(|(_, id)| id.trim().split('\t').next()).unwrap_or_default())
}

/// Of `# genre = news`, or of `# meta::genre = news`.
fn attribute(comment: &str) -> Option<(&str, &str)> {
    let (name, value) = comment.trim_start_matches('#').split_once('=')?;
    Some((name.trim().trim_start_matches("meta::"), value))
}

#[derive(Default)]
struct Numbering {
    /// The id of the sentence's first word.
    base: usize,
    /// The last id within the latest multiword token, such as "don't", and whether the next token is glued to it.
    multiword: Option<(usize, bool)>,
}

impl Numbering {
    /// The word at position `at`, if the line is one.
    fn token<'a>(&mut self, line: &'a str, at: usize) -> Result<Option<Token<'a>>, String> {
        let ([id, form, lemma, coarse, fine, _, head, label, _, misc], count) = fields(line);
        if count < 8 {
            return Err(format!("a CoNLL line has 8 or more fields separated by tabs, and this one has {count}"));
        }
        let number =
            |name, text: &str| text.parse::<usize>().map_err(|_| format!("the {name} `{text}` is not a number"));
        let glued = misc.len() > 1 && misc.contains("SpaceAfter=No");
        let id = match (id.parse::<usize>(), id) {
            (Ok(id), _) => id,
            // An elided word, which only the enhanced dependencies use.
            (_, id) if id.contains('.') => return Ok(None),
            (_, id) => {
                self.multiword = Some((number("id", id.split_once('-').map_or(id, |(_, last)| last))?, glued));
                return Ok(None);
            }
        };
        if at == 0 {
            self.base = id.min(1);
        }
        if id != at + self.base {
            return Err(format!("the id is {id}, not {}; a blank line must end each sentence", at + self.base));
        }
        let given = |field| if field == "_" { "" } else { field };
        let head = (head != "_").then(|| number("head", head)).transpose()?;
        Ok(Some(Token {
            form,
            lemma: given(lemma),
            tag: given(if fine == "_" || universal_tag(coarse).is_some() { coarse } else { fine }),
            head: head.and_then(|head| head.checked_sub(self.base)).filter(|&head| head != at),
            label: given(label.trim_end()),
            glued_to_next: self
                .multiword
                .filter(|&(last, _)| id <= last)
                .map_or(glued, |(last, glued)| id < last || glued),
        }))
    }
}
