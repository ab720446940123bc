//! A piece of annotated text, over ids of its own.

use std::ops::Range;

use sensemill_base::Strings;

use super::{Pos, Relation};

/// The distinct (form, word, POS) triples of a shard. A token is an index into them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TokenTypes {
    /// As written.
    pub forms: Strings,
    /// The lower-cased lemma; the form itself in tokenized text.
    pub words: Strings,
    pub pos: Vec<Pos>,
}

impl TokenTypes {
    pub fn push(&mut self, form: &str, word: &str, pos: Pos) -> u32 {
        self.forms.push(form);
        self.pos.push(pos);
        self.words.push(word)
    }

    pub fn len(&self) -> usize {
        self.pos.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pos.is_empty()
    }
}

/// How a token is attached to its head and to the next token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The head's position less the token's; 0 for a root, and in text that was not parsed.
    pub head_offset: i16,
    pub relation: Relation,
    pub space_after: bool,
}

impl Link {
    pub const UNPARSED: Self = Self { head_offset: 0, relation: Relation::Dep, space_after: true };
}

/// Where a sentence lies in `Shard::tokens`, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SentenceSpan {
    pub start: u32,
    pub end: u32,
    /// The line of the shard's text that held it, from 0.
    pub line: u32,
    /// An index into `Shard::documents`, if that is not empty.
    pub document: u32,
}

impl SentenceSpan {
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shard {
    pub types: TokenTypes,
    pub tokens: Vec<u32>,
    /// One for each token, or none at all when the text came tokenized.
    pub links: Vec<Link>,
    pub spans: Vec<SentenceSpan>,
    /// The ids that the corpus gave its documents; often none.
    pub documents: Strings,
}

impl Shard {
    #[inline]
    pub fn sentence(&self, span: &SentenceSpan) -> Sentence<'_> {
        let links = self.links.get(span.range()).unwrap_or_default();
        Sentence { types: &self.types, tokens: &self.tokens[span.range()], links }
    }

    pub fn sentences(&self) -> impl ExactSizeIterator<Item = Sentence<'_>> {
        self.spans.iter().map(|span| self.sentence(span))
    }

    /// Makes a sentence, in the latest document, of the tokens pushed since the last one, if there are any.
    pub fn end_sentence(&mut self, line: u32) {
        let (start, end) = (self.spans.last().map_or(0, |span| span.end), self.tokens.len() as u32);
        if end > start {
            self.spans.push(SentenceSpan { start, end, line, document: self.documents.len().saturating_sub(1) as u32 });
        }
    }

    pub fn document(&self, span: &SentenceSpan) -> &str {
        if self.documents.is_empty() { "" } else { &self.documents[span.document] }
    }

    /// How often each type occurs in the sentences.
    pub fn type_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.types.len()];
        for sentence in self.sentences() {
            sentence.tokens.iter().for_each(|&token| counts[token as usize] += 1);
        }
        counts
    }
}

/// One sentence of a shard. Methods take a token's position in it.
#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    pub types: &'a TokenTypes,
    pub tokens: &'a [u32],
    pub links: &'a [Link],
}

impl<'a> Sentence<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    #[inline]
    pub fn form(&self, at: usize) -> &'a str {
        &self.types.forms[self.tokens[at]]
    }

    #[inline]
    pub fn word(&self, at: usize) -> &'a str {
        &self.types.words[self.tokens[at]]
    }

    #[inline]
    pub fn pos(&self, at: usize) -> Pos {
        self.types.pos[self.tokens[at] as usize]
    }

    #[inline]
    pub fn link(&self, at: usize) -> Link {
        self.links.get(at).copied().unwrap_or(Link::UNPARSED)
    }

    #[inline]
    pub fn relation(&self, at: usize) -> Relation {
        self.link(at).relation
    }

    #[inline]
    pub fn head(&self, at: usize) -> Option<usize> {
        let offset = self.link(at).head_offset;
        (offset != 0).then(|| at.wrapping_add_signed(offset.into()))
    }

    /// The tokens of `range` as they were written, with each run of white space as one space.
    pub fn text(&self, range: Range<usize>) -> String {
        let mut text = String::with_capacity(8 * range.len());
        for at in range.clone() {
            text.push_str(self.form(at));
            if at + 1 < range.end && self.link(at).space_after {
                text.push(' ');
            }
        }
        text
    }
}
