//! Evens out the directions in which uses spread. A few broad topics would otherwise decide every cosine.

use super::vector::{DIMENSIONS, Vector, ZERO, add, dot};

/// Added to the variance in each direction, beside a mean of 1, so that those which hold only noise do not grow.
const SHRINKAGE: f32 = 0.5;

/// The Cholesky factor of the covariance, by rows.
pub struct Whitening(Vec<Vector>);

impl Whitening {
    pub fn of(points: &[Vector]) -> Self {
        let (mut mean, mut covariance) = (ZERO, vec![ZERO; DIMENSIONS]);
        points.iter().for_each(|point| add(&mut mean, (points.len() as f32).recip(), point));
        for &(mut point) in points {
            add(&mut point, -1.0, &mean);
            covariance.iter_mut().zip(point).for_each(|(row, value)| add(row, value, &point));
        }
        let variance = ((0..DIMENSIONS).map(|at| covariance[at][at]).sum::<f32>() / DIMENSIONS as f32).max(1e-9);
        let mut rows: Vec<Vector> = Vec::with_capacity(DIMENSIONS);
        for (at, own) in covariance.iter().enumerate() {
            let mut row = solved(&rows, &own.map(|value| value / variance));
            row[at] = (own[at] / variance + SHRINKAGE - dot(&row, &row)).sqrt();
            rows.push(row);
        }
        Self(rows)
    }

    pub fn apply(&self, vector: &Vector) -> Vector {
        solved(&self.0, vector)
    }
}

/// The x whose products with the rows of a lower triangle are the first of `values`.
fn solved(rows: &[Vector], values: &Vector) -> Vector {
    let mut found = ZERO;
    for (at, row) in rows.iter().enumerate() {
        found[at] = (values[at] - dot(row, &found)) / row[at];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_direction_shrinks_by_the_root_of_its_variance() {
        let in_plane = |x: f32, y: f32| std::array::from_fn(|at| [x, y].get(at).copied().unwrap_or(0.0));
        // Of the variance, nine tenths lie along one diagonal and a tenth along the other.
        let points = [(3.0, 3.0), (-3.0, -3.0), (1.0, -1.0), (-1.0, 1.0)].map(|(x, y)| in_plane(x + 5.0, y));
        let whitening = Whitening::of(&points);
        let [wide, narrow] = [in_plane(1.0, 1.0), in_plane(1.0, -1.0)].map(|it| whitening.apply(&it));
        for (vector, share) in [(wide, 0.9), (narrow, 0.1)] {
            let expected = 2.0 / (share * DIMENSIONS as f32 + SHRINKAGE);
            assert!((dot(&vector, &vector) / expected - 1.0).abs() < 1e-3);
        }
        assert!(dot(&wide, &narrow).abs() < 1e-4);
        assert!(Whitening::of(&[]).apply(&wide).iter().all(|value| value.is_finite()));
    }
}
