//! The sentences, patterns and features behind a relation.

mod inference;
mod links;
mod quotes;
mod results;

pub use links::{LinkCandidate, link_candidates};
pub use results::{EvidenceLimits, Explanation, Hypernymy, NeighborRank, PatternCount, Quote, SharedFeature, Verdict};
pub use results::{Step, Support};
use sensemill_base::{Error, Map, Result};
use sensemill_table::Batch;
use sensemill_text::{Language, normal};

use self::quotes::{Mention, Quoter};
use super::entry::relations::all_synonyms;
use crate::build::{Build, Tables};

/// Answers from whichever tables a build has.
pub struct Evidence<'a> {
    build: &'a Build,
    tables: &'a Tables,
    quoter: Quoter<'a>,
}

impl<'a> Evidence<'a> {
    pub fn open(build: &'a Build, tables: &'a Tables) -> Result<Self> {
        Ok(Self { build, tables, quoter: Quoter::open(build, tables)? })
    }

    pub fn explain(&self, typed: [&str; 2], language: &Language, limits: EvidenceLimits) -> Result<Explanation> {
        // Only tokenized text keeps its capitals.
        let spell = |word| {
            self.knows(&normal(word)).map(|is_known| if is_known { normal(word).into() } else { language.fold(word) })
        };
        let (word, other) = (spell(typed[0])?, spell(typed[1])?);
        let (mut neighbors, mut hypernyms) = (Vec::new(), Vec::new());
        for (one, another) in [(&word, &other), (&other, &word)].into_iter().take(if word == other { 1 } else { 2 }) {
            neighbors.extend(self.neighbors(one, another)?);
            hypernyms.extend(self.hypernymy(one, another, limits.sentences)?);
        }
        let mut synonyms = all_synonyms(self.tables, &word)?;
        synonyms.retain(|it| it.word == other);
        for word in [&word, &other].into_iter().filter(|_| neighbors.len() + hypernyms.len() + synonyms.len() == 0) {
            if !self.knows(word)? {
                return Err(Error::UnknownWord { word: word.clone(), suggestion: None });
            }
        }
        let closest = neighbors.iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let tag = |word: &str| closest.map(|pair| if pair.word == word { &*pair.pos } else { &*pair.neighbor_pos });
        let mut shared_features = self.shared_features([(&word, tag(&word)), (&other, tag(&other))])?;
        let quoted = if neighbors.is_empty() { 0 } else { limits.sentences };
        let sentences = self.quoter.quote_features([&word, &other], &shared_features, quoted, limits.shards)?;
        let shared_feature_count = shared_features.len();
        shared_features.truncate(limits.features);
        Ok(Explanation {
            word,
            other,
            neighbors,
            shared_feature_count,
            shared_features,
            sentences,
            hypernyms,
            synonyms,
        })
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

    fn knows(&self, word: &str) -> Result<bool> {
        for table in ["words", "thesaurus", "noisy_hypernyms", "hypernym_mentions", "hypernyms"] {
            if !self.rows(table, word, &[], |_, _| Some(()))?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The places of `other` among the neighbours of `word`, one for each pair of tags.
    fn neighbors(&self, word: &str, other: &str) -> Result<Vec<NeighborRank>> {
        self.rows("thesaurus", word, &["pos", "neighbor", "neighbor_pos", "score", "rank"], |batch, row| {
            (batch.text("neighbor").get(row) == other).then(|| NeighborRank {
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
    fn shared_features(&self, words: [(&str, Option<&str>); 2]) -> Result<Vec<SharedFeature>> {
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
    fn hypernymy(&self, hyponym: &str, hypernym: &str, sentences: usize) -> Result<Option<Hypernymy>> {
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
            let mut columns = vec!["hypernym", "score", "sense", "origin", "reason", "shown"];
            columns.retain(|column| stored.has_column(column));
            verdicts.extend(self.rows(table, hyponym, &columns, |batch, row| {
                let text = |column| if columns.contains(&column) { batch.text(column).get(row) } else { "" };
                is_pair(batch, row).then(|| Verdict {
                    outcome: outcome.unwrap_or(text("origin")).into(),
                    sense: text("sense").into(),
                    score: batch.float32("score")[row],
                    shown: outcome.is_none() && (!columns.contains(&"shown") || batch.int32("shown")[row] != 0),
                    reason: text("reason").into(),
                    support: Support::default(),
                })
            })?);
        }
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.outcome != "removed") {
            verdict.support = inference::support(self.tables, hyponym, &verdict.sense, hypernym)?;
        }
        verdicts.sort_by(|a, b| b.score.total_cmp(&a.score));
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
        let sentences = self.quoter.quote_mentions(&mentions, sentences)?;
        let (hyponym, hypernym) = (hyponym.into(), hypernym.into());
        Ok(Some(Hypernymy { hyponym, hypernym, count: counts.iter().sum(), patterns, verdicts, sentences }))
    }
}
