//! What the tables lack for a glossary's rarer terms is sought in the corpus: an example, and a listed term's count.

use rayon::prelude::*;
use sensemill_base::{Map, Result};
use sensemill_text::{Pos, Shard};

use super::GlossaryEntry;
use crate::build::{Corpus, Tables};
use crate::counts::TermMerger;
use crate::disambiguate::readability;

const EXAMPLE_TOKENS: std::ops::RangeInclusive<usize> = 6..=45;

/// A term's occurrences in a shard, and its most readable sentence there.
#[derive(Clone, Default)]
struct Found {
    count: u64,
    example: Option<(f32, String)>,
}

pub fn complete(tables: &Tables, entries: &mut [GlossaryEntry]) -> Result<()> {
    // An exported lexicon has no corpus.
    if !tables.has("sentences") {
        return Ok(());
    }
    let mut lacking =
        Vec::from_iter(entries.iter_mut().filter(|entry| entry.example.is_none() || entry.rank.is_none()));
    let mut finder = TermMerger::default();
    lacking.iter().for_each(|entry| finder.add(&entry.word, Pos::X));
    let corpus = Corpus::new(tables.table("sentences")?, tables.table("token_types")?)
        .without(tables.optional_table("duplicates")?)?;
    // As many shards at a time as there are threads, since the first few mostly have an example of every term.
    for shards in Vec::from_iter(0..corpus.shard_count()).chunks(rayon::current_num_threads()) {
        if lacking.iter().all(|entry| entry.example.is_some() && entry.rank.is_some()) {
            break;
        }
        let found = shards.par_iter().map(|&index| Ok(search(&corpus.shard(index)?, &finder, &lacking)));
        for of_shard in found.collect::<Result<Vec<_>>>()? {
            for (entry, Found { count, example }) in lacking.iter_mut().zip(of_shard) {
                entry.count += if entry.rank.is_none() { count } else { 0 };
                entry.example = entry.example.take().or(example.map(|(_, text)| text));
            }
        }
    }
    Ok(())
}

fn search(shard: &Shard, finder: &TermMerger, entries: &[&mut GlossaryEntry]) -> Vec<Found> {
    let places = Map::from_iter(entries.iter().enumerate().map(|(place, entry)| (finder.spelling(&entry.word), place)));
    let mut all = vec![Found::default(); entries.len()];
    finder.find_listed(shard, |sentence, term| {
        let (found, definition) = (&mut all[places[term]], &entries[places[term]].definition);
        found.count += 1;
        let is_better = |score: &f32| found.example.as_ref().is_none_or(|(best, _)| score > best);
        if let Some(score) = readability(sentence, &EXAMPLE_TOKENS).filter(is_better) {
            let text = sentence.text(0..sentence.len());
            if definition.as_ref().is_none_or(|it| !text.ends_with(&it.sentence)) {
                found.example = Some((score, text));
            }
        }
    });
    all
}
