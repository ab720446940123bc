//! `abbreviations`: each shard is searched for definitions in brackets, which are then summed by range.

use std::ops::Range;

use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_text::Language;
use serde::{Deserialize, Serialize};

use super::{corpus, records};
use crate::build::Corpus;
use crate::build::hypernyms::read_language;
use crate::terms::abbreviations::{self, Defined};
use crate::terms::meanings::{Meaning, summed};

settings! { pub struct Settings {} }

/// The sentences on either side of a definition that give its clues.
const CLUE_SENTENCES: usize = 2;
/// A corpus may be one long text, in which a definition this far from the last is another author's or chapter's.
const DOCUMENT_SENTENCES: usize = 1000;

pub struct Stage {
    corpus: Corpus,
    language: &'static Language,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search { shard: usize },
    Sum { shorts: Range<u32> },
}

impl Kind for Stage {
    const NAME: &str = "abbreviations";
    const VERSION: u32 = 5;
    const INPUTS: &[Input] = &[corpus::SENTENCES, corpus::TOKEN_TYPES, corpus::DUPLICATES, Input::table("shards")];
    const OUTPUTS: &[&str] = &["abbreviations"];
    const ROUNDS: usize = 2;
    type Settings = Settings;
    type Task = Task;

    fn open(_: Settings, job: &Job) -> Result<Self> {
        Ok(Self { corpus: corpus::open_unmerged(job)?, language: Language::of(&read_language(&job.table("shards")?)?) })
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
                let shard = self.corpus.shard(shard)?;
                let mut last_defined = Map::<(String, String), usize>::default();
                let describe = |Defined { short, long, word, fit, sentence }| {
                    let last = last_defined.entry((short.clone(), word.clone())).or_insert(usize::MAX);
                    let is_repeat = sentence.checked_sub(*last).is_some_and(|since| {
                        since < DOCUMENT_SENTENCES && shard.spans[*last].document == shard.spans[sentence].document
                    });
                    *last = if is_repeat { *last } else { sentence };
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
