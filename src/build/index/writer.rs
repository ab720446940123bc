//! Makes a part of `index` of a shard.

use std::cmp::Reverse;

use bytemuck::{cast, cast_slice};
use sensemill_base::{Map, Result};
use sensemill_runner::Part;
use sensemill_text::Shard;

use super::block::{Mark, Place};
use super::dictionary::Dictionary;
use super::{BlockEnd, DocumentSize, code, postings};
use crate::formats::corpus::Places;

/// A block ends with the sentence that takes it to so many tokens. Longer ones make postings smaller and searches slower.
const BLOCK_TOKENS: usize = 1024;

/// The sense that starts at a token.
#[derive(Clone, Copy, Default)]
pub struct TokenSense {
    /// Counted from the first sense of the token's word.
    pub offset: i32,
    /// How many tokens have it; 0 for no sense.
    pub tokens: u8,
}

/// A shard with the dictionary's numbers for its types.
pub struct IndexedShard<'a> {
    shard: &'a Shard,
    /// For each of the shard's types, these three. One that only repeated sentences have may get 0.
    types: Vec<u32>,
    pub words: Vec<u32>,
    pub first_senses: Vec<u32>,
}

impl<'a> IndexedShard<'a> {
    pub fn new(shard: &'a Shard, dictionary: &Dictionary) -> Result<Self> {
        let (own, count) = (&shard.types, shard.types.len());
        let (mut types, mut words, mut first_senses) = (vec![0; count], vec![0; count], vec![0; count]);
        // In this order each search follows nearly the path of the one before.
        for same in own.words.sorted_ids().chunk_by(|&a, &b| own.words[a] == own.words[b]) {
            let Some(word) = dictionary.word(&own.words[same[0]])? else { continue };
            for id in dictionary.types_of(word)? {
                let (form, (_, pos)) = (dictionary.form(id)?, dictionary.kind(id)?);
                for &at in same.iter().filter(|&&at| own.pos[at as usize] == pos && &own.forms[at] == form) {
                    let at = at as usize;
                    (types[at], words[at], first_senses[at]) = (id, word, dictionary.first_sense(word)?);
                }
            }
        }
        Ok(Self { shard, types, words, first_senses })
    }

    /// `senses` has one for each token.
    pub fn write(&self, number: usize, places: &Places, senses: &[TokenSense], part: &Part) -> Result<()> {
        let (marks, codes) = self.marks(places, senses);
        let (blocks, ends) = self.blocks(places, &codes);
        let (postings, posting_ends) = self.postings(&ends);
        let mut sizes = Vec::<DocumentSize>::new();
        for (span, &document) in self.shard.spans.iter().zip(&places.documents) {
            match sizes.last_mut().filter(|size| size.document == document) {
                Some(size) => size.tokens += span.end - span.start,
                None => sizes.push(DocumentSize { document, tokens: span.end - span.start }),
            }
        }
        part.rows("index", &[()])
            .int32("shard", |()| number as i32)
            .bytes("blocks", |(), bytes| bytes.extend_from_slice(&blocks))
            .bytes("block_ends", |(), bytes| bytes.extend_from_slice(cast_slice(&ends)))
            .bytes("marks", |(), bytes| bytes.extend_from_slice(cast_slice(&marks)))
            .bytes("postings", |(), bytes| bytes.extend_from_slice(&postings))
            .bytes("posting_ends", |(), bytes| bytes.extend_from_slice(cast_slice(&posting_ends)))
            .bytes("sizes", |(), bytes| bytes.extend_from_slice(cast_slice(&sizes)))
            .write()
    }

    /// The distinct marks, the most frequent first, and each token's place among them.
    fn marks(&self, places: &Places, senses: &[TokenSense]) -> (Vec<Mark>, Vec<u32>) {
        let lengths: Vec<usize> = self.shard.types.forms.iter().map(|form| form.chars().count()).collect();
        let (mut known, mut counted) = (Map::<u128, u32>::default(), Vec::<(Mark, u32)>::new());
        let mut codes = Vec::with_capacity(senses.len());
        for span in &self.shard.spans {
            let (sentence, mut expected) = (self.shard.sentence(span), places.characters[span.start as usize].start);
            for (at, token) in span.range().enumerate() {
                let (written, link) = (&places.characters[token], sentence.link(at));
                let mark = Mark {
                    sense: senses[token].offset,
                    sense_tokens: senses[token].tokens,
                    gap: written.start.wrapping_sub(expected) as i32,
                    surplus: written.len().wrapping_sub(lengths[sentence.tokens[at] as usize]) as i32,
                    ..Mark::of_link(link)
                };
                expected = written.end + usize::from(link.space_after);
                let code = *known.entry(cast(mark)).or_insert_with(|| {
                    counted.push((mark, 0));
                    counted.len() as u32 - 1
                });
                counted[code as usize].1 += 1;
                codes.push(code);
            }
        }
        let (mut order, mut ranks) = (Vec::from_iter(0..counted.len()), vec![0; counted.len()]);
        order.sort_by_key(|&code| Reverse(counted[code].1));
        (0..).zip(&order).for_each(|(rank, &code)| ranks[code] = rank);
        codes.iter_mut().for_each(|code| *code = ranks[*code as usize]);
        (order.into_iter().map(|code| counted[code].0).collect(), codes)
    }

    fn blocks(&self, places: &Places, codes: &[u32]) -> (Vec<u8>, Vec<BlockEnd>) {
        let (mut bytes, mut ends, mut run) = (Vec::with_capacity(4 * codes.len()), Vec::new(), Vec::new());
        let (mut before, mut tokens) = (Place::default(), 0);
        for (number, span) in self.shard.spans.iter().enumerate() {
            let start = places.characters[span.start as usize].start as u64;
            let place = Place { document: places.documents[number], start, shard_line: span.line };
            place.put(std::mem::replace(&mut before, place), &mut bytes);
            run.clear();
            self.shard.tokens[span.range()].iter().for_each(|&id| code::put(&mut run, self.types[id as usize]));
            code::put_run(&mut bytes, &run);
            run.clear();
            codes[span.range()].iter().for_each(|&code| code::put(&mut run, code));
            code::put_run(&mut bytes, &run);
            tokens += span.range().len();
            if tokens >= BLOCK_TOKENS || number + 1 == self.shard.spans.len() {
                ends.push(BlockEnd { byte: bytes.len() as u32, sentence: number as u32 + 1 });
                (before, tokens) = (Place::default(), 0);
            }
        }
        (bytes, ends)
    }

    fn postings(&self, ends: &[BlockEnd]) -> (Vec<u8>, Vec<u32>) {
        let mut words = self.words.clone();
        words.sort_unstable();
        words.dedup();
        let places: Vec<u32> = self.words.iter().map(|word| words.partition_point(|it| it < word) as u32).collect();
        let (mut last_block, mut pairs, mut start) = (vec![u32::MAX; words.len()], Vec::new(), 0);
        for (block, end) in (0..).zip(ends) {
            let end = self.shard.spans[end.sentence as usize - 1].end as usize;
            for place in self.shard.tokens[start..end].iter().map(|&id| places[id as usize]) {
                if std::mem::replace(&mut last_block[place as usize], block) != block {
                    pairs.push([place, block]);
                }
            }
            start = end;
        }
        postings::write(&words, &pairs)
    }
}
