//! Counts (word, feature) pairs, in buckets small enough for the cache. All pairs of a feature share a bucket.

use bytemuck::{Pod, Zeroable};

use super::Feature;
use super::contexts::UNKNOWN;
use crate::base::Map;

pub const BUCKETS: u32 = 256;

/// A word, a role and a context take 24 bits each. The bucket stands in for the context's low byte, so the other 64
/// are the key: role, the context's high 16 bits, word.
fn pack(word: u32, role: u32, context: u32) -> (u8, u64) {
    ((context ^ role) as u8, u64::from(role) << 40 | u64::from(context >> 8) << 24 | u64::from(word))
}

fn feature_of(bucket: u32, key: u64) -> Feature {
    let role = (key >> 40) as u32;
    Feature { role, context: u32::from((key >> 24) as u16) << 8 | (bucket ^ role) & 0xFF }
}

fn word_of(key: u64) -> u32 {
    key as u32 & UNKNOWN
}

/// One task's observations, not yet counted.
pub struct Observations {
    buckets: Box<[Vec<u64>; BUCKETS as usize]>,
}

impl Default for Observations {
    fn default() -> Self {
        Self { buckets: Box::new(std::array::from_fn(|_| Vec::new())) }
    }
}

impl Observations {
    #[inline]
    pub(super) fn add(&mut self, word: u32, role: u32, context: u32) {
        let (bucket, key) = pack(word, role, context);
        self.buckets[usize::from(bucket)].push(key);
    }

    /// Each bucket's distinct pairs in turn.
    pub fn count<E>(self, mut visit: impl FnMut(u32, &[PairCount]) -> Result<(), E>) -> Result<(), E> {
        let mut counter = PairCounter::default();
        for (bucket, keys) in (0..).zip(*self.buckets) {
            counter.clear();
            counter.add_all(&keys, |&key| PairCount { key, count: 1 });
            visit(bucket, counter.pairs())?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct PairCount {
    key: u64,
    count: u32,
}

/// Sums the counts of one bucket's pairs.
#[derive(Default)]
pub struct PairCounter {
    /// Open addressing into `pairs`, whose first entry is a dummy that marks a free slot.
    slots: Vec<u32>,
    pairs: Vec<PairCount>,
}

/// The pruning that needs only a feature's own pairs.
#[derive(Clone, Copy)]
pub struct FeatureLimits {
    pub min_feature_count: u64,
    pub min_pair_count: u32,
    pub min_words: u32,
    pub max_words: u32,
}

/// A pair that passed `FeatureLimits`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pair {
    pub word: u32,
    pub count: u32,
    pub feature: Feature,
    /// Unique to the feature, and not much above the number of features.
    pub feature_id: u32,
    /// The sum of all the feature's counts, before any pruning.
    pub feature_count: f32,
}

impl PairCounter {
    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.pairs.truncate(1);
    }

    pub fn add(&mut self, pairs: &[PairCount]) {
        self.add_all(pairs, |&pair| pair);
    }

    fn add_all<T>(&mut self, items: &[T], pair_of: impl Fn(&T) -> PairCount) {
        for items in items.chunks(4096) {
            self.make_room(items.len());
            let mut len = self.pairs.len();
            self.pairs.resize(len + items.len(), PairCount::zeroed());
            let (slots, pairs) = (&mut self.slots[..], &mut self.pairs[..]);
            for PairCount { key, count } in items.iter().map(&pair_of) {
                let mut slot = home(key, slots.len());
                // Whether a pair is new is a coin toss, so only a true collision takes a branch.
                pairs[0].key = key;
                while { pairs[slots[slot] as usize].key } != key {
                    slot = (slot + 1) & (slots.len() - 1);
                }
                let is_new = slots[slot] == 0;
                let index = std::hint::select_unpredictable(is_new, len, slots[slot] as usize);
                slots[slot] = index as u32;
                pairs[index] = PairCount { key, count: pairs[index].count.saturating_add(count) };
                len += usize::from(is_new);
            }
            self.pairs.truncate(len);
        }
    }

    fn make_room(&mut self, more: usize) {
        if self.pairs.is_empty() {
            self.pairs.push(PairCount::zeroed());
        }
        let wanted = ((self.pairs.len() + more) * 4).next_power_of_two();
        if wanted > self.slots.len() {
            self.slots = vec![0; wanted];
            for (index, pair) in (0..).zip(&self.pairs).skip(1) {
                let mut slot = home(pair.key, wanted);
                while self.slots[slot] != 0 {
                    slot = (slot + 1) & (wanted - 1);
                }
                self.slots[slot] = index;
            }
        }
    }

    fn pairs(&self) -> &[PairCount] {
        self.pairs.get(1..).unwrap_or_default()
    }

    /// Adds each pair's count to its word's total, and returns the sum of all counts.
    pub fn add_word_totals(&self, totals: &mut [u64]) -> u64 {
        let mut sum = 0;
        for &PairCount { key, count } in self.pairs() {
            totals.get_mut(word_of(key) as usize).into_iter().for_each(|total| *total += u64::from(count));
            sum += u64::from(count);
        }
        sum
    }

    /// Appends the pairs of this bucket that pass.
    pub fn prune(&self, bucket: u32, limits: FeatureLimits, kept: &mut Vec<Pair>) {
        #[derive(Default)]
        struct Totals {
            count: u64,
            words: u32,
            number: Option<u32>,
        }
        let counts_as_word = |pair: &&PairCount| word_of(pair.key) != UNKNOWN && pair.count >= limits.min_pair_count;
        let mut features: Map<u64, Totals> = Map::default();
        for pair in self.pairs().iter().filter(counts_as_word) {
            features.entry(pair.key >> 24).or_default().words += 1;
        }
        features.retain(|&key, totals| {
            let Feature { role, context } = feature_of(bucket, key << 24);
            role != UNKNOWN && context != UNKNOWN && (limits.min_words..=limits.max_words).contains(&totals.words)
        });
        for pair in self.pairs() {
            features.get_mut(&(pair.key >> 24)).into_iter().for_each(|totals| totals.count += u64::from(pair.count));
        }
        let mut numbers = 0..;
        for pair in self.pairs().iter().filter(counts_as_word) {
            if let Some(totals) =
                features.get_mut(&(pair.key >> 24)).filter(|totals| totals.count >= limits.min_feature_count)
            {
                totals.number = totals.number.or_else(|| numbers.next());
                kept.push(Pair {
                    word: word_of(pair.key),
                    count: pair.count,
                    feature: feature_of(bucket, pair.key),
                    feature_id: totals.number.unwrap_or(0) * BUCKETS + bucket,
                    feature_count: totals.count as f32,
                });
            }
        }
    }
}

#[inline]
fn home(key: u64, slots: usize) -> usize {
    ((key ^ key >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & (slots - 1)
}
