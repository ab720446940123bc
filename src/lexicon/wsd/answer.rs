use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use sensemill_text::Pos;
use serde::Serialize;

use super::model::Choice;
use super::parsed::Parsed;
use crate::build::senses::Sense;
use crate::disambiguate::{Reason, Target};
use crate::terms::expansion::Expansion;

/// A feature of the context that decided, and where its word stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Clue {
    /// Such as `amod venomous` or `near jungle`.
    pub feature: String,
    /// How much more it gave the chosen sense than the runner-up.
    pub weight: f32,
    /// In characters of the text, from 0.
    pub start: usize,
    /// Exclusive.
    pub end: usize,
    /// The same in bytes, to slice the text with.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

/// One word of a text. It has no sense if the model abstained. It serialises to what `sensemill wsd --json` prints.
#[derive(Clone, Debug)]
pub struct Answer {
    /// That of its passage.
    pub document: Option<Arc<str>>,
    /// In characters, from 0.
    pub span: Range<usize>,
    /// The same in bytes, to slice the text with.
    pub bytes: Range<usize>,
    /// From 1.
    pub line: usize,
    /// As written.
    pub text: String,
    /// What spoke most for the sense, the strongest first.
    pub features: Vec<Clue>,
    /// Its long form, if it is an abbreviation that its text or the build defines.
    pub expansion: Option<Expansion>,
    /// The term that it is a word of. That has an answer too, which comes first.
    pub within: Option<String>,
    reading: Reading,
}

#[derive(Clone, Debug)]
enum Reading {
    Chosen(Choice),
    Unknown { word: String, pos: Pos },
}

impl Answer {
    pub(super) fn new(parsed: &Parsed, target: Target, mut choice: Option<Choice>) -> Self {
        let sentence = target.sentence(&parsed.shard);
        // A clue lies in the target's paragraph, which is all that its place depends on.
        let clue = |Reason { feature, weight, token }| {
            let place = parsed.place(target.sentence, token, token);
            Clue { feature, weight, start: place.characters.start, end: place.characters.end, bytes: place.bytes }
        };
        let unknown = || Reading::Unknown { word: sentence.word(target.at).to_owned(), pos: sentence.pos(target.at) };
        let term = choice.as_ref().and_then(|choice| choice.term.clone()).unwrap_or(target.at..target.at + 1);
        let [first, last] = [term.start, term.end - 1].map(|at| Target { at, ..target }.token(&parsed.shard));
        let place = parsed.place(target.sentence, first, last);
        Self {
            document: place.document.cloned(),
            span: place.characters,
            bytes: place.bytes,
            line: place.line,
            text: place.text.to_owned(),
            features: choice.iter_mut().flat_map(|choice| choice.verdict.reasons.drain(..)).map(clue).collect(),
            expansion: parsed.expansions.get(&first).filter(|_| first == last).cloned(),
            within: None,
            reading: choice.map_or_else(unknown, Reading::Chosen),
        }
    }

    /// The lemma and its tag.
    pub fn word(&self) -> (&str, Pos) {
        match &self.reading {
            Reading::Chosen(choice) => (&choice.sense().word, choice.sense().pos),
            Reading::Unknown { word, pos } => (word, *pos),
        }
    }

    /// `None` for a word that the build has no sense for.
    pub fn sense(&self) -> Option<&Sense> {
        self.choice().map(|choice| &**choice.sense())
    }

    /// From 0 to 1. It is 0 for a guess that nothing in the context supports.
    pub fn confidence(&self) -> f32 {
        self.choice().map_or(0.0, Choice::confidence)
    }

    /// The senses that lost, each with its confidence, the likeliest first.
    pub fn alternatives(&self) -> Vec<(&Sense, f32)> {
        let Some(Choice { senses, verdict, .. }) = self.choice() else { return Vec::new() };
        let others = (0..senses.len()).filter(|&index| index != verdict.best);
        let mut others: Vec<_> = others.map(|index| (&*senses[index], verdict.confidences[index])).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others
    }

    pub(super) fn choice(&self) -> Option<&Choice> {
        match &self.reading {
            Reading::Chosen(choice) => Some(choice),
            Reading::Unknown { .. } => None,
        }
    }
}
