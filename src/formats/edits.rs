//! An edits file: a rule a line, as action, subject and object.

use std::path::Path;

use sensemill_base::Result;

use super::input::{for_each_line, normalized};
use crate::curation::{Action, Rule, Subject};

/// With `fold_case`, words are lower-cased as the corpus's are. A `#` starts a comment line.
pub fn read_edits(path: &Path, fold_case: bool) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for_each_line(path, |line| {
        let cells = cells(&normalized(line))?;
        let is_header = cells.first().is_some_and(|cell| cell.eq_ignore_ascii_case("action"));
        if cells.first().is_some_and(|cell| !cell.starts_with('#')) && !is_header {
            rules.push(rule(&cells, fold_case)?);
        }
        Ok(())
    })?;
    Ok(rules)
}

/// No action holds a separator, so the first one in the line is the file's.
fn cells(line: &str) -> Result<Vec<String>, String> {
    let separator = line.bytes().find(|byte| b"\t,;|".contains(byte)).unwrap_or(b'\t');
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(line.as_bytes());
    let cells = reader.headers().map_err(|cause| cause.to_string())?;
    Ok(cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect())
}

fn rule(cells: &[String], fold_case: bool) -> Result<Rule, String> {
    let action = Action::from_name(&cells[0]).ok_or_else(|| {
        let names = Action::NAMED.map(|(_, name)| name).join(", ");
        format!("`{}` is not an action. A line is an action, a tab and its subject, or a comment after `#`. The actions are {names}", cells[0])
    })?;
    let (wanted, example) = match action {
        Action::Stop => (2..=2, "WORD"),
        Action::DropSense => (2..=2, "WORD~MEMBER"),
        Action::MergeSenses => (3..=3, "WORD~MEMBER, a tab and the same WORD~OTHER_MEMBER"),
        Action::AddHypernym | Action::DropHypernym => (3..=3, "WORD or WORD~MEMBER, a tab and a hypernym"),
        Action::AddSynonym | Action::DropSynonym => (3..=3, "WORD, a tab and another word"),
        Action::AddLink => (3..=3, "WORD~MEMBER, a tab and a synset"),
        Action::DropLink => (2..=3, "WORD or WORD~MEMBER"),
    };
    let misuse = || format!("`{}` takes {example}", action.name());
    let cells = &cells[..1 + cells[1..].iter().take_while(|cell| !cell.starts_with("# ")).count()];
    if !wanted.contains(&cells.len()) {
        return Err(misuse());
    }
    let read = |text: &str| Subject::parse(&if fold_case { text.to_lowercase() } else { text.to_owned() });
    let (subject, object) = (read(&cells[1]), cells.get(2).map_or("", String::as_str));
    let (other, names_sense) = (read(object), subject.member.is_some());
    let fits = match action {
        Action::Stop => !names_sense,
        Action::MergeSenses => names_sense && other.member.is_some() && other.word == subject.word,
        Action::AddLink => names_sense,
        Action::AddSynonym | Action::DropSynonym => {
            !names_sense && other.member.is_none() && other.word != subject.word
        }
        Action::AddHypernym | Action::DropHypernym => other.member.is_none() && other.word != subject.word,
        Action::DropSense | Action::DropLink => true,
    };
    let object = match action {
        Action::AddLink | Action::DropLink => object.to_owned(),
        Action::MergeSenses => other.to_string(),
        _ => other.word,
    };
    if fits { Ok(Rule { subject, action, object }) } else { Err(misuse()) }
}
