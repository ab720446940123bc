//! Tags a sentence from left to right.

use sensemill_base::prefetch;
use serde::{Deserialize, Serialize};

use super::fine_tag::FineTag;
use super::lexeme::{FormFeatures, Lexeme};
use super::network::{Network, Sums, features};

pub const HIDDEN: usize = 64;

/// The sum of a form's own features, which is the same wherever the form stands.
pub type FormSums = Sums<HIDDEN>;

#[derive(Serialize, Deserialize)]
pub struct Tagger(pub Network<HIDDEN>);

impl Tagger {
    pub fn form_sums(&self, features: &FormFeatures) -> FormSums {
        let mut sums = Sums::ZERO;
        self.0.add(&self.0.find(features), &mut sums);
        sums
    }

    /// Appends the sentence's tags. `form_sums` takes a word's position.
    pub fn tag<'a>(&self, words: &[Lexeme], form_sums: impl Fn(usize) -> &'a FormSums, tags: &mut Vec<FineTag>) {
        // What does not depend on earlier tags is looked up first, so that the cache misses overlap.
        let style = style(words);
        let mut contexts = Vec::with_capacity(words.len());
        for at in (0..words.len()).filter(|&at| words[at].sure_tag().is_none()) {
            prefetch(form_sums(at));
            contexts.push(self.0.find(&context_features(words, at, style)));
        }
        let mut contexts = contexts.iter();
        let mut history = History::default();
        for (at, word) in words.iter().enumerate() {
            let tag = match word.sure_tag() {
                Some(tag) => tag,
                None => {
                    let mut sums = *form_sums(at);
                    self.0.add(contexts.next().expect("one for each such word"), &mut sums);
                    self.0.add(&self.0.find(&history.features(word)), &mut sums);
                    FineTag::at(self.0.choose(&sums, 0, word.choices.into()))
                }
            };
            history.push(tag);
            tags.push(tag);
        }
    }
}

/// How the sentence uses capitals. In careful writing a small letter rules out a name; in a title a capital does not
/// suggest one.
pub fn style(words: &[Lexeme]) -> u32 {
    let is_capital = |word: &&Lexeme| word.shape & 1 == 1;
    let inner = words.iter().skip(1).filter(is_capital).count();
    let level = u32::from(inner > 0) + u32::from(inner * 2 > words.len());
    u32::from(words.first().filter(is_capital).is_some()) | u32::from(words.len() > 12) << 1 | level << 2
}

#[inline(always)]
pub fn context_features(words: &[Lexeme], at: usize, style: u32) -> [u32; 16] {
    let near = |offset| words.get(at.wrapping_add_signed(offset)).unwrap_or(&Lexeme::NONE);
    let (before, next, after) = (near(-1), near(1), near(2));
    features![
        [near(-2).word],
        [before.word],
        [before.shape.into()],
        [before.topics[0].into()],
        [next.word],
        [next.class],
        [next.suffix],
        [next.shape.into()],
        [after.word],
        [after.class],
        [near(3).class],
        [before.suffix],
        [near(-2).shape.into()],
        [after.shape.into()],
        [style, words[at].shape.into()],
        [words[at].class, next.class],
    ]
}

/// The tags so far, each from 1.
#[derive(Default)]
pub struct History {
    last: u32,
    before_last: u32,
    /// The last verb, conjunction or punctuation mark: after a verb, a word in "-s" is seldom another.
    landmark: u32,
}

impl History {
    #[inline(always)]
    pub fn features(&self, word: &Lexeme) -> [u32; 4] {
        features![[self.last], [self.before_last], [self.landmark], [self.last, word.class]]
    }

    #[inline(always)]
    pub fn push(&mut self, tag: FineTag) {
        (self.last, self.before_last) = (tag.index() as u32 + 1, self.last);
        if tag.is_landmark() {
            self.landmark = self.last;
        }
    }
}
