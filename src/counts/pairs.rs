//! Counts (word, feature) pairs, in buckets small enough for the cache. All pairs of a feature share a bucket.

use bytemuck::{Pod, Zeroable};
use sensemill_base::Map;

/// Stands for a word or context that is too rare to keep, but still counts in the totals. Ids lie below it.
pub(super) const UNKNOWN: u32 = (1 << 24) - 1;

/// A role and a context word; for a trigram, two context words. Features compare as their spellings do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct FeatureId {
    pub(super) role: u32,
    pub(super) context: u32,
}

const BUCKETS: u32 = 256;

/// A word, a role and a context take 24 bits each. The bucket stands in for the context's low byte, so the other 64
/// are the key: role, the context's high 16 bits, word.
fn pack(word: u32, role: u32, context: u32) -> (u8, u64) {
    ((context ^ role) as u8, u64::from(role) << 40 | u64::from(context >> 8) << 24 | u64::from(word))
}

fn feature_of(bucket: u32, key: u64) -> FeatureId {
    let role = (key >> 40) as u32;
    FeatureId { role, context: u32::from((key >> 24) as u16) << 8 | (bucket ^ role) & 0xFF }
}

fn word_of(key: u64) -> u32 {
    key as u32 & UNKNOWN
}

/// One task's observations, not yet counted.
pub struct Observations {
    buckets: Box<[Vec<u64>; BUCKETS as usize]>,
}

impl Observations {
    pub(super) fn with_capacity(expected: usize) -> Self {
        Self { buckets: Box::new(std::array::from_fn(|_| Vec::with_capacity(expected / BUCKETS as usize))) }
    }

    #[inline]
    pub(super) fn add(&mut self, word: u32, role: u32, context: u32) {
        let (bucket, key) = pack(word, role, context);
        self.buckets[usize::from(bucket)].push(key);
    }

    /// Each bucket's distinct pairs in turn, as records.
    pub fn count<E>(self, layout: RecordLayout, mut visit: impl FnMut(u32, &[u64]) -> Result<(), E>) -> Result<(), E> {
        let (mut counter, mut records) = (PairCounter::default(), Vec::new());
        for (bucket, keys) in (0..).zip(*self.buckets) {
            counter.clear();
            counter.add_all(&keys, |&key| PairCount { key, count: 1 });
            records.clear();
            counter.pairs().iter().for_each(|&pair| layout.pack(pair, &mut records));
            visit(bucket, &records)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct PairCount {
    key: u64,
    count: u32,
}

/// Writing counts to disk costs more than making them, so a record is one word: its count takes the high bits of the
/// key, which no role needs. A count too large for them takes several records.
#[derive(Clone, Copy)]
pub struct RecordLayout {
    key_bits: u32,
}

impl RecordLayout {
    /// Every role is below `roles`, or is `UNKNOWN`.
    pub(super) fn new(roles: usize) -> Self {
        Self { key_bits: 40 + (roles + 1).next_power_of_two().ilog2() }
    }

    fn key_mask(self) -> u64 {
        u64::MAX >> (64 - self.key_bits)
    }

    #[inline]
    fn pack(self, PairCount { key, mut count }: PairCount, records: &mut Vec<u64>) {
        while count > 0 {
            let part = count.min(1 << (64 - self.key_bits));
            records.push(key & self.key_mask() | u64::from(part - 1).unbounded_shl(self.key_bits));
            count -= part;
        }
    }

    #[inline]
    fn unpack(self, record: u64) -> PairCount {
        let key = record & self.key_mask();
        let is_unknown = key >> 40 == self.key_mask() >> 40;
        PairCount {
            key: if is_unknown { key | !self.key_mask() } else { key },
            count: record.unbounded_shr(self.key_bits) as u32 + 1,
        }
    }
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
    pub feature: FeatureId,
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

    pub fn add(&mut self, layout: RecordLayout, records: &[u64]) {
        self.add_all(records, |&record| layout.unpack(record));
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
            let FeatureId { role, context } = feature_of(bucket, key << 24);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_keep_keys_and_counts_however_many_bits_roles_need() {
        for roles in [3, 4, 1 << 22, UNKNOWN as usize - 1] {
            for role in [0, roles as u32 - 1, UNKNOWN] {
                let (layout, (bucket, key), mut records) =
                    (RecordLayout::new(roles), pack(7, role, 0xABCDE), Vec::new());
                layout.pack(PairCount { key, count: 9 }, &mut records);
                let pairs = records.iter().map(|&record| layout.unpack(record));
                assert_eq!(pairs.clone().map(|pair| pair.count).sum::<u32>(), 9);
                assert!(pairs.clone().all(|pair| word_of(pair.key) == 7));
                assert!(
                    pairs
                        .clone()
                        .all(|pair| feature_of(bucket.into(), pair.key) == FeatureId { role, context: 0xABCDE })
                );
            }
        }
    }
}
