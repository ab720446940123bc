//! `sense_tags` and `sense_counts`: the corpus is disambiguated, a shard to a task, and then counted.

use sensemill_base::{Interner, Map, Result};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};

use super::model;
use super::placed::{self, PlacedCorpus};
use crate::build::read_names;
use crate::build::shards::most_tokens;
use crate::disambiguate::Target;
use crate::lexicon::wsd::{Model, content_words};
use crate::senses::SenseName;

/// What a task holds for each token of its shard.
const BYTES_PER_TOKEN: u64 = 90;

settings! {
    pub struct Settings {}
}

pub struct Stage {
    corpus: PlacedCorpus,
    senses: Interner,
    model: Loaded<Box<dyn Model>>,
    task_memory: u64,
}

struct Tag {
    target: Target,
    sense: u32,
    confidence: f32,
}

impl Kind for Stage {
    const NAME: &str = "sense_tags";
    const VERSION: u32 = 6;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["sense_tags", "sense_counts"];
    type Settings = Settings;
    type Task = usize;

    fn more_inputs(_: &Settings) -> Vec<Input> {
        placed::INPUTS.into()
    }

    fn open(_: Settings, job: &Job) -> Result<Self> {
        let (corpus, senses) = (PlacedCorpus::open(job)?, read_names(&job.table("senses")?, &["sense"])?);
        let task_memory = BYTES_PER_TOKEN * most_tokens(&job.table("sentences")?, job.optional_table("shards")?)?;
        Ok(Self { corpus, senses, model: Loaded::new(), task_memory })
    }

    fn load(&self, _: usize, job: &Job) -> Result<()> {
        self.model.fill(|| model::open(job))
    }

    fn task_memory(&self, _: usize) -> u64 {
        self.task_memory
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<usize>) -> Result<()> {
        tasks.extend(0..self.corpus.shard_count())
    }

    fn run(&self, index: usize, _: &Job, part: &Part) -> Result<()> {
        let placed = self.corpus.shard(index)?;
        let (targets, mut known) = (content_words(&placed.shard), Map::default());
        let mut tags = Vec::with_capacity(targets.len());
        self.model.decide(&placed.shard, &targets, &mut |target, choice| {
            let find = || self.senses.id(&choice.sense().name).expect("the model chooses among `senses`");
            // The model holds all senses, so an address stands for one.
            let sense = *known.entry(std::ptr::from_ref(choice.sense())).or_insert_with(find);
            tags.push(Tag { target, sense, confidence: (choice.confidence() * 100.0).round() / 100.0 });
        })?;
        let mut counts = vec![0; self.senses.len()];
        tags.iter().for_each(|tag| counts[tag.sense as usize] += 1);
        let counted = (0..).zip(counts).filter(|&(_, count)| count > 0).map(<[u32; 2]>::from);
        part.spill("counts")?.whole(0, &Vec::from_iter(counted))?;
        part.rows("sense_tags", &tags)
            .int32("shard", |_| index as i32)
            .int32("sentence", |tag| tag.target.sentence as i32)
            .int32("position", |tag| tag.target.at as i32)
            .ids("sense", |tag| tag.sense, |sense| &self.senses[sense])
            .float32("confidence", |tag| tag.confidence)
            .ids("document", |tag| placed.document(tag.target), |document| placed.id(document))
            .int64("start", |tag| placed.characters(tag.target)[0])
            .int64("end", |tag| placed.characters(tag.target)[1])
            .write()
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let mut counts = vec![0; self.senses.len()];
        job.spilled("counts")?.read(0..1, |counted: &[[u32; 2]]| {
            counted.iter().for_each(|&[sense, count]| counts[sense as usize] += i64::from(count));
        })?;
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
