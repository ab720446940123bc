//! `sense_examples`: some readable uses of each word are disambiguated, and each sense keeps its best.

use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Interner, Result, rng_for};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};

use super::model;
use super::placed::{self, PlacedCorpus, PlacedShard};
use crate::build::{WordColumns, read_counts, read_names, read_vocabulary};
use crate::counts::Vocabulary;
use crate::disambiguate::{Example, Shortlist, Target, readability};
use crate::lexicon::wsd::Model;

settings! {
    pub struct Stage {
        /// The most that a sense keeps.
        examples: usize = 3 => 1..=100,
        /// The fewest tokens of an example.
        min_tokens: usize = 7 => 1..,
        /// The most.
        max_tokens: usize = 25 => 1..,
        /// How sure the disambiguator must be that it is this sense, and not another of the word's.
        min_confidence: f32 = 0.7 => 0.0..=1.0,
    }
}

/// Some of the best are dropped for being alike, so more are held than are kept.
const SPARE_EXAMPLES: usize = 1;
/// The uses that are drawn for each example of a word's rarest sense. About a quarter are readable.
const DRAWS_PER_EXAMPLE: f32 = 6.0;
/// Bounds the cost of a word, however rare a sense of it is.
const LEAST_SHARE: f32 = 0.05;

/// The words that have senses, and the share of each one's uses that is drawn.
struct Draw {
    words: Vocabulary,
    rates: Vec<f32>,
}

impl Kind for Stage {
    const NAME: &str = "sense_examples";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["sense_examples"];
    type Settings = Self;
    type Task = ();

    fn more_inputs(_: &Self) -> Vec<Input> {
        placed::INPUTS.into()
    }

    fn open(settings: Self, _: &Job) -> Result<Self> {
        Ok(settings)
    }

    fn resident_memory(_: &Self, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<()>) -> Result<()> {
        tasks.extend([()])
    }

    fn run(&self, (): (), job: &Job, part: &Part) -> Result<()> {
        let (corpus, model, draw) = (PlacedCorpus::open(job)?, model::open(job)?, self.draw(job)?);
        let senses = read_names(&job.table("senses")?, &["sense"])?;
        let shortlists: Vec<Mutex<Shortlist>> = senses.iter().map(|_| Mutex::default()).collect();
        job.expect_work(corpus.shard_count() as u64);
        (0..corpus.shard_count()).into_par_iter().with_max_len(1).try_for_each(|index| {
            let mut rng = rng_for(0, &index.to_string());
            self.offer(&corpus.shard(index)?, &draw, &mut rng, &*model, &senses, &shortlists)?;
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
            .text("document", |row| &row.1.document)
            .int64("document_start", |row| row.1.characters[0])
            .int64("document_end", |row| row.1.characters[1])
            .write()
    }
}

impl Stage {
    fn draw(&self, job: &Job) -> Result<Draw> {
        let summary = job.optional_table("sense_summary")?;
        let words = read_vocabulary(&summary.clone().map_or_else(|| job.table("senses"), Ok)?, &[WordColumns::WORD])?;
        let mut rarest = vec![if summary.is_some() { 1.0 } else { LEAST_SHARE }; words.len()];
        for batch in summary.iter().flat_map(|table| table.batches(&["word", "pos", "share"])) {
            let batch = batch?;
            for (word, &share) in WordColumns::WORD.ids(&batch, &words).into_iter().zip(batch.float32("share")) {
                rarest[word as usize] = share.clamp(LEAST_SHARE, rarest[word as usize]);
            }
        }
        let counts = job.optional_table("words")?.map(|table| read_counts(&table, &words, 1)).transpose()?;
        let rate = |(word, share): (usize, f32)| {
            DRAWS_PER_EXAMPLE * self.examples as f32 / (share * counts.as_ref().map_or(1, |counts| counts[word]) as f32)
        };
        Ok(Draw { rates: rarest.into_iter().enumerate().map(rate).collect(), words })
    }

    fn offer(
        &self,
        placed: &PlacedShard,
        Draw { words, rates }: &Draw,
        rng: &mut fastrand::Rng,
        model: &dyn Model,
        senses: &Interner,
        shortlists: &[Mutex<Shortlist>],
    ) -> Result<()> {
        let shard = &placed.shard;
        let (lengths, room) = (self.min_tokens..=self.max_tokens, self.examples + SPARE_EXAMPLES);
        let rate = |(spelling, &pos): (Option<u32>, _)| Some(rates[words.tagged(spelling?, pos)? as usize]);
        let rates: Vec<_> =
            words.spellings().ids(&shard.types.words).into_iter().zip(&shard.types.pos).map(rate).collect();
        let readabilities: Vec<_> = shard.sentences().map(|sentence| readability(sentence, &lengths)).collect();
        let mut targets = Vec::new();
        for (sentence, span) in shard.spans.iter().enumerate().filter(|&(at, _)| readabilities[at].is_some()) {
            let is_drawn = |(_, token): &(usize, &u32)| rates[**token as usize].is_some_and(|rate| rng.f32() < rate);
            targets.extend(
                shard.tokens[span.range()].iter().enumerate().filter(is_drawn).map(|(at, _)| Target { sentence, at }),
            );
        }
        model.decide(shard, &targets, &mut |target, choice| {
            let Some(readability) = readabilities[target.sentence] else { return };
            let is_clear = choice.confidence() >= self.min_confidence * choice.verdict.confidences.iter().sum::<f32>();
            let Some(sense) = senses.id(&choice.sense().name).filter(|_| is_clear) else { return };
            let (mut shortlist, score) =
                (shortlists[sense as usize].lock().expect("no holder panics"), choice.confidence() + readability);
            if shortlist.admits(score, room) {
                let mut example = Example::new(target.sentence(shard), target.at, score);
                (example.document, example.characters) =
                    (placed.id(placed.document(target)).into(), placed.characters(target));
                shortlist.offer(example, room);
            }
        })
    }
}
