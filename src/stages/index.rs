//! The positional index, in three rounds: the dictionary, then each shard, then the sketches of frequent words.

mod sketches;

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use sensemill_text::Language;
use serde::{Deserialize, Serialize};

use super::corpus::{self, DUPLICATES, SENTENCES, SHARD_PIECES, SHARDS, TOKEN_TYPES};
use crate::build::documents::Documents;
use crate::build::hypernyms::read_language;
use crate::build::index::{Dictionary, IndexedShard, TokenSense, TypeCounts};
use crate::build::sense_tags::{Tagged, for_each_tag};
use crate::build::shards::{most_tokens, pieces::Pieces};
use crate::build::{Corpus, read_names};

/// Of spilled records, for one task.
const TASK_BYTES: u64 = 16 << 20;
/// What a task holds for each token of its shard.
const BYTES_PER_TOKEN: u64 = 90;
/// What the dictionary's task holds for each distinct type.
const BYTES_PER_TYPE: f64 = 170.0;
/// The distinct types of so many shards are those of one times their number to this power, by Heaps' law.
const GROWTH: f64 = 0.65;

settings! {
    pub struct Settings {
        /// A word with so many uses has its sketch stored. That of any other is counted when it is asked for.
        stored_from: u64 = 3000 => 1..,
    }
}

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    pieces: Loaded<Pieces>,
    words: Loaded<Words>,
    /// For a task of each round.
    memory: [u64; 3],
}

struct Words {
    dictionary: Dictionary,
    /// Those whose sketches are stored, rising.
    frequent: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Dictionary,
    Shard(usize),
    /// By their places among the frequent words.
    Sketches(Range<u32>),
}

impl Kind for Stage {
    const NAME: &str = "index";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[
        SENTENCES,
        TOKEN_TYPES,
        DUPLICATES,
        SHARDS,
        SHARD_PIECES,
        Input::table("documents"),
        Input::table("sense_tags").optional(),
        Input::table("sense_counts").optional(),
    ];
    const OUTPUTS: &[&str] = &["index", "index_words", "sketches", "sentence_places"];
    const ROUNDS: usize = 3;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (corpus, tokens) =
            (corpus::open_unmerged(job)?, most_tokens(&job.table("sentences")?, Some(job.table("shards")?))?);
        let types = job.table("token_types")?.rows() as f64 * (corpus.shard_count().max(1) as f64).powf(GROWTH - 1.0);
        let memory = [(BYTES_PER_TYPE * types) as u64, BYTES_PER_TOKEN * tokens, 8 * TASK_BYTES];
        Ok(Self { settings, corpus, pieces: Loaded::new(), words: Loaded::new(), memory })
    }

    fn task_memory(&self, round: usize) -> u64 {
        self.memory[round]
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round == 0 {
            return Ok(());
        }
        self.pieces.fill(|| Pieces::read(&job.table("shards")?, job.table("shard_pieces")?))?;
        self.words.fill(|| {
            let (dictionary, mut frequent) = (Dictionary::open(&job.output("index_words")?)?, Vec::new());
            for word in 0..dictionary.word_count() as u32 {
                frequent.extend((dictionary.count(word)? >= self.settings.stored_from).then_some(word));
            }
            Ok(Words { dictionary, frequent })
        })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend([Task::Dictionary]),
            1 => tasks.extend((0..self.corpus.shard_count()).map(Task::Shard)),
            _ => tasks.extend(job.spilled("ties")?.ranges(TASK_BYTES)?.into_iter().map(Task::Sketches)),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Dictionary => self.write_dictionary(job, part),
            Task::Shard(number) => self.write_shard(number, job, part),
            Task::Sketches(places) => sketches::write(&job.spilled("ties")?, places, &self.words, part),
        }
    }
}

impl Stage {
    fn write_dictionary(&self, job: &Job, part: &Part) -> Result<()> {
        let counts = Mutex::new(TypeCounts::default());
        (0..self.corpus.shard_count()).into_par_iter().with_max_len(1).try_for_each(|shard| {
            let (types, own) = self.corpus.counted_types(shard)?;
            counts.lock().expect("no holder panics").add(&types, &own);
            job.go_on()
        })?;
        let senses = job.optional_table("sense_counts")?.map(|table| read_names(&table, &["sense"])).transpose()?;
        let language = Language::of(&read_language(&job.table("shards")?)?);
        counts.into_inner().expect("no holder panics").write(&senses.unwrap_or_default(), language, part)
    }

    fn write_shard(&self, number: usize, job: &Job, part: &Part) -> Result<()> {
        let (shard, places) = self.corpus.placed_shard(number, &self.pieces)?;
        let (dictionary, mut senses) = (&self.words.dictionary, vec![TokenSense::default(); shard.tokens.len()]);
        let indexed = IndexedShard::new(&shard, dictionary)?;
        if let Some(tags) = job.optional_table("sense_tags")? {
            let read = |name: &str| dictionary.sense(name).ok().flatten();
            for_each_tag(&tags, (number, &shard, &places), read, |Tagged { tokens, sense, .. }| {
                let first = indexed.first_senses[shard.tokens[tokens.start] as usize];
                if let (Some(sense), Ok(length)) = (sense, u8::try_from(tokens.len())) {
                    senses[tokens.start] = TokenSense { offset: sense.wrapping_sub(first) as i32, tokens: length };
                }
            })?;
        }
        indexed.write(number, &places, &senses, part)?;

        let ids = Documents(job.table("documents")?).of_shard(&places)?;
        let characters = |&sentence: &usize| places.of(shard.spans[sentence].range());
        part.rows("sentence_places", &Vec::from_iter(0..shard.spans.len()))
            .int32("shard", |_| number as i32)
            .int32("sentence", |&sentence| sentence as i32)
            .ids("document", |&sentence| places.documents[sentence], |document| ids.get(document))
            .int64("start", |sentence| characters(sentence).start as i64)
            .int64("end", |sentence| characters(sentence).end as i64)
            .write()?;
        drop(places);
        sketches::spill(&shard, &indexed.words, &senses, &self.words.frequent, part.spill("ties")?)
    }
}
