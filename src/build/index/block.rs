//! A run of sentences. Each has its place as differences from the one before, then its types, then its marks.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sensemill_base::Result;
use sensemill_table::Mapped;
use sensemill_text::{Link, Shard};

use super::code;
use super::dictionary::Dictionary;
use crate::build::shards::{pack_relation, unpack_link};

/// All about a token but its type. A shard has few distinct ones, so a token holds only the number of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mark {
    /// Counted from the first sense of the token's word, so that it is mostly 0.
    pub sense: i32,
    /// The characters between the token and the one before it, less the space that its link tells of.
    pub gap: i32,
    /// The characters that it was written in, less those of its form.
    pub surplus: i32,
    pub head: [u8; 2],
    pub relation: u8,
    /// How many tokens from this one on have the sense; 0 if none starts here.
    pub sense_tokens: u8,
}

impl Mark {
    pub fn of_link(link: Link) -> Self {
        Self { head: link.head_offset.to_le_bytes(), relation: pack_relation(&link), ..Self::zeroed() }
    }
}

/// Where a sentence stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub document: u32,
    pub start: u64,
    pub shard_line: u32,
}

impl Place {
    pub fn put(self, before: Self, bytes: &mut Vec<u8>) {
        code::put(bytes, self.document - before.document);
        code::put(bytes, self.start - if self.document == before.document { before.start } else { 0 });
        code::put(bytes, self.shard_line.wrapping_sub(before.shard_line));
    }

    #[inline]
    fn advance(&mut self, bytes: &mut &[u8]) {
        let opened = code::take(bytes) as u32;
        self.document += opened;
        self.start = code::take(bytes) + if opened == 0 { self.start } else { 0 };
        self.shard_line = self.shard_line.wrapping_add(code::take(bytes) as u32);
    }
}

/// A sentence of the index. It is reused from one to the next.
#[derive(Default)]
pub struct Line {
    /// Its place in its shard.
    pub number: u32,
    place: Place,
    /// Those of the dictionary, from `Block::read_types`.
    pub types: Vec<u32>,
    /// These are from `Block::read_marks`.
    pub links: Vec<Link>,
    marks: Vec<Mark>,
    codes: Vec<u32>,
}

pub struct Block<'a> {
    rest: &'a [u8],
    next_number: u32,
    place: Place,
    /// Those of the sentence that was read last.
    types: &'a [u8],
    codes: &'a [u8],
    marks: &'a Mapped,
}

impl<'a> Block<'a> {
    pub(super) fn new(bytes: &'a [u8], first_sentence: u32, marks: &'a Mapped) -> Self {
        Self { rest: bytes, next_number: first_sentence, place: Place::default(), types: &[], codes: &[], marks }
    }

    /// Goes to the next sentence, if there is one, and reads its number and place.
    #[inline]
    pub fn next_sentence(&mut self, line: &mut Line) -> bool {
        if self.rest.is_empty() {
            return false;
        }
        self.place.advance(&mut self.rest);
        (self.types, self.codes) = (code::take_run(&mut self.rest), code::take_run(&mut self.rest));
        (line.number, line.place) = (self.next_number, self.place);
        self.next_number += 1;
        true
    }

    #[inline]
    pub fn read_types(&self, line: &mut Line) {
        code::take_all(self.types, &mut line.types);
    }

    pub fn read_marks(&self, line: &mut Line) -> Result<()> {
        code::take_all(self.codes, &mut line.codes);
        line.marks.clear();
        for &code in &line.codes {
            line.marks.push(self.marks.get(code as usize)?);
        }
        line.links.clear();
        line.links.extend(line.marks.iter().map(|mark| unpack_link((&mark.head, &mark.relation))));
        Ok(())
    }
}

impl Line {
    pub fn document(&self) -> u32 {
        self.place.document
    }

    /// The words and terms that have a sense.
    pub fn tagged(&self) -> impl Iterator<Item = Range<usize>> {
        let spans = self.marks.iter().enumerate().map(|(at, mark)| at..at + usize::from(mark.sense_tokens));
        spans.filter(|tokens| !tokens.is_empty())
    }

    /// The sense that just these tokens were given.
    pub fn sense(&self, tokens: &Range<usize>, dictionary: &Dictionary) -> Result<Option<u32>> {
        let mark = self.marks[tokens.start];
        if usize::from(mark.sense_tokens) != tokens.len() {
            return Ok(None);
        }
        let first = dictionary.first_sense(dictionary.kind(self.types[tokens.start])?.0)?;
        Ok(Some(first.wrapping_add_signed(mark.sense)))
    }

    /// As a shard of one sentence, with its forms and words.
    pub fn spell(&self, dictionary: &Dictionary) -> Result<Shard> {
        let mut shard = Shard { links: self.links.clone(), ..Shard::default() };
        for &id in &self.types {
            let (word, pos) = dictionary.kind(id)?;
            shard.tokens.push(shard.types.push(dictionary.form(id)?, dictionary.spelling(word)?, pos));
        }
        shard.end_sentence(self.place.shard_line);
        Ok(shard)
    }

    /// Those of some tokens in the document. `spelled` is what `spell` gave.
    pub fn characters(&self, tokens: &Range<usize>, spelled: &Shard) -> Range<usize> {
        let mut characters = 0..self.place.start as usize;
        for (at, mark) in self.marks[..tokens.end].iter().enumerate() {
            let space = usize::from(at > 0 && self.links[at - 1].space_after);
            let start = (characters.end + space).wrapping_add_signed(mark.gap as isize);
            let length = spelled.types.forms[at as u32].chars().count().wrapping_add_signed(mark.surplus as isize);
            characters = if at > tokens.start { characters.start } else { start }..start + length;
        }
        characters
    }
}
