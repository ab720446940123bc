//! Text that is already tokenized: a line is a sentence, and spaces, tabs and other control characters part its tokens.
//!
//! Token edges come from bit masks over 64 bytes, and a short token is looked up as an integer, so the usual token
//! costs no loop and no unforeseen branch.

use crate::base::Interner;
use crate::text::{Pos, SentenceSpan, Shard, TokenTypes};

const BLOCK: usize = 64;
/// Edges are found for this many bytes, then their tokens are looked up while they are in the cache.
const WINDOW: usize = 64 * BLOCK;
/// The longest token that fits a slot beside its id.
const INLINE: usize = 12;
const ONES: u64 = u64::MAX / 255;

pub fn split(text: &str) -> Shard {
    let (mut types, mut tokens, mut spans) = (TypeTable::new(), Vec::with_capacity(text.len() / 4), Vec::new());
    let (blocks, tail) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last = [b'\n'; BLOCK];
    last[..tail.len()].copy_from_slice(tail);

    // The places at which a token starts or ends, in turn.
    let (mut edges, mut held) = (vec![0u32; WINDOW + 1], 0);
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
            while changes != 0 {
                edges[held] = offset + changes.trailing_zeros();
                (held, changes) = (held + 1, changes & (changes - 1));
            }
            offset += BLOCK as u32;
        }
        let whole = edges[..held].as_chunks().0;
        tokens.extend(whole.iter().map(|&[start, end]| types.id(text, start as usize, end as usize)));
        (edges[0], held) = (edges[held.saturating_sub(1)], held % 2);
    }
    Shard { types: types.types, tokens, spans, ..Shard::default() }
}

/// A bit for each byte up to the space, and a bit for each line feed.
#[inline]
fn masks(block: &[u8; BLOCK]) -> (u64, u64) {
    let at_most =
        |word: u64, limit: u8| !((word & (0x7F * ONES)) + u64::from(0x7F - limit) * ONES | word) & (0x80 * ONES);
    let gather = |high_bits: u64| (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (mut gaps, mut line_feeds) = (0, 0);
    for (index, &word) in block.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        gaps |= gather(at_most(word, b' ')) << (8 * index);
        line_feeds |= gather(at_most(word ^ (u64::from(b'\n') * ONES), 0)) << (8 * index);
    }
    (gaps, line_feeds)
}

/// A short token, padded with zeros, which no token holds.
#[derive(Clone, Copy, Default)]
struct Slot {
    head: u64,
    tail: u32,
    id: u32,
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
}

impl TypeTable {
    fn new() -> Self {
        let (types, long) = Default::default();
        Self { types, slots: vec![Slot::default(); 1 << 10], short: Vec::new(), long, long_ids: Vec::new() }
    }

    #[inline]
    fn id(&mut self, text: &str, start: usize, end: usize) -> u32 {
        const KEEP: [u128; INLINE + 1] = {
            let (mut masks, mut length) = ([0; INLINE + 1], 0);
            while length <= INLINE {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        if let (Some(&bytes), Some(keep)) = (text.as_bytes()[start..].first_chunk(), KEEP.get(end - start)) {
            let slot = self.slots[self.find(u128::from_le_bytes(bytes) & keep)];
            if slot.head != 0 {
                return slot.id;
            }
        }
        self.rare_id(&text[start..end])
    }

    /// The slot that holds `key`, or the empty one that would.
    #[inline]
    fn find(&self, key: u128) -> usize {
        let (head, tail) = (key as u64, (key >> 64) as u32);
        let product = u128::from(head ^ 0x243F_6A88_85A3_08D3) * u128::from(u64::from(tail) ^ 0x9E37_79B9_7F4A_7C15);
        let mut at = ((product >> 64) as u64 ^ product as u64) as usize;
        loop {
            at &= self.slots.len() - 1;
            let slot = self.slots[at];
            if (slot.head ^ head) | u64::from(slot.tail ^ tail) == 0 || slot.head == 0 {
                return at;
            }
            at += 1;
        }
    }

    /// A token that is new, long, or too near the end of the text to be loaded whole.
    #[inline(never)]
    fn rare_id(&mut self, token: &str) -> u32 {
        if token.len() > INLINE {
            let index = self.long.intern(token) as usize;
            if index == self.long_ids.len() {
                self.long_ids.push(self.types.push(token, token, Pos::X));
            }
            return self.long_ids[index];
        }
        let key = token.bytes().rfold(0, |key, byte| key << 8 | u128::from(byte));
        let at = self.find(key);
        if self.slots[at].head != 0 {
            return self.slots[at].id;
        }
        let id = self.types.push(token, token, Pos::X);
        self.slots[at] = Slot { head: key as u64, tail: (key >> 64) as u32, id };
        self.short.push(self.slots[at]);
        if 2 * self.short.len() > self.slots.len() {
            self.slots = vec![Slot::default(); 4 * self.slots.len()];
            for &slot in &self.short {
                let at = self.find(u128::from(slot.tail) << 64 | u128::from(slot.head));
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
