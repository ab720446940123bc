//! `synonyms`: near neighbours and stated pairs, scored by their ranks, spellings, patterns and coordination.

use bytemuck::{Pod, Zeroable};
use sensemill_base::{Map, Result};
use sensemill_runner::{Input, Job, Kind, Part, Slice, Tasks, settings};
use sensemill_table::{Batch, Shuffle, Table};
use sensemill_text::Pos;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::edits;
use crate::build::Thesaurus;
use crate::counts::Vocabulary;
use crate::curation::{Rule, Rules};
use crate::taxonomy::synonyms::{self, Candidate, Stated};

settings! {
    pub struct Stage {
        /// The least score of a pair. Raise it for precision, or lower it for recall.
        min_score: f32 = 0.13 => 0.0..=1.0,
    }
}

/// In a corpus with fewer coordinations than this, or with no parse, that two near words were never coordinated does
/// not show that they are no siblings. Each pair then counts as coordinated `DOUBT` times, which nearness alone cannot outweigh.
const TELLING_COORDINATIONS: u64 = 500_000;
const DOUBT: u64 = 2;
const FEATURES_PER_TASK: usize = 2_000_000;

#[derive(Serialize, Deserialize)]
pub enum Task {
    Coordinations { groups: Slice },
    Pairs,
}

/// A word's count of the feature that coordinates it with another.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Coordination {
    key: u64,
    count: u64,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    word: &'a str,
    synonym: &'a str,
    pos: Pos,
    kind: synonyms::Kind,
    score: f32,
}

impl Kind for Stage {
    const NAME: &str = "synonyms";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[
        Input::table("thesaurus"),
        Input::table("word_features").optional(),
        Input::table("synonym_mentions").optional(),
        edits::SYNONYM_EDITS,
        edits::STOP_WORDS,
    ];
    const OUTPUTS: &[&str] = &["synonyms"];
    const ROUNDS: usize = 2;
    type Settings = Self;
    type Task = Task;

    fn open(settings: Self, _: &Job) -> Result<Self> {
        Ok(settings)
    }

    fn plan(&self, round: usize, job: &Job, tasks: &mut Tasks<Task>) -> Result<()> {
        match (round, job.optional_table("word_features")?) {
            (0, Some(table)) => {
                tasks.extend(Slice::all(&table, FEATURES_PER_TASK).map(|groups| Task::Coordinations { groups }))
            }
            (0, None) => Ok(()),
            _ => tasks.extend([Task::Pairs]),
        }
    }

    fn run(&self, task: Task, job: &Job, part: &Part) -> Result<()> {
        match task {
            Task::Coordinations { groups } => spill_coordinations(&job.table("word_features")?, groups, part),
            Task::Pairs => self.write_pairs(job, part),
        }
    }
}

impl Stage {
    fn write_pairs(&self, job: &Job, part: &Part) -> Result<()> {
        let thesaurus = Thesaurus::read(&job.table("thesaurus")?)?;
        let read = |table: Table| table.scan(&["word", "other", "pos", "count", "weight"], Ok);
        let mentions = job.optional_table("synonym_mentions")?.map(read).transpose()?.unwrap_or_default();
        let stated: Vec<Stated> = mentions.iter().flat_map(stated_pairs).collect();
        let mut pairs = synonyms::candidates(&thesaurus.words, &thesaurus.neighbors, &stated);
        // Coordination only lowers a score, so it is counted for the pairs that pass without it.
        pairs.retain(|pair| pair.score(0) >= self.min_score);
        let coordinations = count_coordinations(&job.spilled("coordinations")?, &pairs)?;
        let scored = pairs.iter().zip(coordinations).map(|(pair, count)| (pair, pair.score(count)));
        let passing = scored.filter(|&(_, score)| score >= self.min_score);
        let mut rows: Vec<Row> = passing
            .map(|(pair, score)| Row {
                word: pair.words[0],
                synonym: pair.words[1],
                pos: pair.pos,
                kind: pair.kind,
                score,
            })
            .collect();
        let (rules, stopped) = (edits::rules(job, edits::SYNONYM_EDITS)?, edits::rules(job, edits::STOP_WORDS)?);
        edit(&mut rows, &rules, &thesaurus.words, job);
        rows.retain(|row| !stopped.stops(row.word, Some(row.pos)) && !stopped.stops(row.synonym, Some(row.pos)));
        let both_ways = rows.into_iter().flat_map(|row| [row, Row { word: row.synonym, synonym: row.word, ..row }]);
        let mut rows: Vec<Row> = both_ways.collect();
        rows.sort_by(|a, b| {
            (a.word, a.pos).cmp(&(b.word, b.pos)).then(b.score.total_cmp(&a.score)).then(a.synonym.cmp(b.synonym))
        });
        part.rows("synonyms", &rows)
            .text("word", |row| row.word)
            .ids("pos", |row| row.pos as u32, Pos::name_at)
            .text("synonym", |row| row.synonym)
            .ids("kind", |row| row.kind as u32, synonyms::Kind::name_at)
            .float32("score", |row| row.score)
            .write()
    }
}

/// `pairs` holds each pair in one direction. An added pair takes a tag that both of its words have.
fn edit<'a>(pairs: &mut Vec<Row<'a>>, rules: &'a Rules, words: &Vocabulary, job: &Job) {
    for rule @ Rule { subject, action, object } in rules.all() {
        let (word, synonym) = (subject.word.as_str(), object.as_str());
        let is_named = |pair: &mut Row| {
            subject.allows(pair.pos) && [(word, synonym), (synonym, word)].contains(&(pair.word, pair.synonym))
        };
        let removed: Vec<Row> = pairs.extract_if(.., is_named).collect();
        if action.adds() && removed.is_empty() {
            let tags = || words.spelled(word).chain(words.spelled(synonym)).map(|id| words.pos(id));
            let fit = |pos: &Pos| (tags().filter(|other| other == pos).count(), *pos == Pos::Noun, *pos == Pos::Propn);
            let pos = subject.pos.or_else(|| tags().max_by_key(fit)).unwrap_or(Pos::X);
            pairs.push(Row { word, synonym, pos, kind: synonyms::Kind::Synonym, score: 1.0 });
        } else if action.adds() {
            pairs.extend(removed.into_iter().map(|pair| Row { score: 1.0, ..pair }));
        } else if removed.is_empty() {
            job.note(rule.unmatched());
        }
    }
}

fn stated_pairs(batch: &Batch) -> impl Iterator<Item = Stated<'_>> {
    let [words, others, tags] = ["word", "other", "pos"].map(|column| batch.text(column));
    let (counts, weights) = (batch.int64("count"), batch.float32("weight"));
    (0..batch.len()).filter(move |&row| words.get(row) != others.get(row)).map(move |row| {
        let (word, other, pos) = (words.get(row), others.get(row), Pos::from_name_or_x(tags.get(row)));
        Stated {
            words: [word.min(other), word.max(other)],
            pos,
            count: counts[row].max(0) as u64,
            weight: weights[row].max(0.0),
        }
    })
}

impl Coordination {
    fn key(word: &str, other: &str) -> u64 {
        xxh3_64_with_seed(other.as_bytes(), xxh3_64(word.as_bytes()))
    }
}

fn spill_coordinations(features: &Table, groups: Slice, part: &Part) -> Result<()> {
    let mut found = Vec::new();
    for group in groups.of(features.group_rows().len()) {
        let batch = features.read_group(group as usize, &["word", "feature", "count"])?;
        let rows = batch.text("word").iter().zip(batch.text("feature").iter()).zip(batch.int64("count"));
        found.extend(rows.filter_map(|((word, feature), &count)| {
            Some(Coordination {
                key: Coordination::key(word, feature.strip_prefix("conj ")?),
                count: count.max(0) as u64,
            })
        }));
    }
    part.spill("coordinations")?.whole(0, &found)
}

/// How often each pair's words were items of one list, as far as either word kept that feature.
fn count_coordinations(spilled: &Shuffle, pairs: &[Candidate]) -> Result<Vec<u64>> {
    let keys = |&Candidate { words: [a, b], .. }| [Coordination::key(a, b), Coordination::key(b, a)];
    let mut counts: Map<u64, u64> = pairs.iter().flat_map(keys).map(|key| (key, 0)).collect();
    let mut all = 0;
    spilled.read(0..1, |found: &[Coordination]| {
        for &Coordination { key, count } in found {
            all += count;
            counts.entry(key).and_modify(|sum| *sum += count);
        }
    })?;
    let least = if all < TELLING_COORDINATIONS { DOUBT } else { 0 };
    Ok(pairs.iter().map(keys).map(|[there, back]| counts[&there].max(counts[&back]).max(least)).collect())
}
