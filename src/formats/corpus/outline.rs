//! Where the sentences of a shard came from: their pieces, their documents, and their characters in those.

use std::ops::Range;

use sensemill_text::Shard;

use super::places::Offsets;
use super::register::{Fields, Portion};

/// What a piece adds to its shard. Nothing in it depends on the pieces before it in its file.
pub struct Extent {
    /// The lines of a shard run on through its pieces. This one starts here.
    pub line: u32,
    /// The first is the rest of the document before it, and may be empty. The others start in it.
    pub portions: Vec<Portion>,
    /// For each portion, the text that its offsets count, if that was asked for.
    pub texts: Vec<String>,
    pub offsets: Offsets,
}

struct Mark {
    line: u32,
    /// The place of its first portion.
    portion: u32,
}

/// Follows the pieces and documents of a shard while they are read.
#[derive(Default)]
pub struct Outline {
    portions: Vec<Portion>,
    texts: Option<Vec<String>>,
    pieces: Vec<Mark>,
    /// Those of the shard that are taken.
    lines: u32,
}

impl Outline {
    /// Before anything is read.
    pub fn keep_texts(&mut self) {
        self.texts = Some(Vec::new());
    }

    /// Until another is opened, the piece goes on with the document that has this id.
    pub fn open_piece(&mut self, open_id: &str) {
        self.pieces.push(Mark { line: self.lines, portion: self.portions.len() as u32 });
        self.open_document(None, open_id, Fields::default());
        self.lines += 1;
    }

    /// At a line of the piece, or with none for the whole file.
    pub fn open_document(&mut self, line: Option<u32>, id: &str, fields: Fields) {
        self.portions.push(Portion { id: id.to_owned(), line, fields, ..Portion::default() });
        self.texts.iter_mut().for_each(|texts| texts.push(String::new()));
    }

    /// The open one, as `SentenceSpan` names it.
    pub fn document(&self) -> u32 {
        self.portions.len() as u32 - 1
    }

    pub fn id(&self, document: u32) -> &str {
        &self.portions[document as usize].id
    }

    /// The open one.
    pub fn portion(&mut self) -> &mut Portion {
        self.portions.last_mut().expect("a piece is open")
    }

    /// The characters of the open document that are passed.
    pub fn offset(&mut self) -> u32 {
        self.portion().size.characters as u32
    }

    /// Passes the next characters of the open document, and tells how many they are.
    pub fn advance(&mut self, written: &str) -> u32 {
        let characters = written.chars().count();
        self.portion().size.characters += characters as u64;
        if let Some(text) = self.texts.as_mut().and_then(|texts| texts.last_mut()) {
            text.push_str(written);
        }
        characters as u32
    }

    /// The shard's number for a line of the piece.
    pub fn shard_line(&mut self, line: u32) -> u32 {
        let line = self.pieces.last().expect("a piece is open").line + line;
        self.lines = self.lines.max(line + 1);
        line
    }

    /// Gives the shard its documents. `locate` takes each sentence's number in turn, and returns its first character.
    /// Unless it knows that no token is irregular, it also lists the characters of each.
    pub fn finish(
        mut self,
        shard: &mut Shard,
        mut locate: impl FnMut(&Shard, usize, &mut Vec<Range<u32>>) -> u32,
    ) -> Vec<Extent> {
        shard.documents = self.portions.iter().map(|portion| &portion.id).collect();
        for span in &shard.spans {
            let size = &mut self.portions[span.document as usize].size;
            (size.sentences, size.tokens) = (size.sentences + 1, size.tokens + span.range().len() as u64);
        }
        let lengths: Vec<u32> = shard.types.forms.iter().map(|form| form.chars().count() as u32).collect();
        let (mut portions, mut texts) = (self.portions.into_iter(), self.texts.into_iter().flatten());
        let (mut extents, mut next, mut ranges) = (Vec::new(), 0, Vec::new());
        for (index, &Mark { line, portion: first }) in self.pieces.iter().enumerate() {
            let beyond = self.pieces.get(index + 1).map_or(shard.documents.len() as u32, |piece| piece.portion);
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
            let count = (beyond - first) as usize;
            let (portions, texts) = (portions.by_ref().take(count).collect(), texts.by_ref().take(count).collect());
            extents.push(Extent { line, portions, texts, offsets });
        }
        extents
    }
}

impl Extent {
    /// Those that start in it.
    pub fn documents(&self) -> usize {
        self.portions.len() - 1
    }
}
