//! `word_features`: pairs are counted by shard, summed and pruned by feature, then ranked by word.

use std::ops::Range;

use sensemill_base::{Error, Grouped, Result, keep_best};
use sensemill_runner::{Input, Job, Kind, Part, Tasks, settings};
use sensemill_table::Shuffle;
use serde::{Deserialize, Serialize};

use super::corpus;
use super::word_rows::WordRows;
use crate::build::{Corpus, WordColumns, count_tokens, read_words};
use crate::counts::{Contexts, Counts, Extractor, FeatureLimits, Pair, PairCounter, Significance};

settings! {
    pub struct Settings {
        /// `dependencies`, `trigram`, `neighbors` or `window`. Unset: dependencies if the text is parsed, or else neighbors.
        contexts: Option<Contexts> = None,
        /// The words on each side that `window` contexts see.
        window: usize = 2 => 1..=20,
        /// Let the items of a list share their head, and make them similar to each other.
        enrich_lists: bool = true,
        /// Give features only to nouns, names, verbs, adjectives, adverbs and untagged words.
        content_words_only: bool = true,
        /// `lmi`, `pmi` or `log-likelihood`.
        significance: Significance = Significance::Lmi,
        /// A word seen fewer times gets no features. Unset: 5 in a small corpus, rising slowly with its size.
        min_word_count: Option<u64> = None,
        /// A word seen fewer times is no part of a feature.
        min_context_count: u64 = 3,
        /// A feature seen fewer times is dropped.
        min_feature_count: u64 = 2,
        /// A pair seen fewer times is dropped.
        min_pair_count: u32 = 1,
        /// A feature left with fewer words is dropped.
        min_words_per_feature: u32 = 2,
        /// A feature left with more words is dropped whole; 0 for no limit.
        max_words_per_feature: u32 = 0,
        /// A pair must score above this.
        min_significance: f64 = 0.0,
        /// The best features that each word keeps.
        features_per_word: usize = 1000 => 1..,
    }
}

/// Words in one bucket of the second shuffle, as a power of two.
const WORD_BLOCK_BITS: u32 = 6;

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    extractor: Extractor,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Observe { shard: usize },
    Prune { buckets: Range<u32> },
    Rank { word_blocks: Range<u32>, all: u64 },
}

impl Kind for Stage {
    const NAME: &str = "word_features";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        corpus::TERMS,
        corpus::TERM_PLACES,
        Input::table("words"),
    ];
    const OUTPUTS: &[&str] = &["word_features"];
    const ROUNDS: usize = 3;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let (corpus, words) = (corpus::open(job)?, job.table("words")?);
        let contexts = match settings.contexts {
            None | Some(Contexts::Dependencies) if corpus.is_parsed()? => Contexts::Dependencies,
            Some(Contexts::Dependencies) => {
                let advice = "set word_features.contexts to neighbors, trigram or window";
                return Err(Error::Usage(format!("the text is not parsed, so it has no dependencies: {advice}")));
            }
            Some(contexts) => contexts,
            None => Contexts::Neighbors,
        };
        let min_word_count = match settings.min_word_count {
            Some(count) => count,
            None => usual_min_count(count_tokens(&words)?),
        };
        let (words, counts) = read_words(&words, min_word_count.min(settings.min_context_count))?;

        let wanted: Vec<bool> =
            (0..words.len() as u32).map(|id| !settings.content_words_only || words.pos(id).is_content()).collect();
        let has_features = |id: u32| wanted[id as usize] && counts[id as usize] >= min_word_count;
        let extractor =
            Extractor::new(words, contexts, has_features, |id| counts[id as usize] >= settings.min_context_count)?;
        Ok(Self { extractor: extractor.window(settings.window).enrich_lists(settings.enrich_lists), settings, corpus })
    }

    fn resident_memory(_: &Settings, job: &Job) -> Result<u64> {
        Ok(job.table("words")?.rows() as u64 * 40)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match round {
            0 => tasks.extend((0..self.corpus.shard_count()).map(|shard| Task::Observe { shard })),
            1 => tasks
                .extend(job.spilled("counts")?.ranges(16 << 20)?.into_iter().map(|buckets| Task::Prune { buckets })),
            _ => {
                job.discard("counts")?;
                let all = job.spilled("all")?.collect::<u64>(0..1)?.iter().sum();
                tasks.extend(
                    job.spilled("pairs")?
                        .ranges(12 << 20)?
                        .into_iter()
                        .map(|word_blocks| Task::Rank { word_blocks, all }),
                )
            }
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Observe { shard } => {
                let (seen, mut writer) = (self.extractor.observe(&self.corpus.shard(shard)?), part.spill("counts")?);
                seen.count(self.extractor.record_layout(), |bucket, pairs| writer.append(bucket, pairs))?;
                writer.finish()
            }
            Task::Prune { buckets } => {
                let (pairs, totals, all) = self.prune(&job.spilled("counts")?, buckets)?;
                part.spill("pairs")?.scatter(&pairs, |pair| pair.word >> WORD_BLOCK_BITS)?;
                part.spill("totals")?.scatter(&totals, |&[word, _]| word as u32 >> WORD_BLOCK_BITS)?;
                part.spill("all")?.whole(0, &[all])
            }
            Task::Rank { word_blocks, all } => self.rank(job, word_blocks, all, part),
        }
    }
}

/// A larger corpus has more misspellings and one-off names at any count, so the bar rises with its square root.
pub(super) fn usual_min_count(tokens: u64) -> u64 {
    ((tokens as f64).sqrt() / 900.0).max(5.0) as u64
}

struct Ranked {
    pair: Pair,
    score: f64,
    pmi: f32,
}

impl Stage {
    /// The pairs that pass, each word's total, and the sum of all counts.
    fn prune(&self, counts: &Shuffle, buckets: Range<u32>) -> Result<(Vec<Pair>, Vec<[u64; 2]>, u64)> {
        let limits = FeatureLimits {
            min_feature_count: self.settings.min_feature_count,
            min_pair_count: self.settings.min_pair_count,
            min_words: self.settings.min_words_per_feature,
            max_words: self.settings.max_words_per_feature.wrapping_sub(1).saturating_add(1),
        };
        let (mut counter, mut pairs) = (PairCounter::default(), Vec::new());
        let (mut totals, mut all) = (vec![0; self.extractor.words().len()], 0);
        for bucket in buckets {
            counter.clear();
            counts.read(bucket..bucket + 1, |records| counter.add(self.extractor.record_layout(), records))?;
            all += counter.add_word_totals(&mut totals);
            counter.prune(bucket, limits, &mut pairs);
        }
        Ok((pairs, (0..).zip(totals).filter(|&(_, total)| total > 0).map(Into::into).collect(), all))
    }

    fn rank(&self, job: &Job, word_blocks: Range<u32>, all: u64, part: &Part) -> Result<()> {
        let first_word = word_blocks.start << WORD_BLOCK_BITS;
        let mut totals = vec![0; word_blocks.len() << WORD_BLOCK_BITS];
        job.spilled("totals")?.read(word_blocks.clone(), |records: &[[u64; 2]]| {
            records.iter().for_each(|&[word, total]| totals[(word as u32 - first_word) as usize] += total);
        })?;
        let by_word = Grouped::new(&job.spilled("pairs")?.collect::<Pair>(word_blocks)?, |pair| pair.word);
        let (mut rows, mut best) = (Vec::new(), Vec::new());
        for (word, pairs) in by_word.groups() {
            let (word, all) = (totals[(word - first_word) as usize] as f64, all as f64);
            let scored = pairs.iter().map(|&pair| {
                let counts = Counts { pair: pair.count.into(), word, feature: pair.feature_count.into(), all };
                let (score, pmi) = self.settings.significance.score(counts);
                Ranked { pair, score, pmi: pmi as f32 }
            });
            best.extend(scored.filter(|ranked| ranked.score > self.settings.min_significance));
            keep_best(&mut best, self.settings.features_per_word, |a, b| {
                b.score.total_cmp(&a.score).then_with(|| a.pair.feature.cmp(&b.pair.feature))
            });
            rows.append(&mut best);
        }
        part.rows("word_features", &rows)
            .words(WordColumns::WORD, self.extractor.words(), |row| row.pair.word)
            .composed("feature", |row, text| self.extractor.spell(row.pair.feature, text))
            .int64("count", |row| row.pair.count.into())
            .float32("score", |row| row.score as f32)
            .float32("pmi", |row| row.pmi)
            .int32("feature_id", |row| row.pair.feature_id as i32)
            .write()
    }
}
