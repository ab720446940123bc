//! Text to the token sequences that a model reads.

use sensemill_base::Strings;
use tokenizers::{DecodeOptions, EncodeOptions, Tokenizer};

use super::config::{Config, Family};
use crate::substitute::{Occurrence, Pattern, View};

/// No token is nearly this long on average, so text further from the target is not worth tokenizing.
const BYTES_PER_TOKEN: usize = 32;
/// A longer target is a mistake in its position.
const MAX_TARGET_TOKENS: usize = 64;

/// One input, with the slot whose word is to be predicted.
#[derive(Debug, PartialEq)]
pub struct Sequence {
    pub before: Vec<u32>,
    /// The slot takes one place, and holds the mean embedding of these.
    pub slot: Vec<u32>,
    pub after: Vec<u32>,
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.before.len() + 1 + self.after.len()
    }

    /// The tokens in each place.
    pub fn places(&self) -> impl Iterator<Item = &[u32]> {
        self.before.chunks(1).chain([&self.slot[..]]).chain(self.after.chunks(1))
    }

    /// Keeps `room` tokens around the slot, as evenly as the two sides allow.
    fn clipped(mut self, room: usize) -> Self {
        let before = self.before.len().min(room - self.after.len().min(room / 2));
        self.before.drain(..self.before.len() - before);
        self.after.truncate(room - before);
        self
    }
}

pub struct Tokens {
    tokenizer: Tokenizer,
    start: u32,
    end: u32,
    mask: u32,
    window: usize,
}

impl Tokens {
    pub fn load(json: &[u8], config: &Config) -> Result<Self, String> {
        let tokenizer = tokenizers::from_bytes(json).map_err(|cause| cause.to_string())?;
        if tokenizer.get_vocab(true).any(|(_, id)| id as usize >= config.vocab_size) {
            return Err(format!("it has more tokens than the {} of config.json", config.vocab_size));
        }
        let names =
            if config.family == Family::Roberta { ["<s>", "</s>", "<mask>"] } else { ["[CLS]", "[SEP]", "[MASK]"] };
        let [start, end, mask] =
            names.map(|name| tokenizer.token_to_id(name).ok_or(format!("it has no token `{name}`")));
        Ok(Self { start: start?, end: end?, mask: mask?, window: config.window(), tokenizer })
    }

    /// The text of each of the first `count` tokens.
    pub fn forms(&self, count: usize) -> Strings {
        let options = DecodeOptions::keep_specials();
        (0..count as u32).map(|token| self.tokenizer.decode(&[token], &options).unwrap_or_default()).collect()
    }

    /// A `<mask>` in the text is text like any other.
    fn encode(&self, text: &str) -> Result<Vec<u32>, String> {
        let options =
            EncodeOptions::no_specials().with_encode_special_tokens(true).without_padding().without_truncation();
        let encodings = self.tokenizer.encode(text, &options).wait().map_err(|cause| cause.to_string())?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
    }

    /// As it is spelled in the middle of a sentence.
    pub fn word(&self, word: &str) -> Result<Vec<u32>, String> {
        match self.encode(&format!(" {word}"))? {
            tokens if tokens.is_empty() => Err("the model's tokenizer sees nothing in the target".into()),
            tokens if tokens.len() > MAX_TARGET_TOKENS => {
                Err(format!("the target is over {MAX_TARGET_TOKENS} tokens long"))
            }
            tokens => Ok(tokens),
        }
    }

    pub fn sequence(&self, occurrence: &Occurrence, view: View, pattern: &Pattern) -> Result<Sequence, String> {
        let (before, target, after) = (occurrence.before(), occurrence.target(), occurrence.after());
        let reach = self.window * BYTES_PER_TOKEN;
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(reach))..];
        let after = &after[..after.floor_char_boundary(reach)];
        let (pieces, room) = (self.word(target)?, self.window - 3);
        let masked = |before: &str, after: &str| -> Result<_, String> {
            Ok(Sequence { before: self.encode(before.trim_end())?, slot: vec![self.mask], after: self.encode(after)? })
        };
        let mut sequence = match view {
            View::Masked => masked(before, after)?,
            View::Original => Sequence { slot: pieces, ..masked(before, after)? },
            View::Pattern => {
                let [opening, closing] = pattern.around(target);
                masked(&[before, &opening].concat(), &[&closing, after].concat())?
            }
            View::Duplicate => {
                let half = (room / 2).saturating_sub(pieces.len());
                let (first, second) = (masked(before, after)?, masked(&[" ", before].concat(), after)?);
                let (first, second) = (first.clipped(half), second.clipped(half));
                Sequence { before: [first.before, pieces, first.after, second.before].concat(), ..second }
            }
        }
        .clipped(room);
        sequence.before.insert(0, self.start);
        sequence.after.push(self.end);
        Ok(sequence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_side_leaves_its_room_to_the_other() {
        let clip = |before: u32, after: u32| {
            let sequence = Sequence { before: (0..before).collect(), slot: vec![0], after: (0..after).collect() };
            let Sequence { before, after, .. } = sequence.clipped(4);
            (before, after)
        };
        assert_eq!(clip(9, 9), (vec![7, 8], vec![0, 1]));
        assert_eq!(clip(9, 1), (vec![6, 7, 8], vec![0]));
        assert_eq!(clip(0, 9), (vec![], vec![0, 1, 2, 3]));
        assert_eq!(clip(1, 1), (vec![0], vec![0]));
    }
}
