//! Whole tables of features in memory, from which any word's profile can be pooled.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use sensemill_base::{Map, Result, Scored};
use sensemill_table::Table;

use super::catalog::{Catalog, Word};
use super::method::{FeatureKind, Method};
use crate::build::senses::Member;
use crate::build::{Tables, WordColumns, read_graph, read_vocabulary, with_weights};
use crate::counts::{Feature, Vocabulary};
use crate::disambiguate::{Draft, Evidence, Pooler, Profile, Weighting, feature_key, word_key};
use crate::graph::Graph;

/// The members that speak for a sense in the mix. More add little but time.
const MIX_MEMBERS: usize = 30;
/// The features of each kind that the mix keeps grow with the word's uses: a rare word is seldom asked for.
const MIX_FEATURES_PER_USE: f32 = 2.0;
const MIX_FEATURES: std::ops::RangeInclusive<usize> = 500..=12_000;
/// What the published system keeps.
const FEATURES_PER_SENSE: usize = 10_000;

pub struct Pool {
    method: Method,
    sources: Vec<(Vocabulary, Vec<Evidence>)>,
}

impl Pool {
    /// For `Method::Mix`, `Features` or `ContextWords`.
    pub fn read(tables: &Tables, method: Method, kinds: &[FeatureKind]) -> Result<Self> {
        let source = |kind: &FeatureKind| {
            let table = tables.table(kind.table())?;
            let words = read_vocabulary(&table, &[WordColumns::WORD])?;
            let weighting = if method == Method::Mix { Weighting::Likelihood } else { Weighting::Mean };
            let Matrix { cells, keys, word_keys } = Matrix::read(&table, &words, weighting)?;
            let mut evidence = Vec::new();
            if method == Method::ContextWords || method == Method::Mix && *kind == FeatureKind::Dependencies {
                let (context_words, keys) = number(&word_keys);
                evidence.push(Evidence::of_words(&cells, &context_words, keys, weighting)?);
            }
            if method != Method::ContextWords {
                evidence.push(Evidence::new(cells, keys, weighting));
            }
            Ok((words, evidence))
        };
        Ok(Self { method, sources: kinds.iter().map(source).collect::<Result<_>>()? })
    }

    pub fn profile<T: Send + Sync + 'static>(
        &self,
        word: &Word<T>,
        catalog: &Catalog<T>,
        pooler: &mut Pooler,
    ) -> Result<Profile> {
        let mut senses = word.senses.iter().map(|sense| catalog.members(sense)).collect::<Result<Vec<_>>>()?;
        let limit = if self.method == Method::Mix {
            // A class's words come in no order, so all of them are needed.
            let ranked = senses.iter_mut().zip(word.senses.iter()).filter(|(_, sense)| sense.class.is_none());
            ranked.for_each(|(members, _)| members.truncate(MIX_MEMBERS));
            let limit = (MIX_FEATURES_PER_USE * word.uses()) as usize;
            limit.clamp(*MIX_FEATURES.start(), *MIX_FEATURES.end())
        } else {
            FEATURES_PER_SENSE * senses.len()
        };
        let mut draft = Draft::new(senses.len());
        for (words, evidence) in &self.sources {
            let senses: Vec<_> = senses.iter().map(|members| self.weighted(members, words)).collect();
            evidence.iter().for_each(|evidence| pooler.pool(evidence, &senses, limit, &mut draft));
        }
        if self.method == Method::ContextWords {
            draft.normalize();
        }
        Ok(draft.finish())
    }

    /// The members that have features, each with its share of the sense. Algorithm 3 counts all alike.
    fn weighted(&self, members: &[Member], words: &Vocabulary) -> Vec<Scored> {
        let weight = |member: &Member| if self.method == Method::Features { 1.0 } else { member.weight.max(0.0) };
        let total = members.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let known = |member: &Member| Some(Scored::new(words.id(&member.word, member.pos)?, weight(member) / total));
        members.iter().filter_map(known).collect()
    }
}

/// A table of features as counts or as scores, whichever the weighting takes.
struct Matrix {
    cells: Graph,
    /// For each feature, its own key and that of its word; 0 for none.
    keys: Vec<u32>,
    word_keys: Vec<u32>,
}

impl Matrix {
    fn read(table: &Table, words: &Vocabulary, weighting: Weighting) -> Result<Self> {
        let greatest = table.scan(&["feature_id"], |batch| Ok(batch.int32("feature_id").iter().copied().max()))?;
        let features = greatest.into_iter().flatten().max().map_or(0, |id| id as usize + 1);
        let keys: Vec<[AtomicU32; 2]> = (0..features).map(|_| Default::default()).collect();
        let value = if weighting == Weighting::Likelihood { "count" } else { "score" };
        let cells = read_graph(table, &["word", "pos", "feature", "feature_id", value], words.len(), |batch| {
            let (names, ids) = (batch.text("feature"), batch.int32("feature_id"));
            for (row, [own, of_word]) in ids.iter().map(|&id| &keys[id as usize]).enumerate() {
                // Threads that meet a feature at once store the same.
                if own.load(Relaxed) == 0 {
                    own.store(feature_key(names.get(row)), Relaxed);
                    of_word.store(Feature::word_of(names.get(row)).map_or(0, word_key), Relaxed);
                }
            }
            let values: Vec<f32> = match weighting {
                Weighting::Likelihood => batch.int64(value).iter().map(|&count| count as f32).collect(),
                Weighting::Mean => batch.float32(value).iter().map(|score| score.max(0.0)).collect(),
            };
            with_weights(WordColumns::WORD.ids(batch, words), ids.iter().map(|&id| id as u32).collect(), &values)
        })?;
        let (keys, word_keys) = keys.into_iter().map(|[own, of_word]| (own.into_inner(), of_word.into_inner())).unzip();
        Ok(Self { cells, keys, word_keys })
    }
}

/// Each key's place among the distinct ones, and those. 0 has none.
fn number(keys: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let (mut places, mut distinct) = (Map::from_iter([(0, u32::MAX)]), Vec::new());
    let place = |&key: &u32| {
        *places.entry(key).or_insert_with(|| {
            distinct.push(key);
            distinct.len() as u32 - 1
        })
    };
    (keys.iter().map(place).collect(), distinct)
}
