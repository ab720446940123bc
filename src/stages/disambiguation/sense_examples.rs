//! `sense_examples`: the best sentences among each sense's tags.

use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Interner, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Table;
use sensemill_text::Shard;

use crate::build::read_names;
use crate::disambiguate::{Example, Shortlist, readability};
use crate::stages::corpus;

settings! {
    pub struct Stage {
        /// The most that a sense keeps.
        examples: usize = 3 => 1..=100,
        /// The fewest tokens of an example.
        min_tokens: usize = 7 => 1..,
        /// The most.
        max_tokens: usize = 25 => 1..,
        /// How sure the disambiguator must be of the sense.
        min_confidence: f32 = 0.7 => 0.0..=1.0,
    }
}

/// Some of the best are dropped for being alike, so more are held than are kept.
const SPARE_EXAMPLES: usize = 3;

impl OneTask for Stage {
    const NAME: &str = "sense_examples";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        corpus::TERMS,
        Input::table("sense_tags"),
        Input::table("sense_counts"),
    ];
    const OUTPUTS: &[&str] = &["sense_examples"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let (corpus, tags) = (corpus::open(job)?, job.table("sense_tags")?);
        let senses = read_names(&job.table("sense_counts")?, &["sense"])?;
        let shortlists: Vec<Mutex<Shortlist>> = senses.iter().map(|_| Mutex::default()).collect();
        job.expect_work(corpus.shard_count() as u64);
        (0..corpus.shard_count()).into_par_iter().with_max_len(1).try_for_each(|index| {
            self.offer(&corpus.shard(index)?, &tags.part(index), &senses, &shortlists)?;
            job.advance(1)
        })?;
        let mut rows = Vec::<(u32, Example, i32)>::new();
        for (sense, shortlist) in (0..).zip(shortlists) {
            let examples = shortlist.into_inner().expect("no holder panics").varied(self.examples);
            rows.extend(examples.into_iter().zip(1..).map(|(example, rank)| (sense, example, rank)));
        }
        part.rows("sense_examples", &rows)
            .ids("sense", |row| row.0, |sense| &senses[sense])
            .text("text", |row| &row.1.text)
            .int32("start", |row| row.1.span.start as i32)
            .int32("end", |row| row.1.span.end as i32)
            .float32("score", |row| row.1.score)
            .int32("rank", |row| row.2)
            .write()
    }
}

impl Stage {
    fn offer(&self, shard: &Shard, tags: &Table, senses: &Interner, shortlists: &[Mutex<Shortlist>]) -> Result<()> {
        let (lengths, room) = (self.min_tokens..=self.max_tokens, self.examples + SPARE_EXAMPLES);
        let readabilities: Vec<_> = shard.sentences().map(|sentence| readability(sentence, &lengths)).collect();
        for batch in tags.batches(&["sentence", "position", "sense", "confidence"]) {
            let batch = batch?;
            let places = batch.int32("sentence").iter().zip(batch.int32("position"));
            let chosen = batch.text("sense").map(|name| senses.id(name)).into_iter().zip(batch.float32("confidence"));
            for ((&sentence, &at), (sense, &confidence)) in
                places.zip(chosen).filter(|row| *row.1.1 >= self.min_confidence)
            {
                let Some((sense, readability)) = sense.zip(readabilities[sentence as usize]) else { continue };
                let (mut shortlist, score) =
                    (shortlists[sense as usize].lock().expect("no holder panics"), confidence + readability);
                if shortlist.admits(score, room) {
                    shortlist
                        .offer(Example::new(shard.sentence(&shard.spans[sentence as usize]), at as usize, score), room);
                }
            }
        }
        Ok(())
    }
}
