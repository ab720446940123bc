//! A build at a glance: what its stages took, and how its words, senses and classes are spread.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use sensemill_text::Pos;
use serde::Serialize;

use crate::build::stages::{StageSummary, summarize};
use crate::build::{Build, Tables};

const AMBIGUOUS_SHOWN: usize = 12;
/// A sense with less of its word's uses is too minor to make that word worth a look.
const MAJOR_SHARE: f32 = 0.25;

/// A build at a glance.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Overview {
    pub pipeline: String,
    pub description: String,
    /// In the pipeline's order.
    pub stages: Vec<StageSummary>,
    /// The rows of each table.
    pub tables: BTreeMap<String, u64>,
    pub distributions: Vec<Distribution>,
    /// Frequent nouns that have several major senses.
    pub ambiguous: Vec<String>,
}

/// A histogram.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Distribution {
    pub name: &'static str,
    /// Each is the least value of a bin, and how many lie in it.
    pub bins: Vec<(u64, u64)>,
    /// The greatest value that each bin holds.
    pub greatest: Vec<u64>,
}

impl Overview {
    pub(crate) fn read(build: &Build, tables: &Tables) -> Result<Self> {
        let (manifest, classes) = (build.manifest(), tables.classes()?);
        let summary = tables.starting_with("sense_summary", "", &["word", "pos", "size", "share"])?;
        let senses: Vec<_> = summary.text("word").zip(summary.text("pos")).zip(summary.float32("share")).collect();
        let words = || senses.chunk_by(|a, b| a.0 == b.0);
        let counts = tables.scan("words", &["count"], |batch| batch.int64("count").to_vec())?;
        let mut distributions = vec![
            Distribution::of("Senses of a word", words().map(|senses| senses.len() as u64), |senses| senses.min(8)),
            Distribution::of("Members of a sense", summary.int32("size").map(|size| size as u64), |size| {
                1 << size.ilog2()
            }),
            Distribution::of("Senses in a class", classes.all().map(|it| classes.size(it) as u64), |size| {
                1 << size.ilog2()
            }),
            Distribution::of("Uses of a word", counts.into_iter().map(|count| count as u64), |count| {
                10u64.pow(count.ilog10())
            }),
        ];
        distributions.retain(|distribution| !distribution.bins.is_empty());
        let is_split = |senses: &&[_]| senses.iter().filter(|&&(_, share)| share >= MAJOR_SHARE).count() > 1;
        Ok(Self {
            pipeline: manifest.request.pipeline.rsplit('/').take(1).collect(),
            description: manifest.pipeline.description.clone(),
            stages: summarize(build),
            tables: manifest.tables.iter().map(|(name, table)| (name.clone(), table.rows)).collect(),
            distributions,
            ambiguous: most_frequent(tables, words().filter(is_split).map(|senses| senses[0].0))?,
        })
    }
}

fn most_frequent<'a>(tables: &Tables, words: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Vec<String>> {
    let mut counted = Vec::new();
    for (word, pos) in words.filter(|(_, pos)| ["NOUN", "X"].contains(pos)) {
        counted.push((word, tables.count(word, Pos::from_name_or_x(pos))?));
    }
    keep_best(&mut counted, AMBIGUOUS_SHOWN, |a, b| (b.1, a.0).cmp(&(a.1, b.0)));
    Ok(counted.into_iter().map(|(word, _)| word.to_owned()).collect())
}

impl Distribution {
    fn of(name: &'static str, values: impl Iterator<Item = u64>, bin: fn(u64) -> u64) -> Self {
        let mut bins = BTreeMap::<u64, (u64, u64)>::new();
        for value in values.filter(|&value| value > 0) {
            let (count, greatest) = bins.entry(bin(value)).or_default();
            (*count, *greatest) = (*count + 1, value.max(*greatest));
        }
        let (bins, greatest) = bins.into_iter().map(|(least, (count, greatest))| ((least, count), greatest)).unzip();
        Self { name, bins, greatest }
    }
}
