//! `abbreviations`: each shard is searched for definitions in brackets, which are then summed by range.

use std::ops::Range;

use sensemill_base::{Map, Result, Set};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use sensemill_text::Language;
use serde::{Deserialize, Serialize};

use super::{corpus, records};
use crate::build::Corpus;
use crate::build::hypernyms::read_language;
use crate::build::shards::pieces::Pieces;
use crate::terms::abbreviations::{self, Defined};
use crate::terms::meanings::{Meaning, summed};

settings! { pub struct Settings {} }

/// The sentences on either side of a definition that give its clues.
const CLUE_SENTENCES: usize = 2;
/// A document with more than this part of its shard is much of the corpus, as a book is, so its repeats count too.
const LONG_DOCUMENT: usize = 10;

pub struct Stage {
    corpus: Corpus,
    language: &'static Language,
    pieces: Loaded<Pieces>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search { shard: usize },
    Sum { shorts: Range<u32> },
}

impl Kind for Stage {
    const NAME: &str = "abbreviations";
    const VERSION: u32 = 7;
    const INPUTS: &[Input] =
        &[corpus::SENTENCES, corpus::TOKEN_TYPES, corpus::DUPLICATES, corpus::SHARDS, corpus::SHARD_PIECES];
    const OUTPUTS: &[&str] = &["abbreviations"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(_: Settings, job: &Job) -> Result<Self> {
        let language = Language::of(&read_language(&job.table("shards")?)?);
        Ok(Self { corpus: corpus::open_unmerged(job)?, language, pieces: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round > 0 {
            return Ok(());
        }
        self.pieces.fill(|| Pieces::read(&job.table("shards")?, job.table("shard_pieces")?))
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        if round == 0 {
            return tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Search { shard }));
        }
        tasks
            .extend(job.spilled("defined")?.ranges(records::TASK_BYTES)?.into_iter().map(|shorts| Task::Sum { shorts }))
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Search { shard } => {
                let (shard, places) = self.corpus.placed_shard(shard, &self.pieces)?;
                let (mut lengths, mut met) = (Map::<_, usize>::default(), Set::default());
                places.documents.iter().for_each(|&document| *lengths.entry(document).or_default() += 1);
                let describe = |Defined { short, long, word, fit, sentence }| {
                    let document = places.documents[sentence];
                    let is_repeat = !met.insert((short.clone(), word.clone(), document))
                        && lengths[&document] * LONG_DOCUMENT <= shard.spans.len();
                    let (text, clues) = (
                        shard.sentence(&shard.spans[sentence]),
                        abbreviations::clues(&shard, sentence, CLUE_SENTENCES),
                    );
                    Meaning {
                        short,
                        long,
                        word,
                        count: 1,
                        documents: (!is_repeat).into(),
                        score: fit,
                        sentence: text.text(0..text.len()),
                        clues: clues.join(" "),
                    }
                };
                let defined = Vec::from_iter(abbreviations::find(&shard, self.language).into_iter().map(describe));
                records::spill(part.spill("defined")?, &defined, |it| &it.short)
            }
            Task::Sum { shorts } => part
                .rows("abbreviations", &summed(&records::collect(&job.spilled("defined")?, shorts)?, self.language))
                .text("short", |row| &row.short)
                .text("long", |row| &row.long)
                .text("word", |row| &row.word)
                .int64("count", |row| row.count as i64)
                .int64("documents", |row| row.documents as i64)
                .float32("score", |row| row.score)
                .text("sentence", |row| &row.sentence)
                .text("clues", |row| &row.clues)
                .write(),
        }
    }
}
