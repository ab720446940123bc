//! The sentences, patterns and features behind a relation.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::Corpus;
use crate::base::{Map, Result, keep_best};
use crate::pipeline::Build;
use crate::table::Batch;
use crate::text::{Sentence, Shard};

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

    /// Quotes a sentence for each pattern before a second one for any, and reads only the shards that hold them.
    fn quote_mentions(&self, mentions: &[Mention], limit: usize) -> Result<Vec<Example>> {
        let Some(corpus) = &self.corpus else { return Ok(Vec::new()) };
        let numbered = mentions.chunk_by(|a, b| a.pattern == b.pattern).flat_map(|same| same.iter().enumerate());
        let in_corpus = |mention: &Mention| usize::try_from(mention.shard).is_ok_and(|at| at < corpus.shard_count());
        let mut chosen: Vec<_> = numbered.filter(|(_, mention)| in_corpus(mention)).collect();
        keep_best(&mut chosen, limit, |(i, a), (j, b)| {
            i.cmp(j).then(b.weight.total_cmp(&a.weight)).then_with(|| a.pattern.cmp(&b.pattern))
        });
        chosen.sort_by_key(|(_, mention)| (mention.shard, mention.sentence));
        let mut examples = Vec::new();
        for same in chosen.chunk_by(|a, b| a.1.shard == b.1.shard) {
            let index = same[0].1.shard as usize;
            let shard = corpus.shard(index)?;
            for (_, mention) in same.iter().filter(|(_, mention)| mention.sentence < shard.spans.len()) {
                examples.push(self.quote(index, &shard, mention.sentence, &mention.pattern)?);
            }
        }
        Ok(examples)
    }

    /// For up to `limit` of `features`, a sentence in which each word has it. Reads at most `shards` shards.
    pub fn quote_features(
        &self,
        words: [&str; 2],
        features: &[SharedFeature],
        limit: usize,
        shards: usize,
    ) -> Result<Vec<Example>> {
        let Some(corpus) = self.corpus.as_ref().filter(|_| limit > 0 && !features.is_empty()) else {
            return Ok(Vec::new());
        };
        // A feature is a role and then its context word.
        let contexts: Vec<_> =
            features.iter().map(|shared| shared.feature.split_once(' ').map(|parts| parts.1)).collect();
        let mut found = BTreeMap::<usize, [Option<Example>; 2]>::new();
        for index in 0..corpus.shard_count().min(shards) {
            let shard = corpus.shard(index)?;
            let sides: Vec<_> =
                shard.types.words.iter().map(|word| words.iter().position(|&ours| ours == word)).collect();
            for (place, sentence) in shard.sentences().enumerate() {
                for (at, side) in (0..).zip(sentence.tokens).filter_map(|(at, &id)| Some((at, sides[id as usize]?))) {
                    let rank_of = |near| contexts.iter().position(|&context| context == Some(sentence.word(near)));
                    for rank in contexts_of(sentence, at).filter_map(rank_of) {
                        if let slot @ None = &mut found.entry(rank).or_default()[side] {
                            *slot = Some(self.quote(index, &shard, place, contexts[rank].unwrap_or_default())?);
                        }
                    }
                }
            }
            if found.values().filter(|pair| pair.iter().all(Option::is_some)).count() >= limit {
                break;
            }
        }
        let complete = found.into_values().filter(|pair| pair.iter().all(Option::is_some));
        let mut examples: Vec<Example> = complete.take(limit).flatten().flatten().collect();
        examples.dedup_by(|a, b| a.text == b.text);
        Ok(examples)
    }

    fn quote(&self, index: usize, shard: &Shard, place: usize, shows: &str) -> Result<Example> {
        let span = &shard.spans[place];
        let (sentence, document) = (shard.sentence(span), shard.document(span));
        let mut example = Example {
            shows: shows.into(),
            text: sentence.text(0..sentence.len()),
            file: None,
            line: span.line.into(),
            document: (!document.is_empty()).then(|| document.into()),
        };
        for batch in self.build.table("shards")?.batches(&["shard", "file", "first_line"]) {
            let batch = batch?;
            if let Some(row) = batch.int32("shard").iter().position(|&shard| shard as usize == index) {
                example.file = self.build.input_path(batch.text("file").get(row));
                example.line += batch.int64("first_line")[row];
            }
        }
        Ok(example)
    }
}

/// The token's head and dependents, or the tokens beside it in text that was not parsed.
fn contexts_of(sentence: Sentence, at: usize) -> impl Iterator<Item = usize> {
    let parsed = (0..sentence.len()).any(|token| sentence.head(token).is_some());
    (0..sentence.len()).filter(move |&other| match parsed {
        true => sentence.head(other) == Some(at) || sentence.head(at) == Some(other),
        false => other.abs_diff(at) == 1,
    })
}
