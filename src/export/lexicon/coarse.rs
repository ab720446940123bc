//! Rounds the vectors that tell senses apart, which are most of a lexicon's bytes.
//!
//! An error costs in proportion to its square and to how often its word occurs. So the least harm for a given size is
//! done by a step that grows as the square root of the word's rarity.

use sensemill_base::{Map, Result, Set};
use sensemill_table::Batch;

use crate::build::Tables;
use crate::uses::{Centre, CueEntry};

/// A word with this share of all tokens, or more, keeps its vectors exactly: as a cue, and as a word to disambiguate.
const EXACT_CUE: f64 = 1e-3;
const EXACT_CENTRE: f64 = 1e-3;
/// Of values from -127 to 127.
const LARGEST_STEP: f64 = 42.0;

pub struct Coarsener {
    tokens: f64,
    /// Of the words that are cues, within terms too.
    counts: Map<String, i64>,
    /// The words that have more than one sense.
    ambiguous: Set<String>,
}

impl Coarsener {
    pub fn new(tables: &Tables) -> Result<Self> {
        let cues = tables.scan("cue_vectors", &["word"], |batch| batch.text("word").iter().map(String::from).collect())?;
        let (mut counts, mut tokens) = (Map::from_iter(cues.into_iter().map(|word| (word, 0))), 0);
        for batch in tables.table("words")?.batches(&["word", "count"]) {
            let batch = batch?;
            for (term, &count) in batch.text("word").iter().zip(batch.int64("count")) {
                term.split(' ').for_each(|word| counts.get_mut(word).into_iter().for_each(|total| *total += count));
                tokens += count;
            }
        }
        let words = tables.scan("sense_summary", &["word"], |batch| batch.text("word").iter().map(String::from).collect())?;
        let ambiguous = words.array_windows().filter(|[a, b]| a == b).map(|[word, _]| word.clone()).collect();
        Ok(Self { tokens: tokens as f64, counts, ambiguous })
    }

    /// Appends what is kept of a cell.
    pub fn append(&self, [table, column]: [&str; 2], batch: &Batch, row: usize, out: &mut Vec<u8>) {
        let (cell, word) = (batch.bytes(column).value(row), || batch.text("word").get(row));
        let step = |exact: f64, count: i64| (exact * self.tokens / count as f64).sqrt().clamp(1.0, LARGEST_STEP) as u8;
        match (table, column) {
            // Only the stage `senses` reads it.
            ("use_clusters", "vector") => {}
            ("use_clusters", "centres") => {
                // For a word with one sense they decide only the confidence.
                let step = if self.ambiguous.contains(word()) { step(EXACT_CENTRE, batch.int64("uses")[row]) } else { LARGEST_STEP as u8 };
                let centres = cell.chunks_exact(size_of::<Centre>()).map(bytemuck::pod_read_unaligned::<Centre>);
                centres.for_each(|centre| out.extend_from_slice(bytemuck::bytes_of(&centre.coarsened(step))));
            }
            ("cue_vectors", "vectors") if !word().is_empty() => {
                let step = step(EXACT_CUE, self.counts.get(word()).copied().unwrap_or(0));
                let entries = cell.chunks_exact(size_of::<CueEntry>()).map(bytemuck::pod_read_unaligned::<CueEntry>);
                entries.for_each(|entry| out.extend_from_slice(bytemuck::bytes_of(&entry.coarsened(step))));
            }
            _ => out.extend_from_slice(cell),
        }
    }
}
