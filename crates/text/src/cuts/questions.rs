//! What the model of cuts sees of a place.

use std::ops::Range;

use super::Ruled;
use crate::lexeme::hash;
use crate::network::features;
use crate::normal::{is_word_char, model_key, normal, unstressed};

pub enum Subject<'a> {
    /// Are the tokens on both sides of this place one?
    Join(usize),
    /// Does a word end after the apostrophe or hyphen before this place?
    Elision(usize),
    /// Is the word cut at just these places?
    Clitics(Range<usize>, &'a [usize]),
}

pub struct Question<'a> {
    pub subject: Subject<'a>,
    pub features: Vec<u32>,
}

impl<'a> Question<'a> {
    /// About the start of token number `at`, in a run with no spaces.
    pub fn join(ruled: Ruled, run: &[Range<usize>], at: usize) -> Self {
        let form = |at: usize| run.get(at).map_or("", |token| &ruled.text[token.clone()]);
        let [left, right] = [at - 1, at].map(|at| hash(&key(form(at))));
        let [before, left_kind, right_kind, after] = [at.wrapping_sub(2), at - 1, at, at + 1].map(|at| kind(form(at)));
        let features = features![
            [],
            [left, right],
            [left, right, before],
            [left, right_kind],
            [left_kind, right],
            [left_kind, right_kind],
            [before, left_kind, right_kind],
            [left_kind, right_kind, after],
        ];
        Self { subject: Subject::Join(run[at].start), features: features.into() }
    }

    pub fn elision(ruled: Ruled, word: Range<usize>, cut: usize) -> Self {
        let (left, right) = (&ruled.text[word.start..cut], &ruled.text[cut..word.end]);
        let (left_key, right_key) = (key(left), key(right));
        let mark = ending(&left_key, 1);
        let features = features![
            [mark],
            [hash(&left_key)],
            [hash(&left_key), hash(&right_key)],
            [mark, hash(&right_key)],
            [mark, kind(left), kind(right)],
            [mark, right_key.chars().next().map_or(0, u32::from)],
            [mark, length(left), tag(ruled, &left_key)],
            [mark, length(right)],
            [mark, tag(ruled, &key(&ruled.text[word])).min(1)],
        ];
        Self { subject: Subject::Elision(cut), features: features.into() }
    }

    pub fn clitics(ruled: Ruled, word: Range<usize>, cuts: &'a [usize]) -> Self {
        let (written, tail) = (&ruled.text[word.start..cuts[0]], &ruled.text[cuts[0]..word.end]);
        let (whole, host) = (key(&ruled.text[word.clone()]), key(written));
        // "dárselo" has an accent that "dar" lacks.
        let plain = unstressed(&host);
        let host_tag = Some(tag(ruled, &host)).filter(|&tag| tag > 0).unwrap_or_else(|| tag(ruled, &plain));
        let (joint, tail) = (u32::from(tail.starts_with(is_word_char)) + 2 * cuts.len() as u32, hash(&key(tail)));
        let features = features![
            [joint],
            [tail],
            [hash(&whole), tail],
            [ending(&host, 1), tail],
            [ending(&host, 2), tail],
            [ending(&host, 2), joint],
            [ending(&host, 3), joint],
            [ending(&host, 4), joint],
            [host_tag, joint],
            [host_tag, ending(&host, 1)],
            [tag(ruled, &whole).min(1), joint],
            [kind(written), host_tag.min(1), joint],
            [length(written), u32::from(plain != host), joint],
        ];
        Self { subject: Subject::Clitics(word, cuts), features: features.into() }
    }
}

fn key(form: &str) -> String {
    model_key(&normal(form)).into_owned()
}

/// The class of a word's first character, or the mark itself.
fn kind(form: &str) -> u32 {
    match form.chars().next() {
        Some(first) if first.is_uppercase() => 1,
        Some(first) if first.is_numeric() => 2,
        Some(first) if is_word_char(first) => 3,
        _ => hash(&key(form)),
    }
}

fn length(form: &str) -> u32 {
    form.chars().take(6).count() as u32
}

fn ending(key: &str, letters: usize) -> u32 {
    hash(key.char_indices().nth_back(letters - 1).map_or(key, |(at, _)| &key[at..]))
}

/// The commonest tag of a form in the treebank, from 1.
fn tag(ruled: Ruled, key: &str) -> u32 {
    let tag = ruled.dictionary.get(key).and_then(|[small, capital]| small.commonest.or(capital.commonest));
    tag.map_or(0, |tag| tag.index() as u32 + 1)
}
