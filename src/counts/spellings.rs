//! How the tokens of a shard spell phrases, as text and as hashes.

use sensemill_base::Strings;
use sensemill_text::{Pos, Sentence, TokenTypes, folded, term_parts};
use xxhash_rust::xxh3::xxh3_64;

/// The longest phrase that is found from the corpus. A longer run of names is a list or a title in capitals.
pub(super) const MAX_TOKENS: usize = 6;

const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// What some text does to the hash of the text before it. A phrase's hash is the same however it is cut into tokens.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    factor: u64,
    addend: u64,
}

impl Step {
    /// For folded text.
    pub fn new(text: &str) -> Self {
        let mut whole = Self { factor: 1, addend: 0 };
        term_parts(text, |part| {
            whole = Self { factor: whole.factor.wrapping_mul(BASE), addend: Self::of_part(part).after(whole.addend) }
        });
        whole
    }

    pub fn of_part(part: &str) -> Self {
        Self { factor: BASE, addend: xxh3_64(part.as_bytes()) }
    }

    #[inline]
    pub fn after(self, hash: u64) -> u64 {
        hash.wrapping_mul(self.factor).wrapping_add(self.addend)
    }
}

/// What phrases need to know of each token type of a shard. A phrase is spelled as its folded forms; an inflected one
/// ends in its lemma instead ("civil rights movement").
pub struct Spellings {
    pub(super) lowered: Strings,
    pub(super) types: Vec<Spelling>,
}

pub(super) struct Spelling {
    pub form: Step,
    pub lemma: Step,
    pub pos: Pos,
    pub capitalised: bool,
    alphabetic: bool,
}

impl Spellings {
    pub fn new(types: &TokenTypes) -> Self {
        let mut spellings = Self { lowered: Strings::default(), types: Vec::with_capacity(types.len()) };
        for ((written, word), &pos) in types.forms.iter().zip(types.words.iter()).zip(&types.pos) {
            let lowered = folded(written);
            let form = Step::new(&lowered);
            let lemma = if lowered == word { form } else { Step::new(word) };
            // Only the word shows whether the language lowers "I" to "ı".
            spellings.lowered.push(if lemma == form { word } else { &lowered });
            let (capitalised, alphabetic) =
                (written.starts_with(char::is_uppercase), written.starts_with(char::is_alphabetic));
            spellings.types.push(Spelling { form, lemma, pos, capitalised, alphabetic });
        }
        spellings
    }

    /// What `hash` gives for the tokens of a word that is spelled so.
    pub fn hash_of(word: &str) -> u64 {
        Step::new(word).after(0)
    }

    pub fn is_alphabetic(&self, token: u32) -> bool {
        self.types[token as usize].alphabetic
    }

    pub fn hash(&self, tokens: &[u32], inflected: bool) -> u64 {
        tokens.iter().zip(1..).fold(0, |hash, (&token, length)| {
            let token = &self.types[token as usize];
            if inflected && length == tokens.len() { token.lemma } else { token.form }.after(hash)
        })
    }

    pub fn text(&self, types: &TokenTypes, tokens: &[u32], inflected: bool) -> String {
        let mut text = String::with_capacity(32);
        for (&token, length) in tokens.iter().zip(1..) {
            text.push_str(if inflected && length == tokens.len() { &types.words[token] } else { &self.lowered[token] });
            text.extend((length < tokens.len()).then_some(' '));
        }
        text
    }

    /// The end of the name that starts here, or `start` if none does. Taggers call the "Table" of "Table Mountain" a
    /// noun, so a capital within a sentence counts too, as long as the run holds a proper noun.
    #[inline]
    pub fn name_end(&self, sentence: Sentence, start: usize) -> usize {
        let (mut end, mut proper) = (start, false);
        for (at, &token) in sentence.tokens.iter().enumerate().skip(start) {
            let token = &self.types[token as usize];
            match token.pos {
                Pos::Propn if token.alphabetic => proper = true,
                Pos::Noun | Pos::Adj if token.capitalised && at > 0 => {}
                _ => break,
            }
            if proper && token.pos != Pos::Adj {
                end = at + 1;
            }
            if at - start > 2 * MAX_TOKENS {
                break;
            }
        }
        end
    }
}
