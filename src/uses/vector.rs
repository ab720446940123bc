//! Short vectors of one length. Sums are taken in a fixed order, so every processor gives the same bits.

use bytemuck::{Pod, Zeroable};

pub const DIMENSIONS: usize = 96;
const LANES: usize = 16;

pub type Vector = [f32; DIMENSIONS];
pub const ZERO: Vector = [0.0; DIMENSIONS];

/// A vector in a quarter of the space.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Packed {
    scale: f32,
    values: [i8; DIMENSIONS],
}

impl Packed {
    pub fn new(vector: &Vector) -> Self {
        let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        Self { scale, values: vector.map(|value| (value / scale + 0.5f32.copysign(value)) as i8) }
    }

    pub fn unit(vector: Vector) -> Self {
        Self::new(&unit(vector))
    }

    /// With its values rounded to multiples of `step`, and its scale to eight bits, so that it compresses well.
    pub fn coarsened(&self, step: u8) -> Self {
        let step = f32::from(step);
        let values = self.values.map(|value| (f32::from(value) / step).round() as i8);
        // Rounding adds to the length, which would pass for a stronger cue or a tighter cluster.
        let square = |values: &[i8]| values.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>();
        let scale = self.scale * (square(&self.values) / square(&values).max(1.0)).sqrt();
        Self { scale: f32::from_bits((scale.to_bits() + 0x8000) & 0xFFFF_0000), values }
    }

    #[inline(always)]
    pub fn unpacked(&self) -> Vector {
        let mut vector = ZERO;
        self.add_to(&mut vector, 1.0);
        vector
    }

    #[inline(always)]
    pub fn add_to(&self, sum: &mut Vector, weight: f32) {
        let weight = weight * self.scale;
        for (sum, &value) in sum.iter_mut().zip(&self.values) {
            *sum += weight * f32::from(value);
        }
    }

    #[inline(always)]
    pub fn dot(&self, vector: &Vector) -> f32 {
        self.scale * sum_of(|at| f32::from(self.values[at]) * vector[at])
    }

    #[inline(always)]
    pub fn product(&self, other: &Self) -> f32 {
        let whole: i32 = self.values.iter().zip(&other.values).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        self.scale * other.scale * whole as f32
    }
}

#[inline(always)]
fn sum_of(term: impl Fn(usize) -> f32) -> f32 {
    let mut sums = [0.0; LANES];
    for start in 0..DIMENSIONS / LANES {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(start * LANES + lane);
        }
    }
    total(sums)
}

#[inline(always)]
fn total(sums: [f32; LANES]) -> f32 {
    // Seeing both loops, the compiler shapes the first after the second, a few lanes at a time, and it is five times slower.
    let sums = std::hint::black_box(sums);
    let eight: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

#[inline(always)]
pub fn dot(a: &Vector, b: &Vector) -> f32 {
    sum_of(|at| a[at] * b[at])
}

/// The same for any length.
#[inline(always)]
pub fn long_dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>(), [0.0; LANES]);
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    total(sums) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// `sum += weight · vector`
#[inline(always)]
pub fn add(sum: &mut Vector, weight: f32, vector: &Vector) {
    for at in 0..DIMENSIONS {
        sum[at] += weight * vector[at];
    }
}

#[inline(always)]
pub fn scale(vector: &mut Vector, factor: f32) {
    for value in vector {
        *value *= factor;
    }
}

/// What gives a vector of this squared length unit length; 0 for one of zeros.
#[inline(always)]
pub fn to_unit(square: f32) -> f32 {
    if square > 1e-20 { square.sqrt().recip() } else { 0.0 }
}

pub fn unit(mut vector: Vector) -> Vector {
    let factor = to_unit(dot(&vector, &vector));
    scale(&mut vector, factor);
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_products_agree_with_a_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(1);
        let [a, b]: [Vector; 2] = [(); 2].map(|()| std::array::from_fn(|_| rng.f32() - 0.5));
        let plain: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
        assert!((dot(&a, &b) - plain).abs() < 1e-5 && (Packed::new(&a).dot(&b) - plain).abs() < 0.02);
        assert!((Packed::new(&a).product(&Packed::new(&b)) - plain).abs() < 0.03);
        assert_eq!((Packed::new(&ZERO).unpacked(), unit(ZERO)), (ZERO, ZERO));
    }
}
