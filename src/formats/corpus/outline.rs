//! Where the sentences of a shard came from: their pieces, their documents, and their characters in those.

use std::ops::Range;

use sensemill_base::Strings;
use sensemill_text::Shard;
use serde::{Deserialize, Serialize};

/// What a piece adds to its shard. Nothing in it depends on the pieces before it in its file.
pub struct Extent {
    /// The lines of a shard run on through its pieces. This one starts here.
    pub line: u32,
    pub sentences: u32,
    pub tokens: u32,
    /// Those that start in it.
    pub documents: u32,
    /// How many it holds of the document that is open at its end.
    pub characters: u32,
    pub offsets: Offsets,
}

/// The places of a piece's tokens, as small differences. Most tokens need no entry: they are as long as their forms,
/// and follow the token before them after one space or none, as its link says.
#[derive(Default, Serialize, Deserialize)]
pub struct Offsets {
    /// The documents that were opened since the sentence before, and the characters since its start or theirs.
    sentences: Vec<(u32, u32)>,
    /// The tokens since the entry before, the characters since the end of the token before, and the length.
    irregular: Vec<(u32, u32, u32)>,
}

#[cfg(test)]
impl Offsets {
    /// Visits each token of the piece whose sentences are `spans`, with its document and characters. Document 0 was
    /// opened by an earlier piece, and its characters count from this one's start.
    pub fn visit(&self, shard: &Shard, spans: &[sensemill_text::SentenceSpan], mut visit: impl FnMut(u32, Range<u32>)) {
        let (mut document, mut start, mut since_entry) = (0, 0, 0);
        let mut irregular = self.irregular.iter().peekable();
        for (span, &(opened, step)) in spans.iter().zip(&self.sentences) {
            (document, start) = (document + opened, if opened == 0 { start + step } else { step });
            let (sentence, mut end) = (shard.sentence(span), start);
            for at in 0..sentence.len() {
                let (gap, length) = match irregular.next_if(|entry| entry.0 == since_entry) {
                    Some(&(_, gap, length)) => {
                        since_entry = 0;
                        (gap, length)
                    }
                    None => {
                        ((at > 0 && sentence.link(at - 1).space_after).into(), sentence.form(at).chars().count() as u32)
                    }
                };
                visit(document, end + gap..end + gap + length);
                (end, since_entry) = (end + gap + length, since_entry + 1);
            }
        }
    }
}

struct Mark {
    line: u32,
    /// The place among the ids of the document that the piece goes on with.
    document: u32,
    characters: u32,
}

/// Follows the pieces and documents of a shard while they are read.
#[derive(Default)]
pub struct Outline {
    ids: Strings,
    pieces: Vec<Mark>,
    /// Those of the shard that are taken.
    lines: u32,
}

impl Outline {
    /// Until another is opened, the piece goes on with the document that has this id.
    pub fn open_piece(&mut self, open_id: &str) {
        self.pieces.push(Mark { line: self.lines, document: self.ids.push(open_id), characters: 0 });
        self.lines += 1;
    }

    pub fn open_document(&mut self, id: &str) {
        self.ids.push(id);
        self.piece().characters = 0;
    }

    /// The open one, as `SentenceSpan` names it.
    pub fn document(&self) -> u32 {
        self.ids.len() as u32 - 1
    }

    pub fn id(&self, document: u32) -> &str {
        &self.ids[document]
    }

    /// Passes so many characters of the open document, and gives the offset of the first.
    pub fn advance(&mut self, characters: usize) -> u32 {
        let piece = self.piece();
        piece.characters += characters as u32;
        piece.characters - characters as u32
    }

    /// The shard's number for a line of the piece.
    pub fn shard_line(&mut self, line: u32) -> u32 {
        let line = self.piece().line + line;
        self.lines = self.lines.max(line + 1);
        line
    }

    fn piece(&mut self) -> &mut Mark {
        self.pieces.last_mut().expect("a piece is open")
    }

    /// Gives the shard its documents. `locate` takes each sentence's number in turn, and returns its first character.
    /// Unless it knows that no token is irregular, it also lists the characters of each.
    pub fn finish(
        self,
        shard: &mut Shard,
        mut locate: impl FnMut(&Shard, usize, &mut Vec<Range<u32>>) -> u32,
    ) -> Vec<Extent> {
        let lengths: Vec<u32> = shard.types.forms.iter().map(|form| form.chars().count() as u32).collect();
        let (mut extents, mut next, mut ranges) = (Vec::new(), 0, Vec::new());
        for (index, &Mark { line, document: first, characters }) in self.pieces.iter().enumerate() {
            let beyond = self.pieces.get(index + 1).map_or(self.ids.len() as u32, |piece| piece.document);
            let (mut offsets, mut before, mut tokens, mut last_entry) = (Offsets::default(), (first, 0), 0, 0);
            while let Some(span) = shard.spans.get(next).filter(|span| span.document < beyond) {
                ranges.clear();
                let (start, sentence) = (locate(shard, next, &mut ranges), shard.sentence(span));
                let opened = span.document - before.0;
                offsets.sentences.push((opened, if opened == 0 { start - before.1 } else { start }));
                let mut end = start;
                for (at, range) in ranges.iter().enumerate() {
                    let (gap, length) = (range.start - end, range.end - range.start);
                    let has_space = at > 0 && sentence.link(at - 1).space_after;
                    if gap != u32::from(has_space) || length != lengths[sentence.tokens[at] as usize] {
                        offsets.irregular.push((tokens + at as u32 - last_entry, gap, length));
                        last_entry = tokens + at as u32;
                    }
                    end = range.end;
                }
                (before, tokens, next) = ((span.document, start), tokens + sentence.len() as u32, next + 1);
            }
            let (sentences, documents) = (offsets.sentences.len() as u32, beyond - first - 1);
            extents.push(Extent { line, sentences, tokens, documents, characters, offsets });
        }
        shard.documents = self.ids;
        extents
    }
}
