//! What is particular to a language.

use super::normal::{folded, normal};

/// All that the methods know of a language.
#[derive(Debug, Default)]
pub struct Language {
    /// Whether "I" is the capital of "ı".
    dotless_i: bool,
}

impl Language {
    /// The language of an ISO 639 code. One that has no file of its own is `any`.
    pub fn of(code: &str) -> &'static Self {
        if ["tr", "az"].contains(&code) { &Self { dotless_i: true } } else { Self::any() }
    }

    /// What holds when the language is unknown.
    pub fn any() -> &'static Self {
        &Self { dotless_i: false }
    }

    /// The normal form in lower case, as the tables spell a word of this language.
    pub fn fold(&self, text: &str) -> String {
        if self.dotless_i { folded(&normal(text).replace('I', "ı")) } else { folded(text) }
    }
}
