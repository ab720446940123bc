//! `sense_tags` and `sense_counts`: the corpus is disambiguated, a shard to a task, and then counted.

use sensemill_base::{Interner, Map, Result};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};

use super::model;
use crate::build::documents::Documents;
use crate::build::shards::pieces::Pieces;
use crate::build::{Corpus, read_names};
use crate::disambiguate::Target;
use crate::lexicon::wsd::{Model, content_words};
use crate::senses::SenseName;
use crate::stages::corpus::{self, SHARD_PIECES, SHARDS};

settings! {
    pub struct Settings {}
}

pub struct Stage {
    corpus: Corpus,
    senses: Interner,
    model: Loaded<Box<dyn Model>>,
    /// None in a pipeline that has no `documents`.
    origins: Loaded<Option<(Documents, Pieces)>>,
}

struct Tag {
    target: Target,
    sense: u32,
    confidence: f32,
}

impl Kind for Stage {
    const NAME: &str = "sense_tags";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["sense_tags", "sense_counts"];
    type Settings = Settings;
    type Task = usize;

    fn more_inputs(_: &Settings) -> Vec<Input> {
        [Input::table("documents"), SHARDS, SHARD_PIECES].map(Input::optional).into()
    }

    fn open(_: Settings, job: &Job) -> Result<Self> {
        let (corpus, senses) = (corpus::open(job)?, read_names(&job.table("senses")?, &["sense"])?);
        Ok(Self { corpus, senses, model: Loaded::new(), origins: Loaded::new() })
    }

    fn load(&self, _: usize, job: &Job) -> Result<()> {
        let origins = |table| Ok((Documents(table), Pieces::read(&job.table("shards")?, job.table("shard_pieces")?)?));
        self.origins.fill(|| job.optional_table("documents")?.map(origins).transpose())?;
        self.model.fill(|| model::open(job))
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, _: usize, _: &Job, tasks: &mut Tasks<usize>) -> Result<()> {
        tasks.extend(0..self.corpus.shard_count())
    }

    fn run(&self, index: usize, _: &Job, part: &Part) -> Result<()> {
        let (shard, placed) = match &*self.origins {
            Some((documents, pieces)) => {
                let (shard, places) = self.corpus.placed_shard(index, pieces)?;
                (shard, Some((documents.of_shard(&places)?, places)))
            }
            None => (self.corpus.shard(index)?, None),
        };
        let (targets, mut tags, mut known) = (content_words(&shard), Vec::new(), Map::default());
        self.model.decide(&shard, &targets, &mut |target, choice| {
            let name = &choice.sense().name;
            let find = || self.senses.id(name).expect("the model chooses among `senses`");
            // The model holds all senses, so a name's address stands for it.
            let sense = *known.entry(name.as_ptr()).or_insert_with(find);
            tags.push(Tag { target, sense, confidence: (choice.confidence() * 100.0).round() / 100.0 });
        })?;
        let (ids, places) = placed.as_ref().map(|(ids, places)| (ids, places)).unzip();
        let characters = |tag: &Tag| places.map(|places| &places.characters[tag.target.token(&shard)]);
        part.rows("sense_tags", &tags)
            .int32("shard", |_| index as i32)
            .int32("sentence", |tag| tag.target.sentence as i32)
            .int32("position", |tag| tag.target.at as i32)
            .ids("sense", |tag| tag.sense, |sense| &self.senses[sense])
            .float32("confidence", |tag| tag.confidence)
            .ids(
                "document",
                |tag| places.map_or(0, |places| places.documents[tag.target.sentence]),
                |document| ids.map_or("", |ids| ids.get(document)),
            )
            .int64("start", |tag| characters(tag).map_or(-1, |it| it.start as i64))
            .int64("end", |tag| characters(tag).map_or(-1, |it| it.end as i64))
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
