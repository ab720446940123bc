//! The user's texts as tokens that know their places in them.

use std::ops::Range;
use std::sync::Arc;

use sensemill_base::Map;
use sensemill_text::{Shard, byte_ranges};

use crate::build::shards::Parser;
use crate::counts::Merges;
use crate::disambiguate::Target;
use crate::substitute::Reader;
use crate::terms::expansion::{Expander, Expansion};

/// A text, or some whole lines of a longer one. Each line is a paragraph.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    /// As it was written.
    pub text: String,
    /// Names the text in its answers.
    pub document: Option<Arc<str>>,
    /// Of the longer text. Answers count on from here.
    pub characters_before: usize,
    /// The same in bytes.
    pub bytes_before: usize,
    /// The same in lines.
    pub lines_before: usize,
}

impl From<&str> for Passage {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }
}

impl Passage {
    /// Whether a text's last line ends in a letter and a hyphen. The next one then belongs in the same passage.
    pub fn ends_within_a_word(text: &str) -> bool {
        let line = text.strip_suffix('\n').unwrap_or(text).trim_end_matches([' ', '\t', '\r']);
        line.strip_suffix(['-', '\u{AD}', '\u{2010}']).is_some_and(|rest| rest.ends_with(char::is_alphabetic))
    }
}

/// What is parsed as one: a line, or several that broken words join.
struct Paragraph {
    passage: usize,
    /// In the passage's text.
    bytes: Range<usize>,
    /// These two count those of the longer text too.
    characters_before: usize,
    lines_before: usize,
    has_one_line: bool,
}

pub struct Parsed {
    pub shard: Shard,
    /// By the token's position in the shard.
    pub expansions: Map<usize, Expansion>,
    passages: Arc<[Passage]>,
    paragraphs: Arc<[Paragraph]>,
    /// For each token, its place in its paragraph.
    bytes: Vec<Range<usize>>,
    /// The same in characters. It is empty if all text is ASCII.
    characters: Vec<Range<usize>>,
}

/// Where some tokens of one sentence stand in what the user wrote.
pub struct Place<'a> {
    pub characters: Range<usize>,
    pub bytes: Range<usize>,
    /// From 1.
    pub line: usize,
    pub text: &'a str,
    pub document: Option<&'a Arc<str>>,
}

impl Parsed {
    pub fn new(parser: &Parser, passages: Vec<Passage>, split: Split) -> Self {
        let paragraphs = paragraphs(&passages, split);
        let texts = texts(&passages, &paragraphs);
        let shard = parser.annotate(&texts);
        let bytes = byte_ranges(&shard, &texts);
        Self::placed(shard, bytes, passages.into(), paragraphs.into())
    }

    /// The same text with each term as one token. Its sentences keep their numbers.
    pub fn merged(&self, merges: &Merges) -> Self {
        let (mut shard, mut bytes) = (self.shard.clone(), self.bytes.clone());
        merges.apply_with_places(&mut shard, &mut bytes);
        Self::placed(shard, bytes, self.passages.clone(), self.paragraphs.clone())
    }

    fn placed(shard: Shard, bytes: Vec<Range<usize>>, passages: Arc<[Passage]>, paragraphs: Arc<[Paragraph]>) -> Self {
        let is_ascii = passages.iter().all(|passage| passage.text.is_ascii());
        let characters =
            if is_ascii { Vec::new() } else { in_characters(&shard, &texts(&passages, &paragraphs), bytes.clone()) };
        Self { shard, expansions: Map::default(), passages, paragraphs, bytes, characters }
    }

    /// Finds what its short forms stand for. A passage that has lines before it goes on with the one before.
    pub fn expanded(self, expander: &Expander) -> Self {
        let (mut documents, mut last) = (Vec::new(), None);
        for (place, passage) in self.passages.iter().enumerate() {
            let goes_on = last.replace(&passage.document) == Some(&passage.document) && passage.lines_before > 0;
            documents.push(if goes_on { documents[place - 1] } else { place });
        }
        let document = |sentence: usize| documents[self.paragraphs[self.shard.spans[sentence].line as usize].passage];
        Self { expansions: expander.expand(&self.shard, document), ..self }
    }

    /// Takes the positions in the shard of the first token and of the last.
    pub fn place(&self, sentence: usize, first: usize, last: usize) -> Place<'_> {
        let paragraph = &self.paragraphs[self.shard.spans[sentence].line as usize];
        let passage = &self.passages[paragraph.passage];
        let shifted = |spans: &[Range<usize>], before: usize| before + spans[first].start..before + spans[last].end;
        let characters = if self.characters.is_empty() { &self.bytes } else { &self.characters };
        let own = shifted(&self.bytes, paragraph.bytes.start);
        let earlier = &passage.text[paragraph.bytes.start..own.start];
        Place {
            characters: shifted(characters, paragraph.characters_before),
            bytes: passage.bytes_before + own.start..passage.bytes_before + own.end,
            line: paragraph.lines_before + 1 + if paragraph.has_one_line { 0 } else { earlier.matches('\n').count() },
            text: &passage.text[own],
            document: passage.document.as_ref(),
        }
    }

    /// The token that holds this byte of a paragraph.
    pub fn target_at(&self, paragraph: usize, byte: usize) -> Option<Target> {
        let first = self.shard.spans.partition_point(|span| (span.line as usize) < paragraph);
        let mut own = self.shard.spans.iter().enumerate().skip(first).take_while(|it| it.1.line as usize == paragraph);
        own.find_map(|(sentence, span)| {
            Some(Target { sentence, at: self.bytes[span.range()].iter().position(|token| token.contains(&byte))? })
        })
    }

    /// Overrules the lemmatiser.
    pub fn set_word(&mut self, target: Target, word: &str) {
        let (sentence, token) = (target.sentence(&self.shard), target.token(&self.shard));
        let (form, pos) = (sentence.form(target.at).to_owned(), sentence.pos(target.at));
        self.shard.tokens[token] = self.shard.types.push(&form, word, pos);
    }
}

/// What makes a paragraph.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Lines,
    Passages,
}

fn paragraphs(passages: &[Passage], split: Split) -> Vec<Paragraph> {
    let mut paragraphs = Vec::<Paragraph>::new();
    for (passage, Passage { text, characters_before, lines_before, .. }) in passages.iter().enumerate() {
        let (mut end, mut characters_before, mut goes_on) = (0, *characters_before, false);
        let lines = text.split_inclusive('\n').chain(text.is_empty().then_some(""));
        for (lines_before, line) in (*lines_before..).zip(lines) {
            let bytes = end..end + line.len();
            end = bytes.end;
            match paragraphs.last_mut().filter(|_| goes_on) {
                Some(begun) => (begun.bytes.end, begun.has_one_line) = (end, false),
                None => {
                    paragraphs.push(Paragraph { passage, bytes, characters_before, lines_before, has_one_line: true })
                }
            }
            characters_before += line.chars().count();
            goes_on = split == Split::Passages || Passage::ends_within_a_word(line);
        }
    }
    paragraphs
}

fn texts<'a>(passages: &'a [Passage], paragraphs: &[Paragraph]) -> Vec<&'a str> {
    paragraphs.iter().map(|it| &passages[it.passage].text[it.bytes.clone()]).collect()
}

fn in_characters(shard: &Shard, texts: &[&str], mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    for sentences in shard.spans.chunk_by(|a, b| a.line == b.line).filter(|it| !texts[it[0].line as usize].is_ascii()) {
        let (text, mut byte, mut characters) = (texts[sentences[0].line as usize], 0, 0);
        let mut advance = |to: usize| {
            characters += text[std::mem::replace(&mut byte, to)..to].chars().count();
            characters
        };
        for sentence in sentences {
            spans[sentence.range()].iter_mut().for_each(|span| *span = advance(span.start)..advance(span.end));
        }
    }
    spans
}
