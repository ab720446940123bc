//! A classifier with one hidden layer over sparse features, in small integers.
//!
//! Each feature has a row of `H` bytes. The rows of an example are summed, negative sums become zero, and a class
//! scores the dot product with its own row. There is no matrix product, which is what makes it fast.

mod kernels;

use sensemill_base::prefetch;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::kernels::{Lanes, MAX_WEIGHT, Sums, members};

/// Hashes up to three values, in order.
#[inline(always)]
pub fn combine<const N: usize>(atoms: [u32; N]) -> u32 {
    const FACTORS: [u32; 3] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D];
    let mut sum = 0u32;
    for at in 0..N {
        sum = sum.wrapping_add(atoms[at].wrapping_mul(FACTORS[at]));
    }
    sum
}

/// An array with a hash for each list of values, which also depends on where the list is in the array.
/// Lists that feed one network must differ in length.
macro_rules! features {
    ($([$($atom:expr),*]),* $(,)?) => {
        $crate::network::salt([$($crate::network::combine([$($atom),*])),*])
    };
}
pub(super) use features;

#[inline(always)]
pub fn salt<const F: usize>(mut hashes: [u32; F]) -> [u32; F] {
    let salts = const {
        let (mut salts, mut at) = ([0u32; F], 0);
        while at < F {
            let spread = ((F << 8 | at) as u32).wrapping_mul(0x7FEB_352D);
            salts[at] = (spread ^ spread >> 15).wrapping_mul(0x846C_A68B);
            at += 1;
        }
        salts
    };
    hashes.iter_mut().zip(salts).for_each(|(hash, salt)| *hash = hash.wrapping_add(salt));
    hashes
}

/// Lists of features start with those of words, whose rows are too many to stay in the cache.
const LEXICAL_FEATURES: usize = 16;
pub const SLOTS: usize = 1 << 17;

/// A feature's slot in the index, and the check that tells it from others that map there.
#[inline(always)]
pub fn locate(feature: u32) -> (usize, u16) {
    ((feature >> (32 - SLOTS.ilog2())) as usize, feature as u16)
}

pub struct Network<const H: usize> {
    /// For each slot, a row in the high half and a check in the low.
    index: Box<[u32; SLOTS]>,
    /// The first is zero, and stands for every unknown feature.
    rows: Vec<Lanes<i8, H>>,
    classes: Vec<Lanes<i16, H>>,
}

impl<const H: usize> Network<H> {
    /// `rows` has `H` weights for each of `features`, and `classes` has as many for each class.
    pub fn new(features: &[u32], rows: &[i8], classes: &[i8]) -> Option<Self> {
        if features.len() > u16::MAX.into()
            || rows.len() != features.len() * H
            || rows.iter().fold(0, |top, weight| weight.unsigned_abs().max(top)) > MAX_WEIGHT as u8
        {
            return None;
        }
        let mut index: Box<[u32; SLOTS]> = bytemuck::zeroed_box();
        for (&feature, row) in features.iter().zip(1u32..) {
            let (slot, check) = locate(feature);
            index[slot] = row << 16 | u32::from(check);
        }
        let rows = [[0; H]].iter().chain(rows.as_chunks().0).map(|&row| Lanes(row)).collect();
        Some(Self { index, rows, classes: classes.as_chunks().0.iter().map(|row| Lanes(row.map(i16::from))).collect() })
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// The features' rows, which start on their way into the cache.
    #[inline(always)]
    pub fn find<const F: usize>(&self, features: &[u32; F]) -> [u16; F] {
        // Whether a feature is known cannot be predicted. As a loop of its own, the test is a mask and not a branch.
        let mut entries = [0; F];
        entries.iter_mut().zip(features).for_each(|(entry, &feature)| *entry = self.index[locate(feature).0]);
        let entries = std::hint::black_box(&entries);
        let mut rows = [0; F];
        for ((row, &entry), &feature) in rows.iter_mut().zip(entries).zip(features) {
            *row = if entry as u16 == locate(feature).1 { (entry >> 16) as u16 } else { 0 };
        }
        for &row in &rows[..F.min(LEXICAL_FEATURES)] {
            prefetch(self.rows.as_ptr().wrapping_add(row as usize));
        }
        rows
    }

    #[inline]
    pub fn add<const F: usize>(&self, rows: &[u16; F], sums: &mut Sums<H>) {
        kernels::add_rows(&self.rows, rows, sums);
    }

    /// The best of `choices`, a set of bits that stand for the classes from `first` on.
    #[inline]
    pub fn choose(&self, sums: &Sums<H>, first: usize, choices: u64) -> usize {
        if choices.is_power_of_two() {
            return choices.ilog2() as usize;
        }
        kernels::choose(&self.classes[first..], sums, choices)
    }
}

impl<const H: usize> Serialize for Network<H> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut features = vec![0; self.rows.len()];
        for (entry, slot) in self.index.iter().zip(0u32..) {
            features[(entry >> 16) as usize] = slot << (32 - SLOTS.ilog2()) | entry & 0xFFFF;
        }
        let rows: Vec<u8> = self.rows[1..].iter().flat_map(|row| row.0).map(i8::cast_unsigned).collect();
        let classes: Vec<u8> = self.classes.iter().flat_map(|row| row.0).map(|weight| weight as u8).collect();
        (&features[1..], rows, classes).serialize(serializer)
    }
}

impl<'de, const H: usize> Deserialize<'de> for Network<H> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (features, rows, classes) = <(Vec<u32>, &[u8], &[u8])>::deserialize(deserializer)?;
        Self::new(&features, bytemuck::cast_slice(rows), bytemuck::cast_slice(classes))
            .ok_or_else(|| D::Error::custom("a table has a wrong size or weight"))
    }
}
