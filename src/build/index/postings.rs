//! For each word of a shard, the blocks that hold it.
//!
//! A word's number picks its bucket. There it has the rest of that number, then its blocks as differences.

use sensemill_base::{Grouped, Result};
use sensemill_table::Mapped;

use super::code;

/// So many that a bucket's words lie on a page or two.
const BUCKETS: u32 = 4096;

/// The bytes, and where each bucket ends. `pairs` are a place in `words` and a block, distinct and by rising block.
pub fn write(words: &[u32], pairs: &[[u32; 2]]) -> (Vec<u8>, Vec<u32>) {
    let by_word = Grouped::new(pairs, |pair| pair[0]);
    let mut lists: Vec<_> = by_word.groups().map(|(place, pairs)| (words[place as usize], pairs)).collect();
    lists.sort_unstable_by_key(|(word, _)| (word % BUCKETS, *word));
    let (mut bytes, mut ends, mut run) = (Vec::new(), Vec::new(), Vec::new());
    for (word, pairs) in lists {
        ends.resize((word % BUCKETS) as usize, bytes.len() as u32);
        run.clear();
        pairs.iter().fold(0, |before, &[_, block]| {
            code::put(&mut run, block - before);
            block
        });
        code::put(&mut bytes, word / BUCKETS);
        code::put_run(&mut bytes, &run);
    }
    ends.resize(BUCKETS as usize, bytes.len() as u32);
    (bytes, ends)
}

/// Adds a word's blocks to `blocks`.
pub fn read(bytes: &Mapped, ends: &Mapped, word: u32, blocks: &mut Vec<u32>) -> Result<()> {
    let mut bucket = bytes.bytes(ends.span((word % BUCKETS) as usize, |end: u32| end)?)?;
    while !bucket.is_empty() {
        let (rest, mut run) = (code::take(&mut bucket), code::take_run(&mut bucket));
        let mut block = 0;
        while rest == u64::from(word / BUCKETS) && !run.is_empty() {
            block += code::take(&mut run) as u32;
            blocks.push(block);
        }
    }
    Ok(())
}
