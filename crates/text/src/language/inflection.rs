//! A language's regular endings.

use serde::Deserialize;

use super::word_list::WordList;

/// The ending of an inflected form, and that of its base.
type Rule = (String, String);

/// No ending is taken off a word of up to this many bytes, to make its stem.
const SHORT_BYTES: usize = 3;

/// How nouns make their plurals, for words that come without a sentence.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plurals {
    /// The commonest first.
    rules: Vec<Rule>,
    /// Endings that only look like that of the first rule.
    singular_endings: WordList,
    /// Endings whose last letter one number has and the other lacks, once the first rule is undone.
    weak_endings: WordList,
    /// Last letters, each with what it becomes in the plural.
    changes: Vec<(char, char)>,
}

impl Plurals {
    /// What `word` may be the plural of, the likeliest first.
    pub fn singulars(&self, word: &str) -> impl Iterator<Item = String> {
        self.rules.iter().filter_map(move |(plural, singular)| Some([word.strip_suffix(plural)?, singular].concat()))
    }

    /// What may be the plural of `word`.
    pub fn of(&self, word: &str) -> impl Iterator<Item = String> {
        self.rules.iter().filter_map(move |(plural, singular)| Some([word.strip_suffix(singular)?, plural].concat()))
    }

    /// Only has to give a word's two numbers the same letters: "cookie" and "cookies" are both "cooki".
    pub fn stem(&self, mut word: String) -> String {
        let has = |word: &str, endings: &WordList| endings.iter().any(|ending| word.ends_with(ending));
        if word.len() > SHORT_BYTES
            && !has(&word, &self.singular_endings)
            && let Some(stem) = self.rules.first().and_then(|(plural, _)| word.strip_suffix(plural))
        {
            word.truncate(stem.len());
        }
        if word.len() > SHORT_BYTES && has(&word, &self.weak_endings) {
            word.pop();
        } else if let Some(&(_, changed)) = self.changes.iter().find(|(last, _)| word.ends_with(*last)) {
            word.pop();
            word.push(changed);
        }
        word
    }
}

/// What leads from a form to its base in a model's word lists. The model was trained with these.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Inflection {
    pub nouns: Vec<Rule>,
    pub verbs: Vec<Rule>,
    pub adjectives: Vec<Rule>,
    /// Endings that no inflected form has.
    never: WordList,
    vowels: String,
    /// The endings before which no consonant is doubled.
    undoubled: WordList,
}

impl Inflection {
    pub fn may_be_inflected(&self, form: &str) -> bool {
        !self.never.iter().any(|ending| form.ends_with(ending))
    }

    /// Whether `base` would have doubled its last letter in `form`: "hoping" is not from "hop".
    pub fn would_double(&self, base: &str, form: &str) -> bool {
        let is_vowel = |letter| self.vowels.as_bytes().contains(&letter);
        base.bytes().rev().take(3).map(is_vowel).eq([false, true, false])
            && !self.undoubled.iter().any(|ending| form.ends_with(ending))
    }
}
