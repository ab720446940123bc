//! Each token's document and characters.

use std::ops::Range;

use sensemill_text::{SentenceSpan, Shard};
use serde::{Deserialize, Serialize};

/// The places of a piece's tokens, as small differences. Most tokens need no entry: they are as long as their forms,
/// and follow the token before them after one space or none, as its link says.
#[derive(Default, Serialize, Deserialize)]
pub struct Offsets {
    /// The documents that were opened since the sentence before, and the characters since its start or theirs.
    pub(super) sentences: Vec<(u32, u32)>,
    /// The tokens since the entry before, the characters since the end of the token before, and the length.
    pub(super) irregular: Vec<(u32, u32, u32)>,
}

/// What earlier pieces hold.
#[derive(Clone, Copy)]
pub struct Before {
    pub documents: u32,
    /// Of the last of those.
    pub characters: usize,
}

/// Where the tokens of a shard were written.
#[derive(Default)]
pub struct Places {
    /// For each sentence, its document's number.
    pub documents: Vec<u32>,
    /// For each token, its characters in that.
    pub characters: Vec<Range<usize>>,
}

impl Places {
    /// For a shard as it was parsed. None if the pieces do not fit it.
    pub fn new(shard: &Shard, pieces: impl IntoIterator<Item = (Offsets, Before)>) -> Option<Self> {
        let lengths: Vec<u32> = shard.types.forms.iter().map(|form| form.chars().count() as u32).collect();
        let mut places = Self { documents: Vec::new(), characters: Vec::with_capacity(shard.tokens.len()) };
        let mut spans = &shard.spans[..];
        for (offsets, before) in pieces {
            places.add(shard, spans.split_off(..offsets.sentences.len())?, &lengths, &offsets, before);
        }
        spans.is_empty().then_some(places)
    }

    fn add(&mut self, shard: &Shard, spans: &[SentenceSpan], lengths: &[u32], offsets: &Offsets, before: Before) {
        let (mut documents, mut start, mut since_entry) = (before.documents, before.characters, 0);
        let mut irregular = offsets.irregular.iter().peekable();
        for (span, &(opened, step)) in spans.iter().zip(&offsets.sentences) {
            (documents, start) = (documents + opened, step as usize + if opened == 0 { start } else { 0 });
            self.documents.push(documents.saturating_sub(1));
            let (sentence, mut end) = (shard.sentence(span), start);
            for at in 0..sentence.len() {
                let (gap, length) = match irregular.next_if(|entry| entry.0 == since_entry) {
                    Some(&(_, gap, length)) => {
                        since_entry = 0;
                        (gap, length)
                    }
                    None => {
                        (u32::from(at > 0 && sentence.link(at - 1).space_after), lengths[sentence.tokens[at] as usize])
                    }
                };
                let first = end + gap as usize;
                (end, since_entry) = (first + length as usize, since_entry + 1);
                self.characters.push(first..end);
            }
        }
    }

    /// The characters from one token of the shard to another.
    pub fn of(&self, tokens: Range<usize>) -> Range<usize> {
        self.characters[tokens.start].start..self.characters[tokens.end - 1].end
    }

    /// Takes some sentences out of the shard, and their places with them. `left_out` is sorted.
    pub fn leave_out(&mut self, shard: &mut Shard, left_out: &[u32]) {
        let (mut left_out, mut sentences, mut tokens) = (left_out.iter().peekable(), 0, 0);
        for number in (0..shard.spans.len()).filter(|&number| left_out.next_if_eq(&&(number as u32)).is_none()) {
            let (span, range) = (shard.spans[number], shard.spans[number].range());
            shard.tokens.copy_within(range.clone(), tokens);
            if !shard.links.is_empty() {
                shard.links.copy_within(range.clone(), tokens);
            }
            (tokens..).zip(range.clone()).for_each(|(to, from)| self.characters.swap(to, from));
            shard.spans[sentences] = SentenceSpan { start: tokens as u32, end: (tokens + range.len()) as u32, ..span };
            self.documents[sentences] = self.documents[number];
            (sentences, tokens) = (sentences + 1, tokens + range.len());
        }
        shard.spans.truncate(sentences);
        shard.tokens.truncate(tokens);
        shard.links.truncate(tokens);
        self.documents.truncate(sentences);
        self.characters.truncate(tokens);
    }
}
