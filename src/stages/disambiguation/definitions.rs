//! `definitions`: each shard's defining sentences get the sense of their term, and each sense keeps its best.

use std::ops::Range;

use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use serde::{Deserialize, Serialize};

use super::model;
use crate::build::Corpus;
use crate::build::documents::Documents;
use crate::build::hypernyms::read_language;
use crate::build::shards::pieces::Pieces;
use crate::disambiguate::Target;
use crate::lexicon::wsd::Model;
use crate::stages::{corpus, records};
use crate::terms::definitions::{Definer, Definition};

settings! {
    pub struct Settings {
        /// The most that a sense keeps.
        definitions: usize = 3 => 1..=100,
        /// The least score of a definition.
        min_score: f32 = 0.4 => 0.0..=1.0,
    }
}

/// The share of its doubt that a definition loses if all the others name the same kind of thing.
const AGREEMENT: f32 = 0.6;

/// A word that so many sentences say different things of is one that the text uses, and does not define: "Participants are".
const MANY_KINDS: usize = 8;
/// What is then left of the score of a definition that under this share of them agree with.
const DISPUTED: (f32, f32) = (0.7, 0.2);

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    definer: Definer,
    model: Loaded<Box<dyn Model>>,
    origins: Loaded<(Documents, Pieces)>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search { shard: usize },
    Choose { words: Range<u32> },
}

#[derive(Serialize, Deserialize)]
struct Row {
    word: String,
    sense: String,
    kind: String,
    text: String,
    document: String,
    score: f32,
    shard: u32,
    line: u32,
}

impl Kind for Stage {
    const NAME: &str = "definitions";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = model::INPUTS;
    const OUTPUTS: &[&str] = &["definitions"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn more_inputs(_: &Settings) -> Vec<Input> {
        vec![Input::table("documents"), corpus::SHARDS, corpus::SHARD_PIECES]
    }

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let definer = Definer::new(&read_language(&job.table("shards")?)?);
        Ok(Self { settings, corpus: corpus::open(job)?, definer, model: Loaded::new(), origins: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round > 0 {
            return Ok(());
        }
        let pieces = || Pieces::read(&job.table("shards")?, job.table("shard_pieces")?);
        self.origins.fill(|| Ok((Documents(job.table("documents")?), pieces()?)))?;
        self.model.fill(|| model::open(job))
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        model::resident_memory(job)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        if round == 0 {
            return tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Search { shard }));
        }
        tasks.extend(job.spilled("found")?.ranges(records::TASK_BYTES)?.into_iter().map(|words| Task::Choose { words }))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Search { shard } => records::spill(part.spill("found")?, &self.search(shard)?, |row| &row.word),
            Task::Choose { words } => self.write_best(records::collect(&job.spilled("found")?, words)?, part),
        }
    }
}

impl Stage {
    fn search(&self, index: usize) -> Result<Vec<Row>> {
        let (shard, places) = self.corpus.placed_shard(index, &self.origins.1)?;
        let documents = self.origins.0.of_shard(&places)?;
        let mut found = self.definer.find(&shard);
        found.retain(|it| it.score >= self.settings.min_score);
        // A phrase of several words is none of the lexicon's, and so has no sense.
        let words = found.iter().filter(|it| it.tokens.len() == 1);
        let targets = Vec::from_iter(words.map(|it| Target { sentence: it.sentence, at: it.tokens.start }));
        let mut choices = self.model.choose(&shard, &targets)?.into_iter();
        let row = |Definition { word, kind, sentence, tokens, text, score }| {
            let choice = (tokens.len() == 1).then(|| choices.next().flatten()).flatten();
            let (sense, span) = (choice.map(|it| it.sense().name.clone()).unwrap_or_default(), &shard.spans[sentence]);
            Row {
                word,
                sense,
                kind,
                text,
                document: documents.get(places.documents[sentence]).into(),
                score,
                shard: index as u32,
                line: span.line,
            }
        };
        Ok(found.into_iter().map(row).collect())
    }

    fn write_best(&self, mut found: Vec<Row>, part: &Part) -> Result<()> {
        found.sort_by(|a, b| {
            (&a.word, &a.sense, &a.text).cmp(&(&b.word, &b.sense, &b.text)).then(b.score.total_cmp(&a.score))
        });
        found.dedup_by(|a, b| (&a.word, &a.text) == (&b.word, &b.text));
        let mut rows = Vec::<(&Row, f32, i32)>::new();
        for rivals in found.chunk_by(|a, b| (&a.word, &a.sense) == (&b.word, &b.sense)) {
            let mut kinds = Map::<&str, f32>::default();
            rivals
                .iter()
                .filter(|row| !row.kind.is_empty())
                .for_each(|row| *kinds.entry(&row.kind).or_default() += 1.0);
            let agreeing = |row: &Row| kinds.get(&*row.kind).map_or(0.0, |count| (count - 1.0) / rivals.len() as f32);
            let score = |row: &Row| match agreeing(row) {
                share if kinds.len() >= MANY_KINDS && share < DISPUTED.1 => row.score * DISPUTED.0,
                share => row.score + (1.0 - row.score) * AGREEMENT * share,
            };
            let mut scored = Vec::from_iter(rivals.iter().map(|row| (row, score(row))));
            scored.sort_by(|a, b| b.1.total_cmp(&a.1).then((a.0.shard, a.0.line).cmp(&(b.0.shard, b.0.line))));
            rows.extend(
                scored
                    .into_iter()
                    .take(self.settings.definitions)
                    .zip(1..)
                    .map(|((row, score), rank)| (row, score, rank)),
            );
        }
        part.rows("definitions", &rows)
            .text("word", |row| &row.0.word)
            .text("sense", |row| &row.0.sense)
            .text("sentence", |row| &row.0.text)
            .text("document", |row| &row.0.document)
            .float32("score", |row| row.1)
            .int32("rank", |row| row.2)
            .int32("shard", |row| row.0.shard as i32)
            .int32("shard_line", |row| row.0.line as i32)
            .write()
    }
}
