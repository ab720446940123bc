//! A word in each of the subcorpora that a field of the documents makes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sensemill_base::{Map, Result};
use serde::Serialize;

use super::search::{Hit, Search};
use super::sketch::{Collocate, SketchOptions, Tally};
use super::subsets::Groups;
use crate::build::documents::Documents;
use crate::build::index::Dictionary;

/// Among more values than this, those that lack the word are left out.
const MOST_EMPTY_VALUES: usize = 100;

/// What `--by` adds to the JSON of `show` and `sketch`, under the key `by`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Breakdown {
    /// As it was asked for.
    pub field: String,
    /// In the order of their values.
    pub values: Vec<Subcorpus>,
}

/// The documents with one value of a field.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Subcorpus {
    /// Or a bin of dates. It is empty for the documents that lack the field.
    pub value: String,
    /// Those that were searched.
    pub tokens: u64,
    /// The word's lines.
    pub count: u64,
    /// The same for a million tokens.
    pub per_million: f64,
    /// The commonest first.
    pub senses: Vec<SenseShare>,
    /// As in a `Sketch`.
    pub collocates: Vec<Collocate>,
}

/// A sense among some uses of its word.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SenseShare {
    /// Its name.
    pub sense: String,
    /// Its lines.
    pub count: u64,
    /// Their share of those that have a sense.
    pub share: f32,
}

impl SenseShare {
    /// From senses with their counts.
    pub(super) fn list(counts: impl IntoIterator<Item = (u32, u64)>, dictionary: &Dictionary) -> Result<Vec<Self>> {
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(sense, count)| (std::cmp::Reverse(count), sense));
        let total: u64 = counts.iter().map(|it| it.1).sum();
        let share = |(sense, count)| {
            Ok(Self { sense: dictionary.sense_name(sense)?.to_owned(), count, share: count as f32 / total as f32 })
        };
        counts.into_iter().map(share).collect()
    }
}

/// For each group, its uses and their senses.
type Found = Map<u32, (Tally, BTreeMap<u32, u64>)>;

impl Breakdown {
    pub(super) fn read(search: &Search, field: &str, options: &SketchOptions) -> Result<Self> {
        let (groups, index) = (Groups::new(&Documents(search.tables.table("documents")?), field)?, search.index);
        let add = |found: &mut Found, hit: &mut Hit| {
            let (tally, senses) = found.entry(groups.of_document[hit.line.document() as usize]).or_default();
            hit.line
                .sense(&hit.tokens, &index.dictionary)?
                .into_iter()
                .for_each(|it| *senses.entry(it).or_default() += 1);
            tally.add(hit, index)
        };
        let mut found = search.fold(add, |earlier, later| {
            for (group, (tally, senses)) in later {
                let sum = earlier.entry(group).or_default();
                sum.0.join(tally);
                senses.into_iter().for_each(|(sense, count)| *sum.1.entry(sense).or_default() += count);
            }
        })?;
        let mut sizes = vec![0; groups.values.len()];
        for shard in 0..index.shard_count() {
            for size in index.document_sizes(shard)? {
                let is_chosen = search.is_chosen.as_ref().is_none_or(|is_chosen| is_chosen[size.document as usize]);
                sizes[groups.of_document[size.document as usize] as usize] +=
                    u64::from(size.tokens) * u64::from(is_chosen);
            }
        }
        let (mut values, keeps_empty) = (Vec::new(), sizes.len() <= MOST_EMPTY_VALUES);
        for ((group, value), tokens) in (0..).zip(groups.values).zip(sizes).filter(|(_, tokens)| *tokens > 0) {
            let Some((tally, senses)) = found.remove(&group).or(keeps_empty.then(Default::default)) else { continue };
            values.push(Subcorpus {
                value,
                tokens,
                count: tally.uses,
                per_million: 1e6 * tally.uses as f64 / tokens as f64,
                senses: SenseShare::list(senses, &index.dictionary)?,
                collocates: options.collocates(tally.listed(), tally.uses, index)?,
            });
        }
        Ok(Self { field: field.to_owned(), values })
    }
}
