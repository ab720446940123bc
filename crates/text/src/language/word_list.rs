use sensemill_base::Interner;
use serde::Deserialize;

use crate::normal::folded;

/// Words between spaces, folded, in the order of their file.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "String")]
pub struct WordList(Interner);

impl From<String> for WordList {
    fn from(text: String) -> Self {
        Self(folded(&text).split_whitespace().collect())
    }
}

impl WordList {
    pub fn contains(&self, word: &str) -> bool {
        self.0.id(word).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn extend(&mut self, other: Self) {
        for word in other.iter() {
            self.0.intern(word);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter()
    }
}

impl std::fmt::Debug for WordList {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
