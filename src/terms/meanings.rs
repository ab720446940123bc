//! What the short forms of a corpus stand for, and how safely.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sensemill_base::Map;
use sensemill_text::Language;
use serde::{Deserialize, Serialize};

use super::abbreviations::{meaning_key, short_word};
use super::frequencies::parts;

/// The clues that a meaning keeps.
const CLUES: usize = 40;
/// Long forms whose words start with the same few letters mean much the same: "resonance image", "resonance imaging".
const STEM_LETTERS: usize = 4;
/// A spelling is an ordinary word's if it lacks the capitals this often,
const ORDINARY_SHARE: f64 = 1.0 / 3.0;
/// or this often, if those uses would make a common word by themselves, as those of "us" beside "US" do.
const COMMON_SHARE: f64 = 0.1;
const COMMON_SHARE_OF_TOKENS: f64 = 1e-5;
const COMMON_USES: f64 = 5.0;
/// A short form is rare below this share of the tokens, unless it has so many uses.
const RARE_SHARE_OF_TOKENS: f64 = 2e-6;
const RARE_USES: f64 = 30.0;

/// A row of `abbreviations`, or one definition that goes into it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Meaning {
    pub short: String,
    pub long: String,
    pub word: String,
    pub count: u64,
    /// How many of those are the first in their document, or lie in a very long one.
    pub documents: u64,
    pub score: f32,
    pub sentence: String,
    /// Between spaces.
    pub clues: String,
}

/// Sums single definitions into meanings, in the order of the table.
pub fn summed(defined: &[Meaning], language: &Language) -> Vec<Meaning> {
    let mut keyed = Vec::from_iter(defined.iter().map(|it| (meaning_key(&it.long, language), it)));
    keyed.sort_by(|a, b| (&a.1.short, &a.0).cmp(&(&b.1.short, &b.0)));
    let mut all = Vec::new();
    for same in keyed.chunk_by(|a, b| (&a.1.short, &a.0) == (&b.1.short, &b.0)) {
        let same = Vec::from_iter(same.iter().map(|it| it.1));
        let long = commonest(same.iter().map(|it| it.long.as_str()))[0];
        let usual = same.iter().filter(|it| it.long == long).min_by_key(|it| it.sentence.len()).unwrap_or(&same[0]);
        let clues = commonest(same.iter().flat_map(|it| it.clues.split_whitespace()));
        all.push(Meaning {
            count: same.len() as u64,
            documents: same.iter().map(|it| it.documents).sum(),
            score: 1.0 - (1.0 - usual.score) * 0.5f32.powi(same.len().min(64) as i32 - 1),
            clues: clues[..clues.len().min(CLUES)].join(" "),
            ..Meaning::clone(usual)
        });
    }
    all.sort_by(|a, b| (&a.short, b.count, &a.long).cmp(&(&b.short, a.count, &b.long)));
    all
}

/// The distinct texts, the most frequent first. Of two as frequent, that in lower case comes first.
fn commonest<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, u32>::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    let mut counted = Vec::from_iter(counts);
    counted.sort_by_key(|&(text, count)| (Reverse(count), text.starts_with(char::is_uppercase)));
    counted.into_iter().map(|(text, _)| text).collect()
}

/// For each meaning, its share of the definitions of its letters, in any case and number.
pub fn shares(meanings: &[Meaning], language: &Language) -> Vec<f32> {
    let stems = |long: &str| {
        let content = parts(long).filter(|part| !language.function_words.contains(part));
        String::from_iter(content.flat_map(|part| part.chars().take(STEM_LETTERS)))
    };
    let keys = Vec::from_iter(meanings.iter().map(|it| (short_word(&it.short, language), stems(&it.word))));
    let (mut of_short, mut of_meaning) = (Map::<&str, u64>::default(), Map::<&(String, String), u64>::default());
    for (key, meaning) in keys.iter().zip(meanings) {
        *of_short.entry(&key.0).or_default() += meaning.count;
        *of_meaning.entry(key).or_default() += meaning.count;
    }
    keys.iter().map(|key| of_meaning[key] as f32 / of_short[key.0.as_str()].max(1) as f32).collect()
}

/// Such as `LED`, `LEDs` and `PhD`.
pub fn is_in_capitals(form: &str) -> bool {
    let count = |is: fn(char) -> bool| form.chars().filter(|&letter| is(letter)).count();
    !form.contains(' ') && count(char::is_uppercase) >= count(char::is_lowercase).max(2)
}

/// The uses of some letters without capitals and with them, in a corpus of so many tokens.
#[derive(Clone, Copy, Default)]
pub struct Casing {
    pub plain: u64,
    pub capitals: u64,
    pub tokens: u64,
}

impl Casing {
    /// Then it is one author's, and seldom stands far from its definition.
    pub fn is_rare(self) -> bool {
        ((self.plain + self.capitals) as f64) < RARE_USES.min(RARE_SHARE_OF_TOKENS * self.tokens as f64)
    }

    /// Whether the letters are an ordinary word's too. To an engine that ignores case, `CAT` is `cat` and `MG` is `mg`.
    pub fn is_ordinary(self) -> bool {
        let (plain, all) = (self.plain as f64, (self.plain + self.capitals) as f64);
        let is_common = plain >= COMMON_USES.max(COMMON_SHARE_OF_TOKENS * self.tokens as f64);
        plain > 0.0 && plain >= all * if is_common { COMMON_SHARE } else { ORDINARY_SHARE }
    }
}
