//! The lines of SemEval-2007's gold and answer files: `bright.a 1 :: clever;smart`.

use std::io::{self, Write};
use std::path::Path;

use sensemill_base::{Error, Map, Result};
use sensemill_text::normal;

use crate::formats::input::for_each_line;

/// An item by its lemma and id. The letters after the lemma are left out, as the files of one set differ in them.
pub type Key = (String, String);

pub struct Line<'a> {
    /// Such as `bright.a`.
    pub target: &'a str,
    pub id: &'a str,
    pub entries: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let parts = line.split_once("::").and_then(|(head, list)| Some((head.trim().rsplit_once([' ', '\t'])?, list)));
        let ((target, id), list) = parts.ok_or("expected a line such as `bright.a 1 :: clever;smart`")?;
        let entries = list.trim_start_matches(':').split([';', '\t']).map(str::trim).filter(|entry| !entry.is_empty());
        Ok(Self { target: target.trim(), id, entries: entries.collect() })
    }
}

/// `bar.n.v` is filed under the noun, but is a verb.
pub fn lemma_of(target: &str) -> &str {
    let without_letter =
        |text| str::rsplit_once(text, '.').filter(|(_, letter)| letter.len() == 1).map(|parts| parts.0);
    std::iter::successors(Some(target), |&text| without_letter(text)).take(3).last().unwrap_or(target)
}

pub fn key(target: &str, id: &str) -> Key {
    (lemma_of(target).to_lowercase(), id.to_owned())
}

/// Each item's substitutes, best first.
pub fn read(path: &Path) -> Result<Map<Key, Vec<String>>> {
    let mut answers = Map::<Key, Vec<String>>::default();
    for_each_line(path, |line| {
        let line = normal(line);
        let Line { target, id, entries } = Line::parse(&line)?;
        let earlier = answers.insert(key(target, id), entries.into_iter().map(str::to_lowercase).collect());
        earlier.map_or(Ok(()), |_| Err(format!("`{target} {id}` has an earlier line too")))
    })?;
    let with_commas = answers.values().filter(|list| matches!(&list[..], [only] if only.contains(','))).count();
    if with_commas * 2 > answers.len() {
        return Err(Error::bad_file(path, "the substitutes are parted by commas; write `;` between them"));
    }
    Ok(answers)
}

/// Each answer is a target, an id and substitutes.
pub fn write<'a>(
    answers: impl Iterator<Item = (&'a str, &'a str, &'a [String])>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    for (target, id, substitutes) in answers {
        writeln!(out, "{target} {id} :: {}", substitutes.join(";"))?;
    }
    out.flush()
}
