//! A person's decisions about a lexicon's claims, kept in an edits file for the next run.

mod file;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use sensemill_base::{Error, Result, Scored};
use serde::Serialize;

use self::file::Rewriter;
use crate::build::edits::read_rules;
use crate::build::senses::{self, Detail, Sense};
use crate::curation::{Action, Rule, Subject};
use crate::export::Guard;
use crate::formats::edits::{read_edits, rule};
use crate::lexicon::Lexicon;
use crate::senses::SenseName;

/// An edits file that others may write to as well. Its comments, its layout and its other lines stay as they are.
#[derive(Debug)]
pub struct EditsFile(PathBuf);

/// A rule of an edits file, with what it means in one build.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Edit {
    /// Such as `drop-hypernym`.
    pub action: &'static str,
    /// As the file has it, such as `python#NOUN~cobra`.
    pub subject: String,
    /// Likewise; empty if the action takes none.
    pub object: String,
    /// The subject's word.
    pub word: String,
    /// The sense that the subject names, if it names one that the build has.
    pub sense: Option<String>,
    /// The same for the object of `merge-senses`.
    pub other_sense: Option<String>,
    /// Whether the build was made without it.
    pub pending: bool,
}

impl EditsFile {
    /// Makes the file if there is none. One that a run could not read is refused.
    pub fn open(path: impl Into<PathBuf>, lexicon: &Lexicon) -> Result<Self> {
        let path = path.into();
        Guard::default().check(&path)?;
        Rewriter::open(&path, lexicon.tables().language()?)?.check()?;
        Ok(Self(path))
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// In the order of the file.
    pub fn edits(&self, lexicon: &Lexicon) -> Result<Vec<Edit>> {
        let built = lexicon.build().manifest().tables.iter().filter(|(_, table)| table.stage == "edits");
        let built = read_rules(built.map(|(name, _)| lexicon.tables().table(name)).collect::<Result<Vec<_>>>()?)?;
        let describe = |rule: Rule| {
            let is_merge = rule.action == Action::MergeSenses;
            Ok(Edit {
                action: rule.action.name(),
                subject: rule.subject.to_string(),
                sense: sense_of(lexicon, &rule.subject)?,
                other_sense: if is_merge { sense_of(lexicon, &Subject::parse(&rule.object))? } else { None },
                pending: !built.of(&rule.subject.word).contains(&rule),
                word: rule.subject.word,
                object: rule.object,
            })
        };
        read_edits(&self.0, Some(lexicon.tables().language()?))?.into_iter().map(describe).collect()
    }

    /// Adds a rule, and takes out any that says the opposite. A sense may go by its name, such as `python#NOUN#0`.
    pub fn add(&self, lexicon: &Lexicon, [action, subject, object]: [&str; 3]) -> Result<()> {
        let added = lasting_rule(lexicon, [action, subject, object])?;
        let sense = sense_of(lexicon, &added.subject)?;
        Rewriter::open(&self.0, lexicon.tables().language()?)?.change(Some(&added), |old| {
            if old.action.opposite() != Some(added.action) {
                return Ok(false);
            }
            let is_mirrored = matches!(old.action, Action::AddSynonym | Action::DropSynonym)
                && (&old.subject.word, &old.object) == (&added.object, &added.subject.word);
            let is_same_claim = (&old.subject.word, &old.object) == (&added.subject.word, &added.object);
            Ok(is_mirrored
                || is_same_claim
                    && (old.subject == added.subject || sense.is_some() && sense_of(lexicon, &old.subject)? == sense))
        })
    }

    /// Takes out a rule that was given to `add`, or that `edits` lists.
    pub fn remove(&self, lexicon: &Lexicon, cells: [&str; 3]) -> Result<()> {
        let removed = lasting_rule(lexicon, cells)?;
        Rewriter::open(&self.0, lexicon.tables().language()?)?.change(None, |old| Ok(*old == removed))
    }
}

/// Sense numbers change from build to build, so a rule names a sense by a member.
fn lasting_rule(lexicon: &Lexicon, cells: [&str; 3]) -> Result<Rule> {
    let lasting = |cell: &str| {
        let Some(SenseName { word, pos, .. }) = SenseName::parse(cell) else { return Ok(cell.to_owned()) };
        let senses = senses_of(lexicon, word)?;
        let own = senses.iter().find(|sense| sense.name == cell);
        let members = &own.ok_or_else(|| Error::Usage(format!("there is no sense `{cell}`")))?.members;
        let subjects =
            members.iter().map(|member| Subject { word: word.into(), pos: Some(pos), member: Some(member.clone()) });
        let mut fitting = subjects.filter(|it| named_among(&senses, it).is_some_and(|sense| sense.name == cell));
        // One that no other sense has is the likeliest to name this one in the next build too.
        let is_unique = |it: &Subject| {
            senses.iter().filter(|sense| sense.members.iter().any(|own| Some(own) == it.member.as_ref())).count() == 1
        };
        let subject = fitting.clone().take(5).find(is_unique).or_else(|| fitting.next());
        subject
            .map(|it| it.to_string())
            .ok_or_else(|| Error::Usage(format!("`{cell}` has no member that tells it from the other senses")))
    };
    let cells = [cells[0].to_owned(), lasting(cells[1])?, lasting(cells[2])?];
    let given = Vec::from_iter(cells.iter().map(String::as_str).take(if cells[2].is_empty() { 2 } else { 3 }));
    if cells[1].trim().is_empty() {
        return Err(Error::Usage("an edit needs a subject".into()));
    }
    rule(&given, Some(lexicon.tables().language()?)).map_err(Error::Usage)
}

fn senses_of(lexicon: &Lexicon, word: &str) -> Result<Vec<Sense>> {
    senses::of_word(lexicon.tables(), word, Detail { members: usize::MAX, hypernyms: 0, class_words: None })
}

fn sense_of(lexicon: &Lexicon, subject: &Subject) -> Result<Option<String>> {
    let senses = if subject.member.is_some() { senses_of(lexicon, &subject.word)? } else { Vec::new() };
    Ok(named_among(&senses, subject).map(|sense| sense.name.clone()))
}

fn named_among<'a>(senses: &'a [Sense], subject: &Subject) -> Option<&'a Sense> {
    let find = |sense: &&Sense, member: &str| {
        Some(Scored::new(0, sense.member_scores[sense.members.iter().position(|it| it == member)?]))
    };
    subject.choose(senses.iter().map(|sense| (sense, sense.pos)), find).pop()
}
