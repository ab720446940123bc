//! OBO 1.2 and 1.4: each term is a synset of its name and its exact synonyms.

use std::path::Path;

use sensemill_base::Result;

use super::ontology::{Concept, Ontology};
use crate::formats::input::for_each_line;

pub(super) fn is_obo(head: &str) -> bool {
    head.lines().any(|line| line.trim() == "[Term]" || line.starts_with("format-version:"))
}

pub(super) fn read(path: &Path, ontology: &mut Ontology) -> Result<()> {
    // The stanza that is open, if it is a term's.
    let mut open: Option<(String, Concept)> = None;
    let mut close =
        |open: Option<(String, Concept)>| open.into_iter().for_each(|(id, concept)| ontology.add(id, concept));
    for_each_line(path, |line| {
        let line = line.trim();
        if line.starts_with('[') {
            close(std::mem::replace(&mut open, (line == "[Term]").then(Default::default)));
            return Ok(());
        }
        let Some((id, concept)) = open.as_mut().filter(|_| !line.starts_with('!')) else { return Ok(()) };
        let (tag, value) = line.split_once(':').ok_or("a line of a stanza is a tag, a colon and a value")?;
        let (tag, value) = (tag.trim(), value.trim());
        match tag {
            "id" => *id = plain(value),
            _ if id.is_empty() => return Err("a [Term] starts with its `id`".into()),
            "name" => concept.names.insert(0, plain(value)),
            "def" => concept.definition = quoted(value)?.0,
            "exact_synonym" => concept.names.push(quoted(value)?.0),
            "synonym" => {
                let (name, rest) = quoted(value)?;
                concept.names.extend(rest.trim_start().starts_with("EXACT").then_some(name));
            }
            "is_a" => concept.parents.push(plain(value)),
            "is_obsolete" => concept.is_obsolete = plain(value) == "true",
            _ => {}
        }
        Ok(())
    })?;
    close(open);
    Ok(())
}

/// The text up to the first of `ends` that no backslash escapes, and what follows that one.
fn unescaped<'a>(text: &'a str, ends: &[char]) -> (String, Option<&'a str>) {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => plain.extend(letters.next().map(|next| if matches!(next, 'n' | 't' | 'W') { ' ' } else { next })),
            _ if ends.contains(&letter) => return (plain, Some(letters.as_str())),
            _ => plain.push(letter),
        }
    }
    (plain, None)
}

/// A value without its comment and its qualifiers.
fn plain(value: &str) -> String {
    let (text, _) = unescaped(value, &['!']);
    let text = text.trim_end();
    text.rsplit_once(" {").filter(|(_, rest)| rest.ends_with('}') && rest.contains('=')).map_or(text, |it| it.0).into()
}

fn quoted(value: &str) -> Result<(String, &str), String> {
    let (text, rest) = unescaped(value.strip_prefix('"').ok_or("the value must start with a quotation mark")?, &['"']);
    Ok((text, rest.ok_or("a quotation mark is not closed")?))
}
