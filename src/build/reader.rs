//! Other text, read as a build's corpus was.

use sensemill_text::{Language, Pos, Shard, annotate, annotate_untagged};

use super::shards::Parser;
use crate::substitute::Reader;

impl Reader for Parser {
    fn annotate(&self, texts: &[&str]) -> Shard {
        match self.model() {
            None => annotate_untagged(texts, Language::of(self.language())),
            model => annotate(texts, model),
        }
    }

    fn base_form(&self, form: &str, pos: Pos) -> Option<String> {
        (pos != Pos::X).then(|| self.model()?.base_form(form, pos))?
    }

    fn fold(&self, form: &str) -> String {
        Language::of(self.language()).fold(form)
    }
}
