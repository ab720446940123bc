//! Where a treebank cuts words otherwise than the tokenizer's rules do: after an elision, before a clitic, or not at all.
//!
//! Each such place is a question, which a logistic model answers from the spelling on both sides. A compound is never
//! cut on both sides of its hyphen, whatever the treebank does, since a lexicon wants it whole.

mod questions;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::questions::{Question, Subject};
use super::dictionary::Dictionary;
use super::language::Language;
use super::normal::{is_apostrophe, is_hyphen, is_word_char, model_key, normal};
use super::string_map::StringMap;
use super::tokenizer::Tokens;

/// Marks that are never joined to a word. Periods have rules of their own, which see the next word.
const LOOSE_MARKS: [char; 15] = ['.', ',', ';', ':', '!', '?', '(', ')', '[', ']', '«', '»', '"', '“', '”'];

#[derive(Default, Serialize, Deserialize)]
pub struct Cuts {
    /// By feature. A positive sum overrules the tokenizer.
    pub weights: BTreeMap<u32, f32>,
    /// The ends of words that may hold clitics, with the bytes of each clitic. Every shorter end is a key too, with none.
    pub tails: StringMap<Vec<u8>>,
    /// Whether "10 000" is one word.
    pub spaces_thousands: bool,
}

/// A text that the rules have cut, with what its questions draw on.
#[derive(Clone, Copy)]
pub struct Ruled<'a> {
    pub text: &'a str,
    pub language: &'a Language,
    pub dictionary: &'a Dictionary,
}

impl Cuts {
    pub fn revise(&self, ruled: Ruled, tokens: &mut Tokens) {
        if !self.weights.is_empty() || self.spaces_thousands {
            let score = |question: &Question| question.features.iter().filter_map(|it| self.weights.get(it)).sum();
            self.revise_by(ruled, tokens, score);
        }
    }

    /// `answer` is positive for yes.
    pub fn revise_by(&self, ruled: Ruled, tokens: &mut Tokens, mut answer: impl FnMut(&Question) -> f32) {
        let mut revised: Vec<Range<usize>> = Vec::with_capacity(tokens.ranges.len() + 8);
        for run in tokens.ranges.chunk_by(|a, b| a.end == b.start) {
            for (at, token) in run.iter().enumerate() {
                let is_joined = match revised.last() {
                    Some(last) if at == 0 => self.spaces_thousands && goes_on_with_number(ruled.text, last, token),
                    Some(_) if !tokens.is_mark(token) && may_join(ruled, run, at) => {
                        answer(&Question::join(ruled, run, at)) > 0.0
                    }
                    _ => false,
                };
                match revised.last_mut().filter(|_| is_joined) {
                    Some(last) => last.end = token.end,
                    None => self.cut_word(ruled, token.clone(), &mut answer, &mut revised),
                }
            }
        }
        tokens.ranges = revised;
    }

    fn cut_word(
        &self,
        ruled: Ruled,
        mut word: Range<usize>,
        answer: &mut impl FnMut(&Question) -> f32,
        revised: &mut Vec<Range<usize>>,
    ) {
        while let Some(cut) = first_joint(ruled.text, &word)
            && ruled.dictionary.get(&model_key(&normal(&ruled.text[word.start..cut]))).is_some()
            && answer(&Question::elision(ruled, word.clone(), cut)) > 0.0
        {
            revised.push(word.start..cut);
            word.start = cut;
        }
        let scored = self.tails_of(ruled.text, word.clone());
        let scored = scored.map(|cuts| (answer(&Question::clitics(ruled, word.clone(), &cuts)), cuts));
        let best = scored.filter(|(score, _)| *score > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        for cut in best.into_iter().flat_map(|(_, cuts)| cuts) {
            revised.push(word.start..cut);
            word.start = cut;
        }
        revised.push(word);
    }

    /// Each way to cut clitics off the word, as rising places.
    fn tails_of(&self, text: &str, word: Range<usize>) -> impl Iterator<Item = Vec<usize>> {
        let form = &text[word.clone()];
        let ends = form.char_indices().rev().map_while(|(at, _)| self.tails.get(&form[at..]));
        ends.filter(|lengths| !lengths.is_empty()).filter_map(move |lengths| {
            let (mut cuts, mut cut) = (Vec::new(), word.end);
            for &length in lengths.iter().rev() {
                let is_inside = |&cut: &usize| length > 0 && cut > word.start && text.is_char_boundary(cut);
                cut = cut.checked_sub(length.into()).filter(is_inside)?;
                cuts.insert(0, cut);
            }
            Some(cuts)
        })
    }
}

fn may_join(ruled: Ruled, run: &[Range<usize>], at: usize) -> bool {
    let [left, right, next] = [at - 1, at, at + 1].map(|at| run.get(at).map_or("", |token| &ruled.text[token.clone()]));
    // The dash of "II.-Les" opens an item, while that of "J.-C." is inside a name.
    let opens_item =
        |dash: &str, word: &str| dash == "-" && word.starts_with(char::is_alphabetic) && !word.ends_with('.');
    let is_loose = left.ends_with(is_word_char) && right.starts_with(LOOSE_MARKS)
        || left.starts_with(LOOSE_MARKS) && right.starts_with(is_word_char);
    !is_loose && !opens_item(left, right) && !opens_item(right, next) && ruled.language.elision_len(left).is_none()
}

/// The place after a word's first apostrophe or hyphen, if letters come before it and the word goes on.
fn first_joint(text: &str, word: &Range<usize>) -> Option<usize> {
    let form = &text[word.clone()];
    let (at, mark) = form.char_indices().find(|&(_, c)| !c.is_alphabetic() || is_apostrophe(c))?;
    let end = at + mark.len_utf8();
    ((is_apostrophe(mark) || is_hyphen(mark)) && at > 0 && end < form.len()).then_some(word.start + end)
}

/// Whether `next` is three more digits of the number `last`, after one space.
pub fn goes_on_with_number(text: &str, last: &Range<usize>, next: &Range<usize>) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (number, group) = (&text[last.clone()], &text[next.clone()]);
    digits(group) == 3
        && (group.len() == 3 || group[3..].starts_with(','))
        && [" ", "\u{A0}", "\u{2009}", "\u{202F}"].contains(&&text[last.end..next.start])
        && digits(number) <= 3
        && number.chars().all(|c| c.is_ascii_digit() || c.is_whitespace())
}
