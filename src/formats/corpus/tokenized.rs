//! Text that is already tokenized: a line is a sentence, and spaces, tabs and other control characters part its tokens.
//!
//! Token edges come from bit masks over 64 bytes, and a short token is looked up as an integer, so the usual token
//! costs no loop and no unforeseen branch.

use std::hint::select_unpredictable;

use multiversion::multiversion;
use sensemill_base::Interner;
use sensemill_base::prefetch;
use sensemill_text::{Pos, SentenceSpan, Shard, TokenTypes, normal};

const BLOCK: usize = 64;
/// Edges are found for this many bytes, then their tokens are looked up while they are in the cache.
const WINDOW: usize = 64 * BLOCK;
/// The longest token that fits a slot beside its id.
const INLINE: usize = 12;
const ONES: u64 = u64::MAX / 255;

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn split(text: &str) -> Shard {
    let (mut types, mut tokens, mut spans) = (TypeTable::new(), Vec::with_capacity(text.len() / 4), Vec::new());
    let (blocks, tail) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last = [b'\n'; BLOCK];
    last[..tail.len()].copy_from_slice(tail);

    // The places at which a token starts or ends, in turn.
    let (mut edges, mut held) = (vec![0u32; WINDOW + 1 + BLOCK], 0);
    let (mut after_gap, mut offset, mut line, mut start) = (1, 0, 0, 0);
    for window in blocks.chunks(WINDOW / BLOCK).chain([&[last][..]]) {
        for block in window {
            let (gaps, mut line_feeds) = masks(block);
            let mut changes = gaps ^ (gaps << 1 | after_gap);
            after_gap = gaps >> 63;
            while line_feeds != 0 {
                let before = (changes & (line_feeds ^ (line_feeds - 1))).count_ones() as usize;
                let end = (tokens.len() + (held + before) / 2) as u32;
                if end > start {
                    spans.push(SentenceSpan { start, end, line, document: 0 });
                }
                (start, line, line_feeds) = (end, line + 1, line_feeds & (line_feeds - 1));
            }
            // Writing more edges than there are costs less than a loop whose length cannot be foreseen.
            let count = changes.count_ones() as usize;
            for slots in edges[held..][..BLOCK].as_chunks_mut::<32>().0.iter_mut().take(count.div_ceil(32)) {
                for slot in slots {
                    (*slot, changes) = (offset + changes.trailing_zeros(), changes & changes.wrapping_sub(1));
                }
            }
            held += count;
            offset += BLOCK as u32;
        }
        types.look_up(text, edges[..held].as_chunks().0, &mut tokens);
        (edges[0], held) = (edges[held.saturating_sub(1)], held % 2);
    }
    Shard { types: types.types, tokens, spans, ..Shard::default() }
}

/// Whether a token has nothing that can be seen.
pub fn is_invisible(token: &str) -> bool {
    !token.is_ascii() && normal(token).trim().is_empty()
}

/// Gives each word its normal form, and drops the tokens that have none.
pub fn normalize(shard: &mut Shard) {
    let forms = &shard.types.forms;
    let invisible: Vec<bool> = forms.iter().map(is_invisible).collect();
    shard.types.words =
        forms.iter().zip(&invisible).map(|(form, &no)| if no { form.into() } else { normal(form) }).collect();
    if invisible.contains(&true) {
        let tokens = std::mem::take(&mut shard.tokens);
        for span in std::mem::take(&mut shard.spans) {
            shard.tokens.extend(tokens[span.range()].iter().filter(|&&token| !invisible[token as usize]));
            shard.end_sentence(span.line);
        }
    }
}

/// A bit for each byte up to the space, and a bit for each line feed.
#[inline(always)]
fn masks(block: &[u8; BLOCK]) -> (u64, u64) {
    let at_most =
        |word: u64, limit: u8| !(((word & (0x7F * ONES)) + u64::from(0x7F - limit) * ONES) | word) & (0x80 * ONES);
    let gather = |high_bits: u64| (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (mut gaps, mut line_feeds) = (0, 0);
    for (index, &word) in block.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        gaps |= gather(at_most(word, b' ')) << (8 * index);
        line_feeds |= gather(at_most(word ^ (u64::from(b'\n') * ONES), 0)) << (8 * index);
    }
    (gaps, line_feeds)
}

/// A short token in the low bytes, padded with zeros, which no token holds, and its id above. 0 is an empty slot.
type Slot = u128;

const KEY_BITS: usize = 8 * INLINE;
const KEY: Slot = (1 << KEY_BITS) - 1;
/// By a token's length, the bytes that are its key. A long one keeps a byte more, and so equals no key.
const KEEP: [u128; INLINE + 2] = {
    let (mut masks, mut length) = ([0; INLINE + 2], 0);
    while length < masks.len() {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

#[inline(always)]
fn hash(key: u128) -> usize {
    let product = u128::from(key as u64 ^ 0x243F_6A88_85A3_08D3) * ((key >> 64) ^ 0x9E37_79B9_7F4A_7C15);
    ((product >> 64) as u64 ^ product as u64) as usize
}

#[inline(always)]
fn key_of(text: &[u8], [start, end]: [u32; 2]) -> u128 {
    let rest = &text[start as usize..];
    let bytes = match rest.first_chunk() {
        Some(&bytes) => u128::from_le_bytes(bytes),
        None => rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte)),
    };
    bytes & KEEP[((end - start) as usize).min(INLINE + 1)]
}

/// Numbers tokens as they first appear.
struct TypeTable {
    types: TokenTypes,
    /// Open addressing, at most half full.
    slots: Vec<Slot>,
    /// The same in order of appearance, so that frequent tokens keep their first choice of slot when the table grows.
    short: Vec<Slot>,
    long: Interner,
    long_ids: Vec<u32>,
    /// Room for one window's keys, and for the tokens whose first choice of slot did not hold them.
    keys: Vec<u128>,
    missed: Vec<u32>,
}

impl TypeTable {
    fn new() -> Self {
        let (types, short, long, long_ids) = Default::default();
        let most = WINDOW / 2 + 1;
        Self { types, slots: vec![0; 1 << 10], short, long, long_ids, keys: vec![0; most], missed: vec![0; most] }
    }

    /// First tries every token's first choice of slot with no branch, so that the cache misses overlap.
    #[inline(always)]
    fn look_up(&mut self, text: &str, spans: &[[u32; 2]], tokens: &mut Vec<u32>) {
        let (first, mut misses) = (tokens.len(), 0);
        tokens.resize(first + spans.len(), 0);
        let (ids, slots, missed) = (&mut tokens[first..], &self.slots[..], &mut self.missed[..]);
        for ((id, key), &span) in ids.iter_mut().zip(&mut self.keys).zip(spans) {
            *key = key_of(text.as_bytes(), span);
            *id = (hash(*key) & (slots.len() - 1)) as u32;
            prefetch(slots.as_ptr().wrapping_add(*id as usize));
        }
        for (id, &key) in ids.iter_mut().zip(&self.keys) {
            let slot = slots[*id as usize];
            *id = select_unpredictable(slot & KEY == key, (slot >> KEY_BITS) as u32, u32::MAX);
        }
        // A loop of its own, or each load above would wait for the place of the store before it.
        for (index, &id) in (0..).zip(&*ids) {
            missed[misses] = index;
            misses += usize::from(id == u32::MAX);
        }
        for miss in 0..misses {
            let index = self.missed[miss] as usize;
            ids[index] = self.id(text, spans[index]);
        }
    }

    /// The slot that holds `key`, or the empty one that would.
    #[inline]
    fn find(&self, key: u128) -> usize {
        let mut at = hash(key) & (self.slots.len() - 1);
        while self.slots[at] != 0 && self.slots[at] & KEY != key {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline]
    fn id(&mut self, text: &str, span: [u32; 2]) -> u32 {
        let (key, token) = (key_of(text.as_bytes(), span), &text[span[0] as usize..span[1] as usize]);
        if key > KEY {
            let index = self.long.intern(token) as usize;
            if index == self.long_ids.len() {
                self.long_ids.push(self.types.push(token, token, Pos::X));
            }
            return self.long_ids[index];
        }
        let at = self.find(key);
        if self.slots[at] != 0 {
            return (self.slots[at] >> KEY_BITS) as u32;
        }
        let id = self.types.push(token, token, Pos::X);
        self.slots[at] = Slot::from(id) << KEY_BITS | key;
        self.short.push(self.slots[at]);
        if 2 * self.short.len() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for &slot in &self.short {
                let at = self.find(slot & KEY);
                self.slots[at] = slot;
            }
        }
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_plain_splitting() {
        let parts =
            [" ", " ", " ", "\n", "\r\n", "\t", "\0", "a", "b", "!", "я", "\u{a0}", "twelve_bytes", "\x7f", "7"];
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let text: String = (0..seed * seed * 8).map(|_| parts[rng.usize(..parts.len())]).collect();
            let lines = text.split('\n').map(|line| line.split(|c| c <= ' ').filter(|t| !t.is_empty()).collect());
            let expected: Vec<(u32, Vec<&str>)> =
                (0..).zip(lines).filter(|(_, t): &(_, Vec<_>)| !t.is_empty()).collect();

            let shard = split(&text);
            let forms = |span| shard.sentence(span).tokens.iter().map(|&id| &shard.types.forms[id]).collect();
            assert_eq!(shard.spans.iter().map(|span| (span.line, forms(span))).collect::<Vec<_>>(), expected);
            assert_eq!(shard.types.forms.iter().collect::<Interner>().len(), shard.types.len());
        }
    }
}
