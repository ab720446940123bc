use sensemill_text::{Pos, Shard};

/// What tagging and substitution need of a text's language.
pub trait Reader: Send + Sync {
    /// Each text is a paragraph.
    fn annotate(&self, texts: &[&str]) -> Shard;

    /// The commonest lemma of a lower-cased form, if the language's word lists allow it that part of speech.
    fn base_form(&self, form: &str, pos: Pos) -> Option<String>;

    /// As the tables spell a word: in lower case.
    fn fold(&self, form: &str) -> String;

    /// In lower case.
    fn lemma(&self, form: &str, pos: Pos) -> String {
        let form = self.fold(form);
        self.base_form(&form, pos).unwrap_or(form)
    }
}

#[cfg(test)]
impl Reader for sensemill_text::Model {
    fn annotate(&self, texts: &[&str]) -> Shard {
        sensemill_text::annotate(texts, Some(self))
    }

    fn base_form(&self, form: &str, pos: Pos) -> Option<String> {
        self.base_form(form, pos)
    }

    fn fold(&self, form: &str) -> String {
        sensemill_text::folded(form)
    }
}
