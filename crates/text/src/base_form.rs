//! Lemmas for words that stand outside any sentence, such as those that a language model proposes.

use super::{Model, Pos, WordClass};

impl Model {
    /// The commonest lemma of a lower-cased form within a part of speech, if the word lists allow it that part.
    pub fn base_form(&self, form: &str, pos: Pos) -> Option<String> {
        let readings = self.lists.find(form).readings(WordClass::of(pos)?);
        let commonest = [readings.inflected, readings.itself].into_iter().flatten().max_by_key(|it| it.weight);
        commonest.map(|reading| reading.base.into_owned())
    }
}
