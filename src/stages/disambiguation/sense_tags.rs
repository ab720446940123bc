//! `sense_tags` and `sense_counts`: the corpus is disambiguated, a shard to a task, and then counted.

use sensemill_base::{Interner, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};

use super::model;
use crate::build::{Corpus, read_names};
use crate::lexicon::wsd::{Model, content_words};
use crate::senses::SenseName;
use crate::stages::corpus;

settings! {
    pub struct Settings {}
}

pub struct Stage {
    corpus: Corpus,
    model: Box<dyn Model>,
    senses: Interner,
}

struct Tag {
    sentence: i32,
    position: i32,
    sense: u32,
    confidence: f32,
}

impl Kind for Stage {
    const NAME: &str = "sense_tags";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["sense_tags", "sense_counts"];
    type Settings = Settings;
    type Task = usize;

    fn open(_: Settings, job: &Job) -> Result<Self> {
        let model = model::open(job)?;
        Ok(Self { corpus: corpus::open(job)?, model, senses: read_names(&job.table("senses")?, &["sense"])? })
    }

    fn load(&self, _: usize, _: &Job) -> Result<()> {
        self.model.expect_long_text()
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<usize>) -> Result<()> {
        tasks.extend(0..self.corpus.shard_count())
    }

    fn run(&self, index: usize, _: &Job, part: &Part) -> Result<()> {
        let shard = self.corpus.shard(index)?;
        let (targets, mut tags) = (content_words(&shard), Vec::new());
        for (target, choice) in targets.iter().zip(self.model.choose(&shard, &targets)?) {
            let Some(choice) = choice else { continue };
            let sense = self.senses.id(&choice.sense().name).expect("the model chooses among `senses`");
            tags.push(Tag {
                sentence: target.sentence as i32,
                position: target.at as i32,
                sense,
                confidence: choice.confidence(),
            });
        }
        part.rows("sense_tags", &tags)
            .int32("shard", |_| index as i32)
            .int32("sentence", |tag| tag.sentence)
            .int32("position", |tag| tag.position)
            .ids("sense", |tag| tag.sense, |sense| &self.senses[sense])
            .float32("confidence", |tag| tag.confidence)
            .write()
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let mut counts = vec![0; self.senses.len()];
        for batch in job.output("sense_tags")?.batches(&["sense"]) {
            let senses = batch?.text("sense").map(|name| self.senses.id(name));
            senses.into_iter().flatten().for_each(|sense| counts[sense as usize] += 1);
        }
        job.count("tags", counts.iter().sum::<i64>() as u64);
        let named =
            self.senses.iter().zip(counts).filter_map(|(name, count)| Some((name, SenseName::parse(name)?, count)));
        let (named, mut rows) = (named.collect::<Vec<_>>(), Vec::new());
        for of_word in named.chunk_by(|a, b| (a.1.word, a.1.pos) == (b.1.word, b.1.pos)) {
            let total = of_word.iter().map(|row| row.2).sum::<i64>().max(1);
            rows.extend(of_word.iter().map(|&(name, sense, count)| (name, sense, count, count as f32 / total as f32)));
        }
        part.rows("sense_counts", &rows)
            .text("sense", |row| row.0)
            .text("word", |row| row.1.word)
            .text("pos", |row| row.1.pos.name())
            .int64("count", |row| row.2)
            .float32("share", |row| row.3)
            .write()
    }
}
