//! Counting strings across tasks in bounded memory. A key has `N` counters.

use std::ops::Range;

use sensemill_base::{Grouped, Interner, Result, Strings};

use super::{Shuffle, ShuffleWriter};

/// Keys are bucketed by their first two bytes, so a range of buckets is a range of the sorted keys.
fn bucket(key: &str) -> u32 {
    let byte = |index| u32::from(key.as_bytes().get(index).copied().unwrap_or(0));
    byte(0) << 8 | byte(1)
}

/// One task's counts. A key may be added more than once.
#[derive(Default)]
pub struct TallyWriter<const N: usize> {
    keys: Strings,
    counts: Vec<[u32; N]>,
}

impl<const N: usize> TallyWriter<N> {
    /// `append` appends the key to the string that it is given.
    pub fn add(&mut self, counts: [u32; N], append: impl FnOnce(&mut String)) {
        self.keys.push_with(append);
        self.counts.push(counts);
    }

    pub fn spill(self, mut writer: ShuffleWriter) -> Result<()> {
        let bucketed: Vec<[u32; 2]> = self.keys.iter().zip(0..).map(|(key, id)| [bucket(key), id]).collect();
        let mut bytes = Vec::new();
        for (bucket, entries) in Grouped::new(&bucketed, |entry| entry[0]).groups() {
            bytes.clear();
            for &[_, id] in entries {
                bytes.extend(bytemuck::bytes_of(&self.counts[id as usize]));
                bytes.extend((self.keys[id].len() as u32).to_ne_bytes());
                bytes.extend(self.keys[id].as_bytes());
            }
            writer.append(bucket, &bytes)?;
        }
        writer.finish()
    }
}

/// The totals of a range of keys.
pub struct Tally<const N: usize> {
    pub keys: Interner,
    pub counts: Vec<[u64; N]>,
}

impl<const N: usize> Tally<N> {
    /// Ranges of keys, each a good size for one task.
    pub fn ranges(spilled: &Shuffle) -> Result<Vec<Range<u32>>> {
        spilled.ranges(8 << 20)
    }

    pub fn read(spilled: &Shuffle, range: Range<u32>) -> Result<Self> {
        let mut tally = Self { keys: Interner::default(), counts: Vec::new() };
        spilled.read(range, |mut bytes: &[u8]| {
            while let Some(header) = bytes.split_off(..4 * (N + 1)) {
                let mut numbers = header.as_chunks().0.iter().map(|&number| u32::from_ne_bytes(number));
                let key = bytes.split_off(..numbers.next_back().unwrap_or(0) as usize).unwrap_or_default();
                let id = tally.keys.intern(str::from_utf8(key).unwrap_or_default());
                tally.counts.resize(tally.keys.len(), [0; N]);
                tally.counts[id as usize].iter_mut().zip(numbers).for_each(|(total, count)| *total += u64::from(count));
            }
        })?;
        Ok(tally)
    }

    /// The keys with their totals, in byte order.
    pub fn sorted(&self) -> impl Iterator<Item = (&str, [u64; N])> {
        self.keys.sorted_ids().into_iter().map(|id| (&self.keys[id], self.counts[id as usize]))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn ranges_together_give_the_sorted_totals() {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let mut expected = BTreeMap::<String, [u64; 2]>::new();
        for task in 0..3 {
            let mut writer = TallyWriter::default();
            for _ in 0..500 {
                let key: String = (0..rng.usize(..4)).map(|_| ['a', 'b', ' ', 'я'][rng.usize(..4)]).collect();
                writer.add([1, task], |text| text.push_str(&key));
                let totals = expected.entry(key).or_default();
                *totals = [totals[0] + 1, totals[1] + u64::from(task)];
            }
            writer.spill(ShuffleWriter::create(folder.path().join(task.to_string())).unwrap()).unwrap();
        }
        let spilled = Shuffle::open(folder.path()).unwrap();
        let ranges = spilled.ranges(1000).unwrap();
        assert!(ranges.len() > 3);
        let tallies: Vec<Tally<2>> = ranges.into_iter().map(|range| Tally::read(&spilled, range).unwrap()).collect();
        let found: Vec<_> =
            tallies.iter().flat_map(Tally::sorted).map(|(key, totals)| (key.to_owned(), totals)).collect();
        assert_eq!(found, expected.into_iter().collect::<Vec<_>>());
    }
}
