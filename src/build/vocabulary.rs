use std::sync::Mutex;

use sensemill_base::{Error, Interner, Result};
use sensemill_table::{Batch, Table};
use sensemill_text::Pos;

use crate::counts::Vocabulary;

/// The two columns that name a word.
#[derive(Clone, Copy)]
pub struct WordColumns {
    pub word: &'static str,
    pub pos: &'static str,
}

impl WordColumns {
    pub const WORD: Self = Self { word: "word", pos: "pos" };
    pub const NEIGHBOR: Self = Self { word: "neighbor", pos: "neighbor_pos" };
    pub const MEMBER: Self = Self { word: "member", pos: "member_pos" };

    /// Each row's word in `vocabulary`, or `u32::MAX` for one that it lacks.
    pub fn ids(self, batch: &Batch, vocabulary: &Vocabulary) -> Vec<u32> {
        // Most spellings have one tag, so the first word is tried before the vocabulary is.
        let candidates = batch.text(self.word).map(|word| {
            let ids = vocabulary.spelled(word);
            (ids.start, (!ids.is_empty()).then(|| vocabulary.pos(ids.start)))
        });
        let tags = batch.text(self.pos).map(Pos::from_name_or_x);
        let id = |((first, first_pos), pos): ((u32, Option<Pos>), Pos)| match first_pos {
            Some(first_pos) if first_pos == pos => first,
            Some(_) => vocabulary.tagged(vocabulary.spelling(first), pos).unwrap_or(u32::MAX),
            None => u32::MAX,
        };
        candidates.into_iter().zip(tags).map(id).collect()
    }
}

/// Numbers words as they are met, so that one pass over a table can both gather a vocabulary and refer to it.
#[derive(Default)]
pub struct WordGatherer(Mutex<(Interner, Vec<u32>)>);

/// A passing id is a spelling's number, then this many bits for the tag.
const TAG_BITS: u32 = 5;

impl WordGatherer {
    /// Each row's passing id.
    pub fn gather(&self, batch: &Batch, columns: WordColumns) -> Vec<u32> {
        let (words, mut indexes) = (batch.text(columns.word), 0..);
        let (mut ids, mut tag_sets) = (words.map(|_| indexes.next().unwrap_or(0u32)), vec![0u32; words.values().len()]);
        let tags = batch.text(columns.pos).map(|name| Pos::from_name_or_x(name) as u8);
        ids.iter().zip(&tags).for_each(|(&index, tag)| tag_sets[index as usize] |= 1 << tag);
        let spellings: Vec<u32> = {
            let (spellings, all_tags) = &mut *self.0.lock().expect("no holder panics");
            let ids: Vec<u32> = words.values().map(|word| spellings.intern(word)).collect();
            all_tags.resize(spellings.len(), 0);
            ids.iter().zip(tag_sets).for_each(|(&id, tags)| all_tags[id as usize] |= tags);
            ids
        };
        ids.iter_mut().zip(tags).for_each(|(id, tag)| *id = spellings[*id as usize] << TAG_BITS | u32::from(tag));
        ids
    }

    /// The words, and the way from a passing id to theirs.
    pub fn finish(self) -> Result<(Vocabulary, impl Fn(u32) -> u32 + Sync)> {
        let (spellings, all_tags) = self.0.into_inner().expect("no holder panics");
        if spellings.len() >= 1 << (32 - TAG_BITS) {
            return Err(Error::Failed(format!("a table has {} different words, which is too many", spellings.len())));
        }
        let (mut vocabulary, mut firsts) = (Vocabulary::default(), vec![[0; 2]; spellings.len()]);
        for spelling in spellings.sorted_ids() {
            let tags = all_tags[spelling as usize];
            firsts[spelling as usize] = [vocabulary.len() as u32, tags];
            for &pos in Pos::ALL.iter().filter(|&&pos| tags >> pos as u8 & 1 == 1) {
                vocabulary.push(&spellings[spelling], pos);
            }
        }
        let settle = move |id: u32| {
            let ([first, tags], tag) = (firsts[(id >> TAG_BITS) as usize], id % (1 << TAG_BITS));
            first + (tags & ((1 << tag) - 1)).count_ones()
        };
        Ok((vocabulary, settle))
    }
}

/// Every word that the given columns name.
pub fn read_vocabulary(table: &Table, columns: &[WordColumns]) -> Result<Vocabulary> {
    let words = WordGatherer::default();
    let names: Vec<&str> = columns.iter().flat_map(|columns| [columns.word, columns.pos]).collect();
    table.scan(&names, |batch| {
        columns.iter().for_each(|&columns| drop(words.gather(&batch, columns)));
        Ok(())
    })?;
    Ok(words.finish()?.0)
}

/// The rows of `words` that were seen `min_count` times or more, with their counts.
pub fn read_words(words: &Table, min_count: u64) -> Result<(Vocabulary, Vec<u64>)> {
    let (mut vocabulary, mut counts) = (Vocabulary::default(), Vec::new());
    for batch in words.batches(&["word", "pos", "count"]) {
        let batch = batch?;
        let (spellings, tags) = (batch.text("word"), batch.text("pos").map(Pos::from_name_or_x));
        for (row, &count) in batch.int64("count").iter().enumerate().filter(|(_, count)| **count as u64 >= min_count) {
            vocabulary.push(spellings.get(row), tags[row]);
            counts.push(count as u64);
        }
    }
    Ok((vocabulary, counts))
}

/// The count that `words` gives each word of a vocabulary; `absent` for one that it lacks.
pub fn read_counts(words: &Table, vocabulary: &Vocabulary, absent: u64) -> Result<Vec<u64>> {
    let found = words.scan(&["word", "pos", "count"], |batch| {
        let rows = WordColumns::WORD.ids(&batch, vocabulary).into_iter().zip(batch.int64("count").iter().copied());
        Ok(rows.filter(|&(id, _)| id != u32::MAX).collect::<Vec<_>>())
    })?;
    let mut counts = vec![absent; vocabulary.len()];
    found.into_iter().flatten().for_each(|(id, count)| counts[id as usize] = count as u64);
    Ok(counts)
}

pub fn count_tokens(words: &Table) -> Result<u64> {
    Ok(words.scan(&["count"], |batch| Ok(batch.int64("count").iter().sum::<i64>() as u64))?.into_iter().sum())
}
