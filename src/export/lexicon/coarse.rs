//! Rounds the vectors that tell senses apart, which are most of a lexicon's bytes.
//!
//! An error costs in proportion to its square and to how often its word occurs. So the least harm for a given size is
//! done by a step that grows as the square root of the word's rarity.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use sensemill_base::{Map, Result};
use sensemill_table::Batch;
use sensemill_text::Pos;

use crate::build::Tables;
use crate::lexicon::wsd::group_of;
use crate::senses::SenseName;
use crate::uses::{Centre, CueEntry};

/// A word with this share of all tokens keeps its vectors exactly.
const EXACT_SHARE: f64 = 0.014;
/// Of values from -127 to 127.
const LARGEST_STEP: u8 = 68;

pub struct Coarsener {
    tokens: f64,
    /// Of the words that are cues, within terms too.
    counts: Map<String, i64>,
    /// For each word and group of tags, the senses that compete.
    senses: Map<(String, Pos), usize>,
    /// For each row of `use_clusters`, the centres that belong to a sense.
    owned: Map<(String, Pos), usize>,
}

fn records<T: Pod>(cell: &[u8]) -> impl Iterator<Item = T> {
    cell.chunks_exact(size_of::<T>()).map(pod_read_unaligned)
}

impl Coarsener {
    pub fn new(tables: &Tables) -> Result<Self> {
        let cues =
            tables.scan("cue_vectors", &["word"], |batch| batch.text("word").iter().map(String::from).collect())?;
        let (mut counts, mut tokens) = (Map::from_iter(cues.into_iter().map(|word| (word, 0))), 0);
        for batch in tables.table("words")?.batches(&["word", "count"]) {
            let batch = batch?;
            for (term, &count) in batch.text("word").iter().zip(batch.int64("count")) {
                term.split(' ').for_each(|word| counts.get_mut(word).into_iter().for_each(|total| *total += count));
                tokens += count;
            }
        }
        let (mut senses, mut owned, mut last) = (Map::default(), Map::default(), "");
        let centres = tables.starting_with("sense_centres", "", &["pos"])?;
        for (name, tag) in centres.text("sense").zip(centres.text("pos")) {
            let Some(SenseName { word, pos, .. }) = SenseName::parse(name) else { continue };
            *senses.entry((word.to_owned(), group_of(pos))).or_default() +=
                usize::from(std::mem::replace(&mut last, name) != name);
            *owned.entry((word.to_owned(), Pos::from_name_or_x(tag))).or_default() += 1;
        }
        Ok(Self { tokens: tokens as f64, counts, senses, owned })
    }

    /// Appends what is kept of a cell.
    pub fn append(&self, [table, column]: [&str; 2], batch: &Batch, row: usize, out: &mut Vec<u8>) {
        let (cell, word) = (batch.bytes(column).value(row), || batch.text("word").get(row));
        match (table, column) {
            // Only the stage `senses` reads it.
            ("use_clusters", "vector") => {}
            ("use_clusters", "centres") => {
                let pos = Pos::from_name_or_x(batch.text("pos").get(row));
                let (centres, step) = self.centres(word(), pos, batch.int64("uses")[row], records(cell).collect());
                centres.into_iter().for_each(|centre| out.extend_from_slice(bytes_of(&centre.coarsened(step))));
            }
            ("cue_vectors", "vectors") if !word().is_empty() => {
                let step = self.step(self.counts.get(word()).copied().unwrap_or(0));
                records(cell).for_each(|entry: CueEntry| out.extend_from_slice(bytes_of(&entry.coarsened(step))));
            }
            _ => out.extend_from_slice(cell),
        }
    }

    fn step(&self, count: i64) -> u8 {
        ((EXACT_SHARE * self.tokens / count as f64).sqrt() as u8).clamp(1, LARGEST_STEP)
    }

    /// Those that are kept, and their step. For a word with one sense they decide only the confidence, and one will do.
    fn centres(&self, word: &str, pos: Pos, uses: i64, centres: Vec<Centre>) -> (Vec<Centre>, u8) {
        let are_all_owned = self.owned.get(&(word.to_owned(), pos)) == Some(&centres.len());
        let kept = match self.senses.get(&(word.to_owned(), group_of(pos))) {
            None => Vec::new(),
            Some(1) if are_all_owned => vec![Centre::merged(&centres)],
            Some(_) => centres,
        };
        (kept, self.step(uses))
    }
}
