//! `terminology`: phrases are counted by their hashes, the frequent ones again as they are written, and then judged.
//! Each count is summed in a round of its own, so that what one thread does at the end grows only with the terms.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Map, Result, Set};
use sensemill_runner::{Input, Job, Kind, Loaded, Part, Tasks, settings};
use sensemill_table::{Shuffle, Table};
use sensemill_text::{Language, Pos};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{corpus, edits, records};
use crate::build::Corpus;
use crate::build::hypernyms::read_language;
use crate::curation::Rules;
use crate::terms::{Counted, Counter, Frequencies, Grouper, Judge, Sign, Term, Variant};
use crate::vectors::logistic;

settings! {
    pub struct Settings {
        /// The least score of a term.
        min_score: f32 = 0.05 => 0.0..=1.0,
        /// How often a term must be seen. 0 is once in a small corpus, and more in a larger one.
        min_count: u64 = 0,
        /// Write the table `term_evidence`, to which the weights are fitted.
        keep_evidence: bool = false,
    }
}

/// A corpus of so many sentences, times n², needs a term to be seen more than n times.
const SENTENCES_PER_COUNT: f64 = 50_000.0;
/// What a term's rank gains, in log-odds, for each factor of e in its count.
const FREQUENCY_WEIGHT: f32 = 0.1;
/// For its rank, a term's log-odds count only up to this for each such factor. What is seen once is never a key term.
const MOST_PER_FREQUENCY: f32 = 0.6;
/// More than any two terms differ by.
const ACCEPTED_IMPORTANCE: f32 = 100.0;
const BUCKETS: u64 = 256;

pub struct Stage {
    settings: Settings,
    corpus: Corpus,
    code: String,
    min_count: u64,
    chosen: Loaded<Set<u64>>,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Count { shard: usize },
    Choose { buckets: Range<u32> },
    Describe { shard: usize },
    Sum { buckets: Range<u32> },
}

/// A variant with the shard and the place at which it first came. They decide its term's order.
type Placed = ([u32; 2], Variant);

struct Row<'a> {
    term: &'a Term,
    score: f32,
    importance: f32,
    rank: i32,
}

impl Kind for Stage {
    const NAME: &str = "terminology";
    const VERSION: u32 = 8;
    const INPUTS: &[Input] = &[
        corpus::SENTENCES,
        corpus::TOKEN_TYPES,
        corpus::DUPLICATES,
        Input::table("shards"),
        edits::TERM_EDITS,
        Input::build("reference", &["words"]).optional(),
    ];
    const OUTPUTS: &[&str] = &["terminology", "term_variants", "term_evidence"];
    const ROUNDS: usize = 4;
    type Settings = Settings;
    type Task = Task;

    fn open(settings: Settings, job: &Job) -> Result<Self> {
        let by_size = (job.table("sentences")?.rows() as f64 / SENTENCES_PER_COUNT).sqrt() as u64 + 1;
        let min_count = if settings.min_count == 0 { by_size } else { settings.min_count };
        let (corpus, code) = (corpus::open_unmerged(job)?, read_language(&job.table("shards")?)?);
        Ok(Self { settings, corpus, code, min_count, chosen: Loaded::new() })
    }

    fn load(&self, round: usize, job: &Job) -> Result<()> {
        if round != 2 {
            return Ok(());
        }
        self.chosen.fill(|| Ok(Set::from_iter(job.spilled("chosen")?.collect::<u64>(0..1)?)))
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        let (shards, ranges) = (0..self.corpus.shard_count(), |name| job.spilled(name)?.ranges(records::TASK_BYTES));
        match round {
            0 => tasks.extend(shards.map(|shard| Task::Count { shard })),
            1 => tasks.extend(ranges("phrases")?.into_iter().map(|buckets| Task::Choose { buckets })),
            2 => tasks.extend(shards.map(|shard| Task::Describe { shard })),
            _ => tasks.extend(ranges("variants")?.into_iter().map(|buckets| Task::Sum { buckets })),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        let language = Language::of(&self.code);
        match task {
            Task::Count { shard } => {
                let shard = self.corpus.shard(shard)?;
                let counter = Counter::new(&shard, language);
                // Most phrases come once, and a term comes back in the text that is about it.
                let phrases = counter.phrases(if self.min_count > 2 { 2 } else { 1 });
                part.spill("phrases")?.scatter(&phrases, |phrase| bucket_of(phrase.hash))?;
                part.spill("words")?.whole(0, &counter.words())
            }
            Task::Choose { buckets } => {
                part.spill("chosen")?.whole(0, &self.choose(&job.spilled("phrases")?, buckets)?)
            }
            Task::Describe { shard } => {
                let variants = Counter::new(&self.corpus.shard(shard)?, language).variants(&self.chosen);
                let placed: Vec<Placed> = (0..).map(|place| [shard as u32, place]).zip(variants).collect();
                records::spill_in(part.spill("variants")?, &placed, |(_, it)| bucket_of(xxh3_64(it.written.as_bytes())))
            }
            Task::Sum { buckets } => {
                records::spill(part.spill("summed")?, &sum(&job.spilled("variants")?, buckets)?, |_| "")
            }
        }
    }

    fn finish(&self, job: &Job, part: &Part) -> Result<()> {
        let (language, mut words) = (Language::of(&self.code), Frequencies::default());
        job.spilled("words")?
            .read(0..1, |counted: &[Counted]| counted.iter().for_each(|it| words.add(it.hash, it.count)))?;
        let mut grouper = Grouper::new(&words, language);
        let mut variants: Vec<Placed> = records::collect(&job.spilled("summed")?, records::ALL)?;
        variants.par_sort_unstable_by_key(|&(place, _)| place);
        variants.into_iter().for_each(|(_, variant)| grouper.add(variant));
        let (terms, reference) =
            (grouper.finish(), job.table_of("reference", "words")?.map(read_reference).transpose()?);
        let general = reference.as_ref().or_else(|| Frequencies::general(&self.code));
        let judge = Judge::new(&terms, &words, general, language);
        let judged = terms.par_iter().map(|term| {
            let (log_odds, frequency) = (judge.log_odds(term), (term.count(Sign::Fresh) as f32).ln_1p());
            let importance = log_odds.min(MOST_PER_FREQUENCY * frequency) + FREQUENCY_WEIGHT * frequency;
            Row { term, score: logistic(log_odds), importance, rank: 0 }
        });
        let mut rows: Vec<Row> = judged.collect();
        edit(&mut rows, &edits::rules(job, edits::TERM_EDITS)?, language, job);
        rows.retain(|row| row.score >= self.settings.min_score);
        let mut ranked = Vec::from_iter(&mut rows);
        ranked.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        ranked.into_iter().zip(1..).for_each(|(row, rank)| row.rank = rank);
        part.rows("terminology", &rows)
            .text("word", |row| &row.term.usual().word)
            .text("term", |row| row.term.text(language))
            .ids("pos", |row| row.term.pos() as u32, Pos::name_at)
            .text("head", |row| judge.head(row.term))
            .int64("count", |row| row.term.count(Sign::Any).into())
            .float32("score", |row| row.score)
            .int32("rank", |row| row.rank)
            .int32("fixed", |row| judge.is_fixed(row.term).into())
            .int64("in_prose", |row| row.term.count(Sign::InProse).into())
            .write()?;
        write_variants(&rows, language, part)?;
        if self.settings.keep_evidence { write_evidence(&rows, &judge, part) } else { Ok(()) }
    }
}

impl Stage {
    fn choose(&self, counted: &Shuffle, buckets: Range<u32>) -> Result<Vec<u64>> {
        let mut counts = Map::<u64, u64>::default();
        counted.read(buckets, |own: &[Counted]| {
            own.iter().for_each(|it| *counts.entry(it.hash).or_default() += it.count)
        })?;
        Ok(counts.into_iter().filter(|&(_, count)| count >= self.min_count).map(|(hash, _)| hash).collect())
    }
}

fn bucket_of(hash: u64) -> u32 {
    ((hash >> 32) % BUCKETS) as u32
}

fn sum(variants: &Shuffle, buckets: Range<u32>) -> Result<Vec<Placed>> {
    let mut by_text = Map::<u64, Vec<Placed>>::default();
    records::read(variants, buckets, |(place, variant): Placed| {
        let alike = by_text.entry(xxh3_64(variant.written.as_bytes())).or_default();
        match alike.iter_mut().find(|(_, known)| known.is_same(&variant)) {
            Some((_, known)) => known.absorb(&variant),
            None => alike.push((place, variant)),
        }
    })?;
    Ok(by_text.into_values().flatten().collect())
}

fn read_reference(words: Table) -> Result<Frequencies> {
    let mut general = Frequencies::default();
    for batch in words.batches(&["word", "count"]) {
        let batch = batch?;
        let counted = batch.text("word").iter().zip(batch.int64("count"));
        counted.for_each(|(word, &count)| general.add_word(word, count as u64));
    }
    Ok(general)
}

/// A rule names a term by any of its variants. An accepted term is sure, and ranks before the others.
fn edit(rows: &mut Vec<Row>, rules: &Rules, language: &Language, job: &Job) {
    if rules.all().is_empty() {
        return;
    }
    let mut matched = Set::default();
    rows.retain_mut(|row| {
        let names = row.term.variants.iter().flat_map(|it| [it.word.clone(), language.fold(&it.written)]);
        let own = Vec::from_iter(names.flat_map(|name| rules.of(&name)));
        matched.extend(own.iter().map(|rule| rule.unmatched()));
        if !own.is_empty() {
            (row.score, row.importance) = (1.0, row.importance + ACCEPTED_IMPORTANCE);
        }
        own.iter().all(|rule| rule.action.adds())
    });
    rules
        .all()
        .iter()
        .map(|rule| rule.unmatched())
        .filter(|note| !matched.contains(note))
        .for_each(|note| job.note(note));
}

/// Variants that differ in case alone are one row.
fn write_variants(terms: &[Row], language: &Language, part: &Part) -> Result<()> {
    let of_term = |&Row { term, .. }: &Row<'_>| {
        let mut rows = Vec::<(String, usize, [i64; 2])>::new();
        for (place, variant) in term.variants.iter().enumerate() {
            let (folded, counts) = (
                language.fold(&variant.written),
                [Sign::Any, Sign::Whole].map(|it| i64::from(variant.signs[it as usize])),
            );
            match rows.iter_mut().find(|row| row.0 == folded) {
                Some((_, _, sums)) => *sums = [sums[0] + counts[0], sums[1] + counts[1]],
                None => rows.push((folded, place, counts)),
            }
        }
        rows.sort_by_key(|&(_, place, counts)| (Reverse(counts[0]), &term.variants[place].written));
        Vec::from_iter(rows.into_iter().map(|(_, place, counts)| (place, counts)))
    };
    let rows: Vec<(&Term, &Variant, [i64; 2])> = terms
        .par_iter()
        .flat_map_iter(|row| {
            of_term(row).into_iter().map(|(place, counts)| (row.term, &row.term.variants[place], counts))
        })
        .collect();
    part.rows("term_variants", &rows)
        .text("word", |row| &row.0.usual().word)
        .text("variant", |row| &row.1.written)
        .text("lemma", |row| &row.1.word)
        .int64("count", |row| row.2[0])
        .int64("whole", |row| row.2[1])
        .write()
}

fn write_evidence(terms: &[Row], judge: &Judge, part: &Part) -> Result<()> {
    let features = |row: &Row| judge.features(row.term);
    let mut rows =
        Vec::from_iter(terms.iter().flat_map(|row| features(row).into_iter().map(|it| (&row.term.usual().word, it))));
    rows.sort_by_key(|&(word, (feature, _))| (word, feature));
    part.rows("term_evidence", &rows)
        .text("word", |row| row.0)
        .text("feature", |row| row.1.0)
        .float32("value", |row| row.1.1)
        .write()
}
