//! `sense_examples`: some readable uses of each word are disambiguated, and each sense keeps its best.

use std::ops::Range;

use sensemill_base::{Interner, Result, rng_for};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use serde::{Deserialize, Serialize};

use super::model;
use super::placed::{self, PlacedCorpus, PlacedShard};
use crate::build::{WordColumns, read_counts, read_names, read_vocabulary};
use crate::counts::Vocabulary;
use crate::disambiguate::{Example, Shortlist, Target, readability};
use crate::lexicon::wsd::Model;
use crate::stages::records;

settings! {
    pub struct Settings {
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
/// Senses in one bucket of the spill, as a power of two.
const SENSE_BLOCK_BITS: u32 = 8;

pub struct Stage {
    settings: Settings,
    corpus: PlacedCorpus,
    senses: Interner,
    draw: Loaded<Draw>,
    model: Loaded<Box<dyn Model>>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Draw { shard: usize },
    Choose { blocks: Range<u32> },
}

/// The words that have senses, and the share of each one's uses that is drawn.
struct Draw {
    words: Vocabulary,
    rates: Vec<f32>,
}

impl Kind for Stage {
    const NAME: &str = "sense_examples";
    const VERSION: u32 = 6;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["sense_examples"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn more_inputs(_: &Settings) -> Vec<Input> {
        placed::INPUTS.into()
    }

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (corpus, senses) = (PlacedCorpus::open(job)?, read_names(&job.table("senses")?, &["sense"])?);
        Ok(Self { settings, corpus, senses, draw: Loaded::new(), model: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round > 0 {
            return Ok(());
        }
        self.draw.fill(|| self.settings.draw(job)).and_then(|()| self.model.fill(|| model::open(job)))
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        if round == 0 {
            return tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Draw { shard }));
        }
        let ranges = job.spilled("examples")?.ranges(records::TASK_BYTES)?;
        tasks.extend(ranges.into_iter().map(|blocks| Task::Choose { blocks }))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Draw { shard } => {
                let found = self.examples(&self.corpus.shard(shard)?, &mut rng_for(0, &shard.to_string()))?;
                records::spill_in(part.spill("examples")?, &found, |(sense, _)| sense >> SENSE_BLOCK_BITS)
            }
            Task::Choose { blocks } => self.write_best(blocks, job, part),
        }
    }
}

impl Stage {
    fn write_best(&self, blocks: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let (first, wanted) = (blocks.start << SENSE_BLOCK_BITS, self.settings.examples);
        let mut shortlists = vec![Shortlist::default(); blocks.len() << SENSE_BLOCK_BITS];
        records::read(&job.spilled("examples")?, blocks, |(sense, example): (u32, Example)| {
            shortlists[(sense - first) as usize].offer(example, wanted + SPARE_EXAMPLES)
        })?;
        let mut rows = Vec::<(u32, Example, i32)>::new();
        for (sense, shortlist) in (first..).zip(shortlists) {
            rows.extend(shortlist.varied(wanted).into_iter().zip(1..).map(|(example, rank)| (sense, example, rank)));
        }
        part.rows("sense_examples", &rows)
            .ids("sense", |row| row.0, |sense| &self.senses[sense])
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

    fn examples(&self, placed: &PlacedShard, rng: &mut fastrand::Rng) -> Result<Vec<(u32, Example)>> {
        let (shard, Draw { words, rates }) = (&placed.shard, &*self.draw);
        let lengths = self.settings.min_tokens..=self.settings.max_tokens;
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
        let mut found = Vec::new();
        self.model.decide(shard, &targets, &mut |target, choice| {
            let Some(readability) = readabilities[target.sentence] else { return };
            let least = self.settings.min_confidence * choice.verdict.confidences.iter().sum::<f32>();
            let Some(sense) = self.senses.id(&choice.sense().name).filter(|_| choice.confidence() >= least) else {
                return;
            };
            let mut example = Example::new(target.sentence(shard), target.at, choice.confidence() + readability);
            (example.document, example.characters) =
                (placed.id(placed.document(target)).into(), placed.characters(target));
            found.push((sense, example));
        })?;
        Ok(found)
    }
}

impl Settings {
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
}
