//! A word in its text.

use std::ops::Range;

use sensemill_text::{Language, Pos, normal};

#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// Names it in results, in errors and in a file of probabilities.
    pub id: String,
    pub text: String,
    /// The target's bytes.
    pub span: Range<usize>,
    pub lemma: String,
    pub pos: Pos,
    /// Words to rank besides the vocabulary.
    pub candidates: Vec<String>,
}

impl Occurrence {
    pub fn before(&self) -> &str {
        &self.text[..self.span.start]
    }

    pub fn target(&self) -> &str {
        &self.text[self.span.clone()]
    }

    #[cfg(feature = "transformers")]
    pub fn after(&self) -> &str {
        &self.text[self.span.end..]
    }

    /// Takes out the spaces that a tokenizer put in an English benchmark: language models have not learnt from such text.
    pub fn detokenized(self) -> Self {
        let (mut text, mut span, mut is_open, mut in_quotes) = (String::new(), 0..0, true, false);
        for token in self.text.split_whitespace() {
            let start = token.as_ptr().addr() - self.text.as_ptr().addr();
            let is_quote = token == "\"";
            let is_clitic = Language::english().clitics.contains(&normal(token));
            let closes = token.chars().all(|letter| ".,;:!?)]%”".contains(letter)) || is_quote && in_quotes;
            if !(is_open || closes || is_clitic) {
                text.push(' ');
            }
            if start <= self.span.start {
                span.start = text.len() + (self.span.start - start).min(token.len());
            }
            if start < self.span.end {
                span.end = text.len() + (self.span.end - start).min(token.len());
            }
            text.push_str(token);
            in_quotes ^= is_quote;
            is_open = ["(", "[", "$", "“"].contains(&token) || is_quote && in_quotes;
        }
        Self { text, span, ..self }
    }
}

/// The byte at which a character starts, or the text ends.
pub fn byte_of(text: &str, character: usize) -> Option<usize> {
    text.char_indices().map(|(start, _)| start).chain([text.len()]).nth(character)
}

#[cfg(test)]
impl Occurrence {
    /// From a text such as `a [bright] boy`.
    pub(crate) fn marked(text: &str, lemma: &str, pos: Pos) -> Self {
        let span = text.find('[').unwrap()..text.find(']').unwrap() - 1;
        let text = text.replace(['[', ']'], "");
        Self { id: "1".into(), text, span, lemma: lemma.into(), pos, candidates: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detokenizing_keeps_the_target() {
        let spaced = "He said , \" I do n't like Zoë 's ( very  [bright] ) idea \" .";
        let tidy = Occurrence::marked(spaced, "bright", Pos::Adj).detokenized();
        assert_eq!(
            (tidy.text.as_str(), tidy.target()),
            ("He said, \"I don't like Zoë's (very bright) idea\".", "bright")
        );
    }
}
