//! How a shard is laid out in one part each of `sentences` and `token_types`.

pub mod parser;
pub mod pieces;
#[cfg(test)]
mod places_tests;

use std::hint::select_unpredictable;

use sensemill_base::Result;
use sensemill_runner::Part;
use sensemill_table::Table;
use sensemill_text::{Link, Pos, Relation, SentenceSpan, Shard, TokenTypes, normal};
use xxhash_rust::xxh3::xxh3_64;

pub use self::parser::Parser;
pub use self::pieces::origin;

/// Ids below this take one 16-bit unit. Types are numbered as they first appear, so that is nearly every token.
const WIDE: u32 = 0xF000;
const NO_SPACE: u8 = 0x80;

pub fn write(shard: &Shard, part: &Part) -> Result<()> {
    let types = &shard.types;
    let form_hashes: Vec<u64> = types.forms.iter().map(|form| xxh3_64(normal(form).as_bytes())).collect();
    let hash = |span: &SentenceSpan| {
        let mix = |hash: u64, &token: &u32| {
            (hash.rotate_left(23) ^ form_hashes[token as usize]).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        shard.sentence(span).tokens.iter().fold(0, mix) as i64
    };
    part.rows("sentences", &shard.spans)
        .int32("line", |span| span.line as i32)
        .ids("document", |span| span.document, |id| if shard.documents.is_empty() { "" } else { &shard.documents[id] })
        .int64("hash", hash)
        .bytes("tokens", |span, bytes| pack_tokens(shard.sentence(span).tokens, bytes))
        .bytes("heads", |span, bytes| {
            bytes.extend(shard.sentence(span).links.iter().flat_map(|link| link.head_offset.to_le_bytes()))
        })
        .bytes("relations", |span, bytes| bytes.extend(shard.sentence(span).links.iter().map(pack_relation)))
        .write()?;
    let counted: Vec<(u32, u32)> = (0..).zip(shard.type_counts()).collect();
    let own_word = |&(id, _): &(u32, u32)| if types.words[id] == types.forms[id] { u32::MAX } else { id };
    part.rows("token_types", &counted)
        .text("form", |&(id, _)| &types.forms[id])
        .ids("word", own_word, |id| if id == u32::MAX { "" } else { &types.words[id] })
        .ids("pos", |&(id, _)| types.pos[id as usize] as u32, Pos::name_at)
        .int32("count", |&(_, count)| count as i32)
        .write()
}

/// Those of the largest shard. Without `shards`, it is a guess.
pub fn most_tokens(sentences: &Table, shards: Option<Table>) -> Result<u64> {
    const TOKENS_PER_SENTENCE: usize = 25;
    let guess = |part| if shards.is_some() { 0 } else { (sentences.part(part).rows() * TOKENS_PER_SENTENCE) as u64 };
    let mut tokens: Vec<u64> = (0..sentences.part_count()).map(guess).collect();
    for batch in shards.iter().flat_map(|table| table.batches(&["shard", "tokens"])) {
        let batch = batch?;
        for (&shard, &count) in batch.int32("shard").iter().zip(batch.int64("tokens")) {
            tokens.get_mut(shard as usize).into_iter().for_each(|total| *total += count as u64);
        }
    }
    Ok(tokens.into_iter().max().unwrap_or(0))
}

fn pack_tokens(tokens: &[u32], bytes: &mut Vec<u8>) {
    // Every token writes two units and keeps one or both, as a branch on its width would often be missed.
    let mut end = bytes.len();
    bytes.resize(end + 4 * tokens.len(), 0);
    let room = &mut bytes[..];
    for &token in tokens {
        let units = select_unpredictable(token < WIDE, token, token.rotate_left(16) | WIDE);
        room[end..end + 4].copy_from_slice(&units.to_le_bytes());
        end += 2 + 2 * usize::from(token >= WIDE);
    }
    bytes.truncate(end);
}

fn unpack_tokens(bytes: &[u8], tokens: &mut Vec<u32>) {
    let mut units = bytes.as_chunks().0.iter().map(|&unit| u32::from(u16::from_le_bytes(unit)));
    while let Some(unit) = units.next() {
        tokens.push(if unit < WIDE { unit } else { (unit - WIDE) << 16 | units.next().unwrap_or(0) });
    }
}

/// A part of `token_types`, with each type's count.
pub(super) fn read_types(part: &Table) -> Result<(TokenTypes, Vec<u32>)> {
    let (mut types, mut counts) = (TokenTypes::default(), Vec::new());
    for batch in part.batches(&["form", "word", "pos", "count"]) {
        let batch = batch?;
        let (forms, words) = (batch.text("form"), batch.text("word"));
        for (row, pos) in batch.text("pos").map(Pos::from_name_or_x).into_iter().enumerate() {
            let (form, word) = (forms.get(row), words.get(row));
            types.push(form, if word.is_empty() { form } else { word }, pos);
        }
        counts.extend(batch.int32("count").iter().map(|&count| count as u32));
    }
    Ok((types, counts))
}

/// A part of `sentences`, less the rows in `skipped`, which is sorted.
pub(super) fn read_sentences(part: &Table, types: TokenTypes, skipped: &[u32]) -> Result<Shard> {
    let mut shard = Shard { types, ..Shard::default() };
    let (mut first_row, mut skipped) = (0, skipped.iter().peekable());
    for batch in part.batches(&["line", "document", "tokens", "heads", "relations"]) {
        let batch = batch?;
        let (tokens, heads, relations) = (batch.bytes("tokens"), batch.bytes("heads"), batch.bytes("relations"));
        let documents = batch.text("document").map(|id| shard.documents.push(id));
        shard.tokens.reserve(tokens.values().len() / 2);
        shard.links.reserve(relations.values().len());
        for (row, &line) in batch.int32("line").iter().enumerate() {
            if skipped.next_if_eq(&&(first_row + row as u32)).is_some() {
                continue;
            }
            let start = shard.tokens.len() as u32;
            unpack_tokens(tokens.value(row), &mut shard.tokens);
            shard.links.extend(heads.value(row).as_chunks().0.iter().zip(relations.value(row)).map(unpack_link));
            let end = shard.tokens.len() as u32;
            shard.spans.push(SentenceSpan { start, end, line: line as u32, document: documents[row] });
        }
        first_row += batch.len() as u32;
    }
    Ok(shard)
}

pub(super) fn pack_relation(link: &Link) -> u8 {
    link.relation as u8 | if link.space_after { 0 } else { NO_SPACE }
}

pub(super) fn unpack_link((&head, &relation): (&[u8; 2], &u8)) -> Link {
    Link {
        head_offset: i16::from_le_bytes(head),
        relation: Relation::ALL.get(usize::from(relation & !NO_SPACE)).copied().unwrap_or(Relation::Dep),
        space_after: relation & NO_SPACE == 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_and_wide_ids_survive_packing() {
        let tokens = [0, 7, WIDE - 1, WIDE, 0xFFFF, 0x1_0000, 0x1_F000, 0xFFF_FFFF, 3];
        let (mut bytes, mut unpacked) = (Vec::new(), Vec::new());
        pack_tokens(&tokens, &mut bytes);
        unpack_tokens(&bytes, &mut unpacked);
        assert_eq!(unpacked, tokens);
    }
}
