//! `use_clusters` and `cue_vectors`: uses are sampled by shard, five models are trained on them, and then each word's
//! are clustered.

use std::ops::Range;

use bytemuck::Zeroable;
use sensemill_base::{Grouped, Result, rng_for};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use serde::{Deserialize, Serialize};

use super::corpus;
use super::word_features::usual_min_count;
use super::word_rows::WordRows;
use crate::build::{Corpus, WordColumns, count_tokens, read_words};
use crate::uses::{CueRecord, CueVectors, Model, Packed, Sampling, Training, Use, WordRecord, find_centres};

settings! {
    pub struct Settings {
        /// About how many of a word's uses are read, however frequent it is.
        max_uses: u64 = 2000 => 1..=100_000,
        /// The most clusters that they fall into. More find rarer senses, and more false ones.
        clusters: usize = 20 => 1..=100,
        /// A word seen fewer times is left out. Unset: 5 in a small corpus, rising slowly with its size.
        min_word_count: Option<u64> = None,
    }
}

/// Words in one bucket of the spills, as a power of two.
const WORD_BLOCK_BITS: u32 = 4;

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    sampling: Sampling,
    cues: Loaded<Vec<CueVectors>>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Sample { shard: usize },
    Train(Model),
    WriteCues,
    Cluster { word_blocks: Range<u32> },
}

impl Kind for Stage {
    const NAME: &str = "use_clusters";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        corpus::TERMS,
        corpus::TERM_PLACES,
        Input::table("words"),
    ];
    const OUTPUTS: &[&str] = &["use_clusters", "cue_vectors"];
    const ROUNDS: usize = 3;
    const SEEDED: bool = true;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let table = job.table("words")?;
        let least = settings.min_word_count.map_or_else(|| count_tokens(&table).map(usual_min_count), Ok)?;
        let (words, counts) = read_words(&table, least)?;
        let sampling = Sampling::new(words, &counts, settings.max_uses);
        Ok(Self { settings, corpus: corpus::open(job)?, sampling, cues: Loaded::default() })
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        Ok((job.table("words")?.rows() as u64 * 100).min(200 << 20))
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round < 2 {
            return Ok(());
        }
        self.cues.fill(|| {
            let mut entries = vec![Vec::new(); self.sampling.cue_words.len()];
            job.spilled("cues")?.read(0..1, |records: &[CueRecord]| {
                records.iter().for_each(|record| entries[record.word as usize].push(record.entry));
            })?;
            Ok(self.sampling.rarities.iter().zip(entries).map(|(&rarity, own)| CueVectors::new(rarity, own)).collect())
        })
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Sample { shard })),
            1 => tasks.extend(Model::ALL.map(Task::Train)),
            _ => {
                let blocks = job.spilled("uses")?.ranges(24 << 20)?;
                tasks.extend([Task::WriteCues])?;
                tasks.extend(blocks.into_iter().map(|word_blocks| Task::Cluster { word_blocks }))
            }
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Sample { shard } => {
                let mut rng = rng_for(job.seed(), &shard.to_string());
                let sample = self.sampling.draw(&self.corpus.shard(shard)?, &mut rng)?;
                part.spill("uses")?.scatter(&sample, |it| it.word >> WORD_BLOCK_BITS)
            }
            Task::Train(model) => self.train(model, job, part),
            Task::WriteCues => {
                let rows: Vec<_> = self.sampling.cue_words.iter().zip(self.cues.iter()).collect();
                part.rows("cue_vectors", &rows)
                    .text("word", |row| row.0)
                    .float32("rarity", |row| row.1.rarity)
                    .bytes("vectors", |row, bytes| {
                        row.1.entries().for_each(|it| bytes.extend_from_slice(bytemuck::bytes_of(&it)))
                    })
                    .write()
            }
            Task::Cluster { word_blocks } => self.cluster(word_blocks, job, part),
        }
    }
}

impl Stage {
    fn train(&self, model: Model, job: &Job, part: &Part) -> Result<()> {
        let uses = job.spilled("uses")?;
        let sample = |visit: &mut dyn FnMut(&[Use])| {
            uses.read(0..u32::MAX, |part| job.go_on().into_iter().for_each(|()| visit(part)))?;
            job.go_on()
        };
        let mut rng = rng_for(job.seed(), &format!("{model:?}"));
        let (cues, words) = Training::new(model, &self.sampling).train(&sample, &mut rng)?;
        part.spill("cues")?.whole(0, &cues)?;
        part.spill("vectors")?.scatter(&words, |record| record.word >> WORD_BLOCK_BITS)
    }

    fn cluster(&self, blocks: Range<u32>, job: &Job, part: &Part) -> Result<()> {
        let (Sampling { words, uses, .. }, first) = (&self.sampling, blocks.start << WORD_BLOCK_BITS);
        let mut vectors = vec![Packed::zeroed(); blocks.len() << WORD_BLOCK_BITS];
        for record in job.spilled("vectors")?.collect::<WordRecord>(blocks.clone())? {
            vectors[(record.word - first) as usize] = record.vector;
        }
        let by_word = Grouped::new(&job.spilled("uses")?.collect::<Use>(blocks)?, |it| it.word);
        let (cues, mut rows): (Vec<_>, _) = (self.cues.iter().collect(), Vec::new());
        for (word, sample) in by_word.groups() {
            let (model, mut rng) = (Model::of_slot(words.pos(word)), rng_for(job.seed(), words.word(word)));
            rows.push((
                word,
                find_centres(sample, uses[word as usize], model, &cues, self.settings.clusters, &mut rng),
            ));
        }
        part.rows("use_clusters", &rows)
            .words(WordColumns::WORD, words, |row| row.0)
            .int64("uses", |row| uses[row.0 as usize] as i64)
            .bytes("vector", |row, bytes| {
                bytes.extend_from_slice(bytemuck::bytes_of(&vectors[(row.0 - first) as usize]))
            })
            .bytes("centres", |row, bytes| bytes.extend_from_slice(bytemuck::cast_slice(&row.1)))
            .write()
    }
}
