//! The positional index: `index` and `index_words`, which are read in place.
//!
//! Each shard's sentences lie in blocks of about a thousand tokens, and its postings list the blocks that hold each
//! word. A search reads only those, and finds the exact places in them. Terms are not merged, so that a word's lines
//! include those in which it is part of one.

mod block;
mod code;
mod dictionary;
mod dictionary_writer;
mod postings;
mod writer;

use bytemuck::{Pod, Zeroable};
use sensemill_base::Result;
use sensemill_table::{Mapped, Table};

pub use self::block::{Block, Line};
pub use self::dictionary::Dictionary;
pub use self::dictionary_writer::TypeCounts;
pub use self::writer::{IndexedShard, TokenSense};

/// A row of `sketches` has so many for each relation, among those that it has so often.
pub const STORED_COLLOCATES: usize = 50;
pub const STORED_FROM_COUNT: u64 = 2;

pub struct Index {
    pub dictionary: Dictionary,
    shards: Table,
}

/// One shard's sentences.
pub struct Blocks {
    bytes: Mapped,
    ends: Mapped,
    marks: Mapped,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlockEnd {
    byte: u32,
    sentence: u32,
}

/// What a shard holds of a document.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DocumentSize {
    pub document: u32,
    pub tokens: u32,
}

impl Index {
    pub fn open(index: Table, index_words: &Table) -> Result<Self> {
        Ok(Self { dictionary: Dictionary::open(index_words)?, shards: index })
    }

    pub fn shard_count(&self) -> usize {
        self.shards.part_count()
    }

    /// The blocks of a shard that hold a word of each set, rising.
    pub fn blocks_with(&self, shard: usize, sets: &[&[u32]]) -> Result<Vec<u32>> {
        let (bytes, ends) = (self.shards.mapped(shard, "postings")?, self.shards.mapped(shard, "posting_ends")?);
        let mut common = None::<Vec<u32>>;
        for words in sets {
            let mut blocks = Vec::new();
            words.iter().try_for_each(|&word| postings::read(&bytes, &ends, word, &mut blocks))?;
            blocks.sort();
            blocks.dedup();
            blocks.retain(|block| common.as_ref().is_none_or(|common| common.binary_search(block).is_ok()));
            common = Some(blocks);
        }
        Ok(common.unwrap_or_default())
    }

    pub fn blocks(&self, shard: usize) -> Result<Blocks> {
        let column = |name| self.shards.mapped(shard, name);
        Ok(Blocks { bytes: column("blocks")?, ends: column("block_ends")?, marks: column("marks")? })
    }

    pub fn document_sizes(&self, shard: usize) -> Result<Vec<DocumentSize>> {
        let sizes = self.shards.mapped(shard, "sizes")?;
        (0..sizes.count::<DocumentSize>()).map(|at| sizes.get(at)).collect()
    }
}

impl Blocks {
    pub fn count(&self) -> u32 {
        self.ends.count::<BlockEnd>() as u32
    }

    pub fn block(&self, number: u32) -> Result<Block<'_>> {
        let bytes = self.bytes.bytes(self.ends.span(number as usize, |end: BlockEnd| end.byte)?)?;
        let first = self.ends.span(number as usize, |end: BlockEnd| end.sentence)?.start;
        Ok(Block::new(bytes, first as u32, &self.marks))
    }

    /// Fills `line` with a sentence, by its place in the shard. Tells whether there is such a one.
    pub fn read(&self, sentence: u32, line: &mut Line) -> Result<bool> {
        let number =
            self.ends.partition_point::<BlockEnd>(|at| Ok(self.ends.get::<BlockEnd>(at)?.sentence <= sentence))?;
        if number == self.ends.count::<BlockEnd>() {
            return Ok(false);
        }
        let mut block = self.block(number as u32)?;
        while block.next_sentence(line) && line.number < sentence {}
        block.read_types(line);
        block.read_marks(line).map(|()| true)
    }
}
