//! Finds the word that a user means in a text.

use std::num::NonZeroUsize;
use std::ops::Range;

use sensemill_base::{Error, Result};
use sensemill_text::{Pos, byte_ranges};

use super::{Occurrence, Reader, byte_of};

/// A text with a word, a position, or both.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Names it in its answer, and in errors.
    pub id: String,
    pub text: String,
    /// As it is written, or its lemma.
    pub word: String,
    /// In characters. An empty range stands for the word that holds its start.
    pub position: Option<Range<usize>>,
    /// Which of the word's occurrences; the first by default.
    pub nth: Option<NonZeroUsize>,
    /// In place of the tagger's.
    pub pos: Option<Pos>,
    /// Words to rank in place of the vocabulary.
    pub candidates: Vec<String>,
}

pub struct Token {
    /// In bytes.
    pub span: Range<usize>,
    pub lemma: String,
    pub pos: Pos,
}

/// Each text's tokens.
pub fn tag(texts: &[&str], reader: &dyn Reader) -> Vec<Vec<Token>> {
    let shard = reader.annotate(texts);
    let (spans, mut tokens) = (byte_ranges(&shard, texts), Vec::from_iter(texts.iter().map(|_| Vec::new())));
    for sentence in &shard.spans {
        tokens[sentence.line as usize].extend(sentence.range().map(|at| {
            let kind = shard.tokens[at];
            Token {
                span: spans[at].clone(),
                lemma: shard.types.words[kind].into(),
                pos: shard.types.pos[kind as usize],
            }
        }));
    }
    tokens
}

/// Finds each text's target.
pub fn locate(queries: Vec<Query>, reader: &dyn Reader) -> Result<Vec<Occurrence>> {
    let tokens = tag(&queries.iter().map(|query| query.text.as_str()).collect::<Vec<_>>(), reader);
    let located = |(query, tokens): (Query, Vec<Token>)| match query.span(&tokens, reader) {
        Ok(span) => Ok(query.into_occurrence(span, &tokens, reader)),
        Err(cause) => Err(Error::NoTarget(format!("text {}: {cause}", query.id))),
    };
    queries.into_iter().zip(tokens).map(located).collect()
}

impl Query {
    /// For the first use of a word in a text.
    pub fn new(text: &str, word: &str) -> Self {
        Self { id: "1".into(), text: text.into(), word: word.into(), ..Self::default() }
    }

    fn span(&self, tokens: &[Token], reader: &dyn Reader) -> Result<Range<usize>, String> {
        let (word, found) = (&self.word, self.matches(tokens, reader));
        let Some(position) = &self.position else {
            let nth = self.nth.map_or(1, NonZeroUsize::get);
            return found.get(nth - 1).cloned().ok_or_else(|| match found.len() {
                0 if word.is_empty() => "no target is given".into(),
                0 => format!("the target `{word}` is not in the text"),
                count => format!("the text has `{word}` {count} time(s), so there is no occurrence {nth}"),
            });
        };
        let byte = |at| byte_of(&self.text, at).ok_or_else(|| format!("the position {at} is past the text's end"));
        let (start, end) = (byte(position.start)?, byte(position.end)?);
        if start < end {
            // The offsets in published tables are often a character or two off.
            return Ok(found.into_iter().find(|span| span.start < end && start < span.end).unwrap_or(start..end));
        }
        let spans = if word.is_empty() { tokens.iter().map(|token| token.span.clone()).collect() } else { found };
        let what = if word.is_empty() { "word".into() } else { format!("`{word}`") };
        let missing = format!("no {what} stands at the position {}, counted in characters from 0", position.start);
        spans.into_iter().find(|span| span.contains(&start)).ok_or(missing)
    }

    /// The runs of tokens that spell the word in any case, and the tokens whose lemma it is.
    fn matches(&self, tokens: &[Token], reader: &dyn Reader) -> Vec<Range<usize>> {
        let word = reader.fold(self.word.trim());
        let starting_at = |(at, first): (usize, &Token)| {
            let runs = tokens[at..].iter().map(|last| first.span.start..last.span.end);
            let spelled = runs
                .take_while(|run| run.len() <= 2 * word.len())
                .find(|run| reader.fold(&self.text[run.clone()]) == word);
            spelled.or((first.lemma == word).then(|| first.span.clone()))
        };
        tokens.iter().enumerate().filter_map(starting_at).collect()
    }

    fn into_occurrence(self, span: Range<usize>, tokens: &[Token], reader: &dyn Reader) -> Occurrence {
        let last = tokens.iter().rfind(|token| token.span.start < span.end);
        let pos = self.pos.or(last.map(|token| token.pos)).unwrap_or(Pos::X);
        let lemma = match last {
            Some(token) if token.span == span && token.pos == pos => token.lemma.clone(),
            _ => reader.lemma(&self.text[span.clone()], pos),
        };
        Occurrence { id: self.id, text: self.text, span, lemma, pos, candidates: self.candidates }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(word: &str, position: Option<Range<usize>>, nth: usize) -> Result<(usize, String, String, Pos), String> {
        let text = "Zoë books a room, and reads two well-known books.".into();
        let query = Query { text, word: word.into(), position, nth: NonZeroUsize::new(nth), ..Query::default() };
        let found = locate(vec![query], sensemill_text::Model::english()).map_err(|error| error.to_string())?.remove(0);
        Ok((found.span.start, found.target().into(), found.lemma, found.pos))
    }

    #[test]
    fn a_repeated_word_is_picked_by_its_number_or_its_position() {
        let second = Ok((44, "books".into(), "book".into(), Pos::Noun));
        assert_eq!(find("Books", None, 0).unwrap().0, 5);
        assert_eq!(find("book", None, 2), second);
        assert_eq!(find("books", Some(45..45), 0), second);
        assert_eq!(find("", Some(43..48), 0), second);
        assert_eq!(find("well-known", None, 0).unwrap().1, "well-known");
    }

    #[test]
    fn a_missing_target_is_named() {
        assert!(find("boo", None, 0).unwrap_err().contains("`boo` is not in the text"));
        assert!(find("book", None, 3).unwrap_err().contains("2 time(s)"));
        assert!(find("room", Some(5..5), 0).unwrap_err().contains("no `room` stands"));
        assert!(find("", Some(5..99), 0).unwrap_err().contains("past the text's end"));
    }
}
