//! `sense_tags`, laid over a shard whose terms are not merged.

use std::ops::Range;

use sensemill_base::Result;
use sensemill_table::Table;
use sensemill_text::Shard;

use crate::formats::corpus::Places;

pub struct Tagged<S> {
    /// Of the shard: a word, or the words of a term.
    pub tokens: Range<usize>,
    pub sense: S,
    pub confidence: f32,
}

/// Visits the tags of shard `index` in order. `read` is given each sense's name about once.
pub fn for_each_tag<S: Copy>(
    sense_tags: &Table,
    (index, shard, places): (usize, &Shard, &Places),
    mut read: impl FnMut(&str) -> S,
    mut visit: impl FnMut(Tagged<S>),
) -> Result<()> {
    if !sense_tags.has_column("start") || index >= sense_tags.part_count() {
        return Ok(());
    }
    let mut next = 0;
    for batch in sense_tags.part(index).batches(&["sentence", "sense", "confidence", "start", "end"]) {
        let batch = batch?;
        let (starts, ends, confidences) = (batch.int64("start"), batch.int64("end"), batch.float32("confidence"));
        let senses = batch.text("sense").map(&mut read);
        for (row, &sentence) in batch.int32("sentence").iter().enumerate().filter(|&(row, _)| starts[row] >= 0) {
            let Some(span) = shard.spans.get(sentence as usize).map(|span| span.range()) else { continue };
            let characters = starts[row] as usize..ends[row] as usize;
            let Some(tokens) = tokens_at(places, next.max(span.start)..span.end, characters) else { continue };
            next = tokens.end;
            visit(Tagged { tokens, sense: senses[row], confidence: confidences[row] });
        }
    }
    Ok(())
}

fn tokens_at(places: &Places, among: Range<usize>, characters: Range<usize>) -> Option<Range<usize>> {
    let first = among.clone().find(|&token| places.characters[token].start >= characters.start)?;
    Some(first..(first..among.end).take_while(|&token| places.characters[token].end <= characters.end).last()? + 1)
}
