//! `sketches`: each shard counts the ties of the frequent words, and the counts are summed by word.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Grouped, Map, Result};
use sensemill_runner::Part;
use sensemill_table::{Shuffle, ShuffleWriter};
use sensemill_text::{Pos, Shard};

use super::Words;
use crate::build::index::{STORED_COLLOCATES, STORED_FROM_COUNT, TokenSense};
use crate::counts::{Collapser, Joined, Tie, most_typical};
use crate::senses::SenseName;

/// Stands for the use itself, so that uses are counted as their ties are.
const USE: u32 = u32::MAX;
const POS_BITS: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
struct Record {
    /// The word's place among the frequent ones.
    place: u32,
    tie: u32,
    other: u32,
    /// The tag, and above it one more than the sense's offset, or 0.
    reading: u16,
    count: u16,
}

/// `words` numbers the shard's types, and `senses` are for its tokens.
pub fn spill(
    shard: &Shard,
    words: &[u32],
    senses: &[TokenSense],
    frequent: &[u32],
    mut writer: ShuffleWriter,
) -> Result<()> {
    let places: Vec<Option<u32>> =
        words.iter().map(|word| frequent.binary_search(word).ok().map(|at| at as u32)).collect();
    let (mut records, mut ties, mut collapser) =
        (Vec::with_capacity(2 * senses.len()), Vec::new(), Collapser::default());
    for span in &shard.spans {
        let sentence = shard.sentence(span);
        let (word, place) =
            (|at: usize| words[sentence.tokens[at] as usize], |at: usize| places[sentence.tokens[at] as usize]);
        ties.clear();
        Tie::for_each(sentence, &mut collapser, word, |at, tie, other| {
            ties.extend(place(at).map(|_| (at as u128) << 64 | u128::from(tie.0) << 32 | u128::from(word(other))));
        });
        // A use counts once, however often it has the same word in one relation.
        ties.sort_unstable();
        ties.dedup();
        let ties = ties.iter().map(|&key| ((key >> 64) as usize, (key >> 32) as u32, key as u32));
        for (at, tie, other) in ties.chain((0..sentence.len()).map(|at| (at, USE, 0))) {
            let TokenSense { offset, tokens } = senses[span.start as usize + at];
            let sense =
                if tokens == 1 && (0..(1 << (16 - POS_BITS)) - 1).contains(&offset) { offset as u16 + 1 } else { 0 };
            let reading = sense << POS_BITS | sentence.pos(at) as u16;
            records.extend(place(at).map(|place| Record { place, tie, other, reading, count: 1 }));
        }
    }
    let (by_word, mut summed) = (Grouped::new(&std::mem::take(&mut records), |record| record.place), Vec::new());
    for (place, records) in by_word.groups() {
        let mut counts = Map::<Record, u32>::default();
        counts.reserve(records.len().min(1 << 12));
        records.iter().for_each(|&record| *counts.entry(record).or_default() += 1);
        summed.clear();
        for (&record, &count) in &counts {
            let parts = (0..count).step_by(u16::MAX.into()).map(|done| (count - done).min(u16::MAX.into()) as u16);
            summed.extend(parts.map(|count| Record { count, ..record }));
        }
        writer.append(place, &summed)?;
    }
    writer.finish()
}

/// Some of a word's uses.
#[derive(Default)]
struct Uses {
    count: u64,
    joined: Vec<Joined>,
}

pub fn write(ties: &Shuffle, places: Range<u32>, Words { dictionary, frequent }: &Words, part: &Part) -> Result<()> {
    let mut by_word = vec![Map::<(u32, u32, u16), u64>::default(); places.len()];
    ties.read(places.clone(), |records: &[Record]| {
        for it in records {
            *by_word[(it.place - places.start) as usize].entry((it.tie, it.other, it.reading)).or_default() +=
                u64::from(it.count);
        }
    })?;
    let mut rows = Vec::new();
    for (&word, counts) in frequent[places.start as usize..].iter().zip(by_word) {
        let (spelling, first_sense) = (dictionary.spelling(word)?, dictionary.first_sense(word)?);
        let mut of_word = Vec::new();
        for (only, Uses { count, mut joined }) in by_reading(counts) {
            let only = match only {
                Only::All => "",
                Only::Tag(pos) => Pos::name_at(pos.into()),
                Only::Sense(offset) => dictionary.sense_name(first_sense + u32::from(offset))?,
            };
            // A token may have the sense of its form, and not of its lemma. Those are counted when they are asked for.
            if SenseName::parse(only).is_some_and(|sense| sense.word != spelling) {
                continue;
            }
            joined.retain(|it| it.count >= STORED_FROM_COUNT);
            let best = most_typical(joined, count, |word| dictionary.count(word), STORED_COLLOCATES)?;
            of_word.push((spelling, only, count, best.into_iter().map(|it| it.0).collect::<Vec<_>>()));
        }
        of_word.sort_by_key(|row| row.1);
        rows.extend(of_word);
    }
    part.rows("sketches", &rows)
        .text("word", |row| row.0)
        .text("only", |row| row.1)
        .int64("count", |row| row.2 as i64)
        .bytes("collocates", |row, bytes| _ = postcard::to_io(&row.3, bytes).expect("a vector takes any row"))
        .write()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Only {
    All,
    Tag(u16),
    Sense(u16),
}

fn by_reading(counts: Map<(u32, u32, u16), u64>) -> BTreeMap<Only, Uses> {
    let (mut counts, mut found) = (Vec::from_iter(counts), BTreeMap::<Only, Uses>::new());
    counts.sort_unstable_by_key(|&((tie, other, _), _)| u64::from(tie) << 32 | u64::from(other));
    let is_lone = |same: &[((u32, u32, u16), u64)]| matches!(same, [((tie, ..), count)] if *tie != USE && *count < STORED_FROM_COUNT);
    let pairs = counts.chunk_by(|a, b| (a.0.0, a.0.1) == (b.0.0, b.0.1)).filter(|same| !is_lone(same));
    for &((tie, word, reading), count) in pairs.flatten() {
        let (tag, sense) = (Only::Tag(reading & ((1 << POS_BITS) - 1)), (reading >> POS_BITS).checked_sub(1));
        for only in [Only::All, tag].into_iter().chain(sense.map(Only::Sense)) {
            let uses = found.entry(only).or_default();
            match uses.joined.last_mut() {
                _ if tie == USE => uses.count += count,
                Some(last) if (last.tie.0, last.word) == (tie, word) => last.count += count,
                _ => uses.joined.push(Joined { tie: Tie(tie), word, count }),
            }
        }
    }
    found
}
