//! The two loops in which annotation spends most of its time.
//!
//! The compiler vectorizes them badly for x86-64, so they have AVX2 twins, which give the same integers.

/// Aligned, so that no load straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Lanes<T, const H: usize>(pub [T; H]);

pub type Sums<const H: usize> = Lanes<i16, H>;

impl<const H: usize> Sums<H> {
    pub const ZERO: Self = Self([0; H]);
}

/// The positions of the set bits.
#[inline(always)]
pub fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// This many rows are added as bytes before their sum is widened, which `MAX_WEIGHT` makes safe.
const GROUP: usize = 4;
pub const MAX_WEIGHT: i8 = i8::MAX / GROUP as i8;

#[inline]
pub fn add_rows<const H: usize, const F: usize>(table: &[Lanes<i8, H>], rows: &[u16; F], sums: &mut Sums<H>) {
    const { assert!(F.is_multiple_of(GROUP) && H.is_multiple_of(32)) };
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::add_rows(table, rows, sums) };
    }
    portable::add_rows(table, rows, sums);
}

/// The class with the greatest dot product with the positive sums, among the bits of `choices`. The first wins a tie.
#[inline]
pub fn choose<const H: usize>(classes: &[Lanes<i16, H>], sums: &Sums<H>, choices: u64) -> usize {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::choose(classes, sums, choices) };
    }
    portable::choose(classes, sums, choices)
}

mod portable {
    use super::*;

    pub fn add_rows<const H: usize>(table: &[Lanes<i8, H>], rows: &[u16], sums: &mut Sums<H>) {
        for &row in rows {
            sums.0.iter_mut().zip(table[usize::from(row)].0).for_each(|(sum, weight)| *sum += i16::from(weight));
        }
    }

    pub fn choose<const H: usize>(classes: &[Lanes<i16, H>], sums: &Sums<H>, choices: u64) -> usize {
        let score = |class: usize| -> i32 {
            sums.0.iter().zip(classes[class].0).map(|(&sum, weight)| i32::from(sum.max(0)) * i32::from(weight)).sum()
        };
        members(choices).min_by_key(|&class| -score(class)).expect("there is a choice")
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_slice, cast_slice_mut};

    use super::{GROUP, Lanes, Sums};

    #[target_feature(enable = "avx2")]
    pub fn add_rows<const H: usize, const F: usize>(table: &[Lanes<i8, H>], rows: &[u16; F], sums: &mut Sums<H>) {
        // A copy, which can stay in registers.
        let mut totals = *sums;
        for group in rows.as_chunks::<GROUP>().0 {
            let row = |at: usize| cast_slice::<i8, __m256i>(&table[usize::from(group[at])].0);
            let (a, b, c, d) = (row(0), row(1), row(2), row(3));
            for (at, [low, high]) in cast_slice_mut::<i16, [__m256i; 2]>(&mut totals.0).iter_mut().enumerate() {
                let bytes = _mm256_add_epi8(_mm256_add_epi8(a[at], b[at]), _mm256_add_epi8(c[at], d[at]));
                *low = _mm256_add_epi16(*low, _mm256_cvtepi8_epi16(_mm256_castsi256_si128(bytes)));
                *high = _mm256_add_epi16(*high, _mm256_cvtepi8_epi16(_mm256_extracti128_si256::<1>(bytes)));
            }
        }
        *sums = totals;
    }

    #[target_feature(enable = "avx2")]
    pub fn choose<const H: usize>(classes: &[Lanes<i16, H>], sums: &Sums<H>, mut choices: u64) -> usize {
        let products = |class: u32| {
            let mut total = _mm256_setzero_si256();
            for (&sums, &weights) in cast_slice(&sums.0).iter().zip(cast_slice(&classes[class as usize].0)) {
                let active = _mm256_max_epi16(sums, _mm256_setzero_si256());
                total = _mm256_add_epi32(total, _mm256_madd_epi16(active, weights));
            }
            total
        };
        let (first, mut best) = (choices.trailing_zeros(), i64::MIN);
        // Four classes share one horizontal sum. The first choice fills the gaps in the last four.
        while choices != 0 {
            let mut four = [first; 4];
            for class in &mut four {
                *class = std::hint::select_unpredictable(choices == 0, first, choices.trailing_zeros());
                choices &= choices.wrapping_sub(1);
            }
            let pair = |at: usize| _mm256_hadd_epi32(products(four[at]), products(four[at + 1]));
            let [low, high]: [__m128i; 2] = cast(_mm256_hadd_epi32(pair(0), pair(2)));
            for (score, class) in cast::<_, [i32; 4]>(_mm_add_epi32(low, high)).into_iter().zip(four) {
                best = best.max(i64::from(score) << 8 | i64::from(255 - class));
            }
        }
        255 - (best & 255) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn the_fast_kernels_agree_with_the_plain_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table: Vec<Lanes<i8, 64>> =
            (0..8).map(|_| Lanes(from_fn(|_| rng.i8(-MAX_WEIGHT..=MAX_WEIGHT)))).collect();
        table.extend([Lanes([MAX_WEIGHT; 64]), Lanes([-MAX_WEIGHT; 64])].repeat(4));
        // Each class has a twin, so there are ties.
        let classes = (0..21).map(|_| Lanes(from_fn(|_| rng.i16(-127..=127)))).collect::<Vec<_>>().repeat(2);
        for _ in 0..2000 {
            let rows: [u16; 12] = from_fn(|_| rng.u16(..16));
            let (mut fast, mut plain) = (Lanes([7; 64]), Lanes([7; 64]));
            add_rows(&table, &rows, &mut fast);
            portable::add_rows(&table, &rows, &mut plain);
            assert_eq!(fast.0, plain.0);
            let choices = rng.u64(..1 << 42) & rng.u64(..) | 1 << rng.u32(..42);
            assert_eq!(choose(&classes, &fast, choices), portable::choose(&classes, &plain, choices));
        }
    }
}
