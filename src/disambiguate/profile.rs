use bytes::Bytes;

/// A profile while its features are gathered.
pub struct Draft {
    senses: usize,
    keys: Vec<u32>,
    /// For each key, a weight for each sense.
    weights: Vec<f32>,
}

impl Draft {
    pub fn new(senses: usize) -> Self {
        Self { senses, keys: Vec::new(), weights: Vec::new() }
    }

    /// Takes a weight for each sense. Those of a repeated key add up.
    pub fn add(&mut self, key: u32, weights: impl IntoIterator<Item = f32>) {
        self.keys.push(key);
        self.weights.extend(weights);
    }

    /// The same for a feature that speaks for one sense only.
    pub fn add_for(&mut self, sense: usize, key: u32, weight: f32) {
        self.add(key, (0..self.senses).map(|other| if other == sense { weight } else { 0.0 }));
    }

    /// Gives each sense's weights unit length, so that overlaps compare as cosines do.
    pub fn normalize(&mut self) {
        for sense in 0..self.senses {
            let squares: f32 = self.weights.iter().skip(sense).step_by(self.senses).map(|it| it * it).sum();
            let length = squares.sqrt().max(f32::MIN_POSITIVE);
            self.weights.iter_mut().skip(sense).step_by(self.senses).for_each(|weight| *weight /= length);
        }
    }

    pub fn finish(self) -> Profile {
        let mut rows: Vec<u64> = self.keys.iter().zip(0..).map(|(&key, row)| u64::from(key) << 32 | row).collect();
        rows.sort_unstable();
        let (mut keys, mut sums) = (Vec::new(), Vec::new());
        for same in rows.chunk_by(|a, b| a >> 32 == b >> 32) {
            let sum =
                |sense| same.iter().map(|&row| self.weights[row as u32 as usize * self.senses + sense]).sum::<f32>();
            keys.push((same[0] >> 32) as u32);
            sums.extend((0..self.senses).map(sum));
        }
        Profile::new(self.senses, &keys, &sums)
    }
}

/// How much each feature speaks for each sense of one word. It is used as it is stored.
///
/// Keys are hashes, so equal slices of their range hold a few each. The bytes are little-endian: the unit of the weights,
/// the number of slices, the record at which each slice starts and the last ends, and then the records. One is the low
/// half of a key, and a byte for each sense: the root of its weight, as weights span several orders of magnitude.
#[derive(Debug, PartialEq)]
pub struct Profile {
    bytes: Bytes,
    unit: f32,
    slices: usize,
    record_bytes: usize,
}

const KEYS_PER_SLICE: usize = 6;
const HEAD_NUMBERS: usize = 2;
const KEY_BYTES: usize = 2;

fn slice_of(key: u32, slices: usize) -> usize {
    ((u64::from(key) * slices as u64) >> 32) as usize
}

impl Profile {
    /// The keys rise.
    fn new(senses: usize, keys: &[u32], weights: &[f32]) -> Self {
        let (slices, unit) = (keys.len() / KEYS_PER_SLICE + 1, weights.iter().copied().fold(1e-20, f32::max) / 65025.0);
        let mut starts = vec![0u32; slices + 1];
        keys.iter().for_each(|&key| starts[slice_of(key, slices) + 1] += 1);
        (1..=slices).for_each(|slice| starts[slice] += starts[slice - 1]);
        let mut bytes: Vec<u8> =
            [unit.to_bits(), slices as u32].into_iter().chain(starts).flat_map(u32::to_le_bytes).collect();
        for (&key, weights) in keys.iter().zip(weights.chunks(senses)) {
            bytes.extend((key as u16).to_le_bytes());
            bytes.extend(weights.iter().map(|weight| ((weight / unit).sqrt() + 0.5) as u8));
        }
        Self { bytes: bytes.into(), unit, slices, record_bytes: KEY_BYTES + senses }
    }

    /// None unless the bytes are a profile of so many senses.
    pub fn from_bytes(bytes: Bytes, senses: usize) -> Option<Self> {
        let numbers = bytes.as_chunks().0;
        let (unit, slices) = (f32::from_le_bytes(*numbers.first()?), u32::from_le_bytes(*numbers.get(1)?) as usize);
        let (records, record_bytes) =
            (u32::from_le_bytes(*numbers.get(HEAD_NUMBERS + slices)?) as usize, KEY_BYTES + senses);
        let is_whole = slices > 0 && bytes.len() == 4 * (HEAD_NUMBERS + slices + 1) + records * record_bytes;
        is_whole.then_some(Self { bytes, unit, slices, record_bytes })
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }

    /// The place among `keys` and the weights of each that the profile has. Each step is a loop of its own, so that the
    /// cache misses of different keys overlap.
    pub(super) fn find(&self, keys: impl Iterator<Item = u32> + Clone) -> Vec<(usize, Weights<'_>)> {
        let (head, records) = self.bytes.split_at(4 * (HEAD_NUMBERS + self.slices + 1));
        let starts = &head.as_chunks().0[HEAD_NUMBERS..];
        let start = |slice: usize| u32::from_le_bytes(starts[slice]) as usize * self.record_bytes;
        let records_of = |key| {
            let slice = slice_of(key, self.slices);
            records.get(start(slice)..start(slice + 1)).unwrap_or_default()
        };
        let slices: Vec<&[u8]> = keys.clone().map(records_of).collect();
        let ends = |slice: &&[u8]| slice.first().unwrap_or(&0) ^ slice.last().unwrap_or(&0);
        std::hint::black_box(slices.iter().map(ends).fold(0, |sum, ends| sum ^ ends));
        let mut found = Vec::with_capacity(slices.len());
        for (place, (key, mut rest)) in keys.zip(slices).enumerate() {
            while let Some((record, later)) = rest.split_at_checked(self.record_bytes) {
                if record[..KEY_BYTES] == (key as u16).to_le_bytes() {
                    found.push((place, Weights { roots: &record[KEY_BYTES..], unit: self.unit }));
                    break;
                }
                rest = later;
            }
        }
        found
    }
}

/// Those of one feature.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    roots: &'a [u8],
    unit: f32,
}

impl Weights<'_> {
    #[inline]
    pub fn of(self, sense: usize) -> f32 {
        f32::from(self.roots[sense]).powi(2) * self.unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_finds_exactly_its_keys_after_storing() {
        let mut rng = fastrand::Rng::with_seed(1);
        let keys: Vec<u32> = (0..300).map(|_| rng.u32(..)).chain([0, u32::MAX]).collect();
        let mut draft = Draft::new(2);
        for &key in &keys {
            draft.add(key, [(key % 7).pow(2) as f32, 25.0]);
            draft.add_for(1, key, 200.0);
        }
        let bytes = draft.finish().into_bytes();
        let profile = Profile::from_bytes(bytes.clone(), 2).unwrap();
        let found = profile.find(keys.iter().copied().chain([1]));
        let weights: Vec<_> =
            found.iter().map(|(_, weights)| [0, 1].map(|sense| weights.of(sense).round() as u32)).collect();
        assert_eq!(weights, keys.iter().map(|key| [(key % 7).pow(2), 225]).collect::<Vec<_>>());
        assert_eq!((Profile::from_bytes(bytes.slice(..99), 2), Profile::from_bytes(bytes, 3)), (None, None));
    }
}
