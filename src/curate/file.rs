//! Changes an edits file by whole lines. Each change is first made in a draft, and read back as a run would read it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_text::Language;
use tempfile::NamedTempFile;

use crate::curation::{Action, Rule, Subject};
use crate::formats::edits::{line_for, read_edits};

/// How often a change is tried while another program keeps writing to the file.
const TRIES: usize = 20;

pub struct Rewriter<'a> {
    /// Where any links lead.
    path: PathBuf,
    language: &'a Language,
    /// The file's folder, locked against other explorers. The file itself may be replaced.
    _turn: File,
}

impl<'a> Rewriter<'a> {
    pub fn open(path: &Path, language: &'a Language) -> Result<Self> {
        File::options().append(true).create(true).open(path).at(path)?;
        let path = path.canonicalize().at(path)?;
        let turn = File::open(path.parent().unwrap_or(&path)).at(&path)?;
        // NFS locks only what is open for writing. `change` does not depend on the lock, which only spares it tries.
        _ = turn.lock();
        Ok(Self { path, language, _turn: turn })
    }

    /// Fails if no rule could be added.
    pub fn check(&self) -> Result<()> {
        let rule = Rule { subject: Subject::parse("a~b"), action: Action::AddHypernym, object: "c".into() };
        self.addition(&self.text()?, &read_edits(&self.path, Some(self.language))?, &rule).map(drop)
    }

    pub fn change(&self, added: Option<&Rule>, is_removed: impl Fn(&Rule) -> Result<bool>) -> Result<()> {
        for _ in 0..TRIES {
            let before = self.text()?;
            let (mut text, mut rules) = (before.clone(), self.rules_in(&before)?);
            for at in (0..rules.len()).rev() {
                if is_removed(&rules[at])? {
                    let rule = rules.remove(at);
                    text = self.without(&text, &rule, &rules)?;
                }
            }
            let more = added.filter(|rule| !rules.contains(rule)).map(|rule| self.addition(&text, &rules, rule));
            let more = more.transpose()?.unwrap_or_default();
            if text == before {
                // One write at the end loses nothing of what others append meanwhile.
                let mut file = File::options().append(true).open(&self.path).at(&self.path)?;
                return file.write_all(more.as_bytes()).and_then(|()| file.sync_data()).at(&self.path);
            }
            let draft = self.draft(&(text + &more))?;
            draft.as_file().set_permissions(fs::metadata(&self.path).at(&self.path)?.permissions()).at(&self.path)?;
            draft.as_file().sync_data().at(&self.path)?;
            if self.text()? == before {
                return draft.persist(&self.path).map(drop).map_err(|failure| failure.error).at(&self.path);
            }
        }
        Err(Error::bad_file(&self.path, "another program keeps changing it; try again"))
    }

    fn text(&self) -> Result<String> {
        String::from_utf8(fs::read(&self.path).at(&self.path)?)
            .map_err(|_| Error::bad_file(&self.path, "rules can be added only to plain text in UTF-8; save it so"))
    }

    /// What must follow `text` for it to have one more rule.
    fn addition(&self, text: &str, rules: &[Rule], rule: &Rule) -> Result<String> {
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { end };
        let more = format!("{start}{}{end}", line_for(rule, self.draft(text)?.path())?);
        match self.rules_in(&format!("{text}{more}")) {
            Ok(read) if read.split_last() == Some((rule, rules)) => Ok(more),
            _ => Err(Error::bad_file(
                &self.path,
                "its layout has no place for this rule; give a file of `action`, `subject` and `object`",
            )),
        }
    }

    /// The text less the one line whose loss leaves just the `others`.
    fn without(&self, text: &str, rule: &Rule, others: &[Rule]) -> Result<String> {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let telling = rule.subject.word.split([' ', '"']).max_by_key(|part| part.len()).unwrap_or_default();
        for at in (0..lines.len()).rev().filter(|&at| self.language.fold(lines[at]).contains(telling)) {
            let rest = lines[..at].concat() + &lines[at + 1..].concat();
            if self.rules_in(&rest).is_ok_and(|read| read == others) {
                return Ok(rest);
            }
        }
        Err(Error::bad_file(
            &self.path,
            format!("the rule about `{}` has no line of its own; take it out by hand", rule.subject),
        ))
    }

    fn rules_in(&self, text: &str) -> Result<Vec<Rule>> {
        read_edits(self.draft(text)?.path(), Some(self.language)).map_err(|error| match error {
            Error::BadFile { line, cause, .. } => Error::BadFile { path: self.path.clone(), line, cause },
            other => other,
        })
    }

    fn draft(&self, text: &str) -> Result<NamedTempFile> {
        let mut draft = NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path)).at(&self.path)?;
        draft.write_all(text.as_bytes()).at(&self.path).map(|()| draft)
    }
}
