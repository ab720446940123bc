//! Running text taken out of a piece, with the place that each paragraph came from.

use crate::base::Strings;
use crate::text::{self, Model, Shard};

#[derive(Default)]
pub struct Paragraphs {
    texts: Strings,
    lines: Vec<u32>,
}

impl Paragraphs {
    pub fn push(&mut self, line: u32, text: &str) {
        if !text.trim().is_empty() {
            self.texts.push(text.trim());
            self.lines.push(line);
        }
    }

    pub fn annotate(self, model: Option<&Model>) -> Shard {
        let mut shard = text::annotate(&self.texts.iter().collect::<Vec<_>>(), model);
        shard.spans.iter_mut().for_each(|span| span.line = self.lines[span.line as usize]);
        shard
    }
}
