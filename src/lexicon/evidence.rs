//! The sentences, patterns and features behind a relation.

mod quotes;

use std::path::PathBuf;

use sensemill_base::{Map, Result};
use sensemill_table::Batch;
use serde::Serialize;

use crate::build::Build;
use crate::build::Corpus;

#[derive(Serialize)]
pub struct Neighbor {
    pub word: String,
    pub pos: String,
    pub neighbor: String,
    pub neighbor_pos: String,
    pub rank: i32,
    pub score: f32,
}

#[derive(Serialize)]
pub struct SharedFeature {
    pub feature: String,
    /// With the first word, and with the other.
    pub counts: [i64; 2],
    /// The lesser of its two significances.
    pub score: f32,
}

#[derive(Serialize)]
pub struct PatternCount {
    pub pattern: String,
    pub count: i64,
    pub weight: f32,
}

/// What denoising did with a pair, in one sense of the hyponym.
#[derive(Serialize)]
pub struct Verdict {
    /// `kept`, `added` or `removed`.
    pub outcome: String,
    pub sense: String,
    pub score: f32,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Example {
    /// The pattern that it shows, or the context word that the two words share.
    pub shows: String,
    pub text: String,
    pub file: Option<PathBuf>,
    pub line: i64,
    pub document: Option<String>,
}

/// Why one word is, or is not, a hyponym of another.
#[derive(Serialize)]
pub struct Hypernymy {
    pub hyponym: String,
    pub hypernym: String,
    /// Its count in `noisy_hypernyms`; 0 if it is not there.
    pub count: i64,
    pub patterns: Vec<PatternCount>,
    pub verdicts: Vec<Verdict>,
    pub sentences: Vec<Example>,
}

struct Mention {
    pattern: String,
    shard: i32,
    sentence: usize,
    weight: f32,
}

/// Answers from whichever tables a build has.
pub struct Evidence<'a> {
    build: &'a Build,
    corpus: Option<Corpus>,
}

impl<'a> Evidence<'a> {
    pub fn open(build: &'a Build) -> Result<Self> {
        let tables = build.optional_table("sentences")?.zip(build.optional_table("token_types")?);
        let open = |(sentences, types)| {
            let unique = Corpus::new(sentences, types).without(build.optional_table("duplicates")?)?;
            unique.merging(build.optional_table("multiwords")?)
        };
        Ok(Self { build, corpus: tables.map(open).transpose()? })
    }

    /// Converts each row of `table` whose first column is `key`.
    fn rows<T>(
        &self,
        table: &str,
        key: &str,
        columns: &[&str],
        convert: impl Fn(&Batch, usize) -> Option<T>,
    ) -> Result<Vec<T>> {
        let Some(table) = self.build.optional_table(table)? else { return Ok(Vec::new()) };
        let (batches, convert) = (table.lookup(key, columns)?, &convert);
        Ok(batches.iter().flat_map(|batch| (0..batch.len()).filter_map(move |row| convert(batch, row))).collect())
    }

    pub fn knows(&self, word: &str) -> Result<bool> {
        for table in ["words", "thesaurus", "noisy_hypernyms", "hypernym_mentions"] {
            if !self.rows(table, word, &[], |_, _| Some(()))?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The places of `other` among the neighbours of `word`, one for each pair of tags.
    pub fn neighbors(&self, word: &str, other: &str) -> Result<Vec<Neighbor>> {
        self.rows("thesaurus", word, &["pos", "neighbor", "neighbor_pos", "score", "rank"], |batch, row| {
            (batch.text("neighbor").get(row) == other).then(|| Neighbor {
                word: word.into(),
                pos: batch.text("pos").get(row).into(),
                neighbor: other.into(),
                neighbor_pos: batch.text("neighbor_pos").get(row).into(),
                rank: batch.int32("rank")[row],
                score: batch.float32("score")[row],
            })
        })
    }

    /// The features of both words, the most significant first. A word with a tag is taken with that tag only.
    pub fn shared_features(&self, words: [(&str, Option<&str>); 2]) -> Result<Vec<SharedFeature>> {
        let [ours, theirs] = words.map(|(word, pos)| -> Result<Map<String, (i64, f32)>> {
            let rows = self.rows("word_features", word, &["pos", "feature", "count", "score"], |batch, row| {
                let cells =
                    (batch.text("feature").get(row).into(), batch.int64("count")[row], batch.float32("score")[row]);
                pos.is_none_or(|pos| batch.text("pos").get(row) == pos).then_some(cells)
            })?;
            let mut totals = Map::<String, (i64, f32)>::default();
            for (feature, count, score) in rows {
                let total = totals.entry(feature).or_default();
                *total = (total.0 + count, total.1 + score);
            }
            Ok(totals)
        });
        let theirs = theirs?;
        let shared = ours?.into_iter().filter_map(|(feature, ours)| {
            let theirs = theirs.get(&feature)?;
            Some(SharedFeature { feature, counts: [ours.0, theirs.0], score: ours.1.min(theirs.1) })
        });
        let mut shared: Vec<_> = shared.collect();
        shared.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.feature.cmp(&b.feature)));
        Ok(shared)
    }

    /// Nothing, if no table holds the pair.
    pub fn hypernymy(&self, hyponym: &str, hypernym: &str, sentences: usize) -> Result<Option<Hypernymy>> {
        let is_pair = |batch: &Batch, row| batch.text("hypernym").get(row) == hypernym;
        let counts = self.rows("noisy_hypernyms", hyponym, &["hypernym", "count"], |batch, row| {
            is_pair(batch, row).then(|| batch.int64("count")[row])
        })?;
        let columns = ["hypernym", "pattern", "shard", "sentence", "weight"];
        let mentions = self.rows("hypernym_mentions", hyponym, &columns, |batch, row| {
            is_pair(batch, row).then(|| Mention {
                pattern: batch.text("pattern").get(row).into(),
                shard: batch.int32("shard")[row],
                sentence: batch.int32("sentence")[row] as usize,
                weight: batch.float32("weight")[row],
            })
        })?;
        let mut verdicts = Vec::new();
        for (table, outcome) in [("hypernyms", None), ("removed_hypernyms", Some("removed"))] {
            let Some(stored) = self.build.optional_table(table)? else { continue };
            let mut columns = vec!["hypernym", "score", "sense", "origin", "reason"];
            columns.retain(|column| stored.has_column(column));
            verdicts.extend(self.rows(table, hyponym, &columns, |batch, row| {
                let text = |column| if columns.contains(&column) { batch.text(column).get(row) } else { "" };
                is_pair(batch, row).then(|| Verdict {
                    outcome: outcome.unwrap_or(text("origin")).into(),
                    sense: text("sense").into(),
                    score: batch.float32("score")[row],
                    reason: text("reason").into(),
                })
            })?);
        }
        if counts.is_empty() && mentions.is_empty() && verdicts.is_empty() {
            return Ok(None);
        }
        let sum = |same: &[Mention]| PatternCount {
            pattern: same[0].pattern.clone(),
            count: same.len() as i64,
            weight: same.iter().map(|mention| mention.weight).sum(),
        };
        let mut patterns: Vec<_> = mentions.chunk_by(|a, b| a.pattern == b.pattern).map(sum).collect();
        patterns.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let sentences = self.quote_mentions(&mentions, sentences)?;
        let (hyponym, hypernym) = (hyponym.into(), hypernym.into());
        Ok(Some(Hypernymy { hyponym, hypernym, count: counts.iter().sum(), patterns, verdicts, sentences }))
    }
}
