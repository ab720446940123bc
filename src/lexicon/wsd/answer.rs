use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sensemill_text::Pos;

use super::parser::Parsed;
use crate::disambiguate::{Reason, Target, Verdict};
use crate::lexicon::entry::Synset;

/// A sense as an answer shows it.
#[derive(Clone)]
pub struct Sense {
    /// Such as `python#NOUN#0`.
    pub name: String,
    /// The lower-cased lemma.
    pub word: String,
    /// Its tag.
    pub pos: Pos,
    /// The best first.
    pub hypernyms: Vec<String>,
    /// The words that are most like it.
    pub members: Vec<String>,
    /// Its synset in WordNet.
    pub link: Option<Synset>,
    /// Where the senses are WordNet's own.
    pub sense_key: Option<String>,
    /// Where it stands for its class.
    pub class: Option<i32>,
    /// The fields above as JSON, once an answer has been written.
    pub(crate) json: OnceLock<Box<[u8]>>,
}

/// What a model says of one target.
pub struct Choice {
    /// The senses that competed, in the order of the verdict's candidates.
    pub senses: Arc<[Sense]>,
    pub verdict: Verdict,
    /// The places in the sentence of a multiword term that the model found around the target.
    pub term: Option<Range<usize>>,
}

impl Choice {
    pub fn sense(&self) -> &Sense {
        &self.senses[self.verdict.best]
    }

    pub fn confidence(&self) -> f32 {
        self.verdict.confidences[self.verdict.best]
    }
}

/// A feature of the context that decided, and where its word stands.
pub struct Clue {
    /// Such as `amod venomous` or `near jungle`.
    pub feature: String,
    /// How much more it gave the chosen sense than the runner-up.
    pub weight: f32,
    /// In characters of the text, from 0.
    pub start: usize,
    /// Exclusive.
    pub end: usize,
}

/// One word of a text. It has no sense if the model abstained.
pub struct Answer {
    /// In characters, from 0.
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
    /// As written.
    pub text: String,
    /// What spoke most for the sense, the strongest first.
    pub features: Vec<Clue>,
    reading: Reading,
}

enum Reading {
    Chosen(Choice),
    Unknown { word: String, pos: Pos },
}

impl Answer {
    pub(super) fn new(parsed: &Parsed, target: Target, mut choice: Option<Choice>) -> Self {
        let sentence = target.sentence(&parsed.shard);
        let clue = |Reason { feature, weight, token }| {
            let Range { start, end } = parsed.spans[token];
            Clue { feature, weight, start, end }
        };
        let unknown = || Reading::Unknown { word: sentence.word(target.at).to_owned(), pos: sentence.pos(target.at) };
        let term = choice.as_ref().and_then(|choice| choice.term.clone()).unwrap_or(target.at..target.at + 1);
        let spans = &parsed.spans[parsed.shard.spans[target.sentence].range()];
        Self {
            span: spans[term.start].start..spans[term.end - 1].end,
            line: parsed.shard.spans[target.sentence].line as usize + 1,
            text: sentence.text(term),
            features: choice.iter_mut().flat_map(|choice| choice.verdict.reasons.drain(..)).map(clue).collect(),
            reading: choice.map_or_else(unknown, Reading::Chosen),
        }
    }

    /// For a text that came after so many characters and lines.
    pub(crate) fn shift(&mut self, characters: usize, lines: usize) {
        (self.span, self.line) = (self.span.start + characters..self.span.end + characters, self.line + lines);
        self.features
            .iter_mut()
            .for_each(|clue| (clue.start, clue.end) = (clue.start + characters, clue.end + characters));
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
        self.choice().map(Choice::sense)
    }

    /// From 0 to 1. It is 0 for a guess that nothing in the context supports.
    pub fn confidence(&self) -> f32 {
        self.choice().map_or(0.0, Choice::confidence)
    }

    /// The senses that lost, each with its confidence, the likeliest first.
    pub fn alternatives(&self) -> Vec<(&Sense, f32)> {
        let Some(Choice { senses, verdict, .. }) = self.choice() else { return Vec::new() };
        let others = (0..senses.len()).filter(|&index| index != verdict.best);
        let mut others: Vec<_> = others.map(|index| (&senses[index], verdict.confidences[index])).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others
    }

    fn choice(&self) -> Option<&Choice> {
        match &self.reading {
            Reading::Chosen(choice) => Some(choice),
            Reading::Unknown { .. } => None,
        }
    }
}
