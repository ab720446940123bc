//! A linear classifier over hashed features, with a byte a weight so that it stays in the cache.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Hashes up to five values, in order. Being linear, it lets features share their products.
#[inline(always)]
pub fn combine<const N: usize>(atoms: [u32; N]) -> u32 {
    const FACTORS: [u32; 5] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F, 0x1656_67B1];
    let mut sum = 0u32;
    for at in 0..N {
        sum = sum.wrapping_add(atoms[at].wrapping_mul(FACTORS[at]));
    }
    sum
}

/// An array with a hash for each list of values, which also depends on where the list is in the array.
macro_rules! features {
    ($([$($atom:expr),*]),* $(,)?) => {
        $crate::text::weights::scatter([$($crate::text::weights::combine([$($atom),*])),*])
    };
}
pub(super) use features;

#[inline(always)]
pub fn scatter<const F: usize>(mut sums: [u32; F]) -> [u32; F] {
    for (at, sum) in sums.iter_mut().enumerate() {
        let salted = sum.wrapping_add(((F << 8 | at) as u32).wrapping_mul(0x7FEB_352D));
        *sum = (salted ^ salted >> 15).wrapping_mul(0x846C_A68B);
    }
    sums
}

/// A feature's row among `2^bits`, and the byte that tells it from others that map there.
#[inline(always)]
pub fn locate(feature: u32, bits: u32) -> (usize, i8) {
    ((feature >> (32 - bits)) as usize, (feature >> 4) as i8)
}

/// A row holds one feature's weights for up to `N - 1` classes, and last its check byte.
pub struct Weights<const N: usize> {
    /// A power of two of them, and at least two.
    rows: Vec<[i8; N]>,
}

impl<const N: usize> Weights<N> {
    pub fn new(rows: Vec<[i8; N]>) -> Option<Self> {
        (rows.len().is_power_of_two() && (2..=1 << 24).contains(&rows.len())).then_some(Self { rows })
    }

    /// Adds the features' weights to `scores`, whose last lane means nothing.
    #[inline(always)]
    pub fn add<const F: usize>(&self, features: &[u32; F], mut scores: [i16; N]) -> [i16; N] {
        let bits = self.rows.len().ilog2();
        for &feature in features {
            let (at, check) = locate(feature, bits);
            let row = &self.rows[at];
            // Whether a feature is known cannot be predicted, so this must not be a branch.
            let row = std::hint::select_unpredictable(row[N - 1] == check, row, &[0; N]);
            for lane in 0..N {
                scores[lane] = scores[lane].wrapping_add(row[lane].into());
            }
        }
        scores
    }
}

/// The first of the best among the first `classes` scores.
#[inline(always)]
pub fn best<const N: usize>(scores: &[i16; N], classes: usize) -> usize {
    let keys =
        (0..N).map(|lane| if lane < classes { i32::from(scores[lane]) << 8 | 255 - lane as i32 } else { i32::MIN });
    255 - (keys.fold(i32::MIN, i32::max) & 255) as usize
}

impl<const N: usize> Serialize for Weights<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.rows))
    }
}

impl<'de, const N: usize> Deserialize<'de> for Weights<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = bytemuck::try_cast_slice(<&[u8]>::deserialize(deserializer)?).ok();
        rows.and_then(|rows| Self::new(rows.to_vec())).ok_or_else(|| D::Error::custom("a table has a wrong size"))
    }
}
