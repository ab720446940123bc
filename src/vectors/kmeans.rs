//! Lloyd's k-means, by matrix products.

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_table::Matrix;

use super::{add_scaled, dot, products};

const POINTS_PER_PRODUCT: usize = 256;

/// The centroids of at most `k` clusters, starting from points drawn at random.
pub fn kmeans(points: &Matrix, k: usize, rounds: usize, rng: &mut fastrand::Rng) -> Result<Matrix> {
    let seeds = rng.choose_multiple(0..points.rows() as u32, k);
    let mut centroids = Matrix::from_rows(points.dimensions(), seeds.iter().map(|&seed| points.row(seed)))?;
    let mut clusters = Vec::new();
    for _ in 0..rounds {
        let before = std::mem::replace(&mut clusters, nearest_centroids(points, &centroids));
        if before == clusters {
            break;
        }
        let mut sizes = vec![0u32; centroids.rows()];
        clusters.iter().for_each(|&cluster| sizes[cluster as usize] += 1);
        // A cluster that has lost its points keeps its place.
        (0..).zip(&sizes).filter(|(_, size)| **size > 0).for_each(|(cluster, _)| centroids.row_mut(cluster).fill(0.0));
        for (point, &cluster) in points.each_row().zip(&clusters) {
            add_scaled(centroids.row_mut(cluster), 1.0 / sizes[cluster as usize] as f32, point);
        }
    }
    Ok(centroids)
}

/// For each row of `points`, the centroid at the least Euclidean distance.
pub fn nearest_centroids(points: &[f32], centroids: &Matrix) -> Vec<u32> {
    let dimensions = centroids.dimensions();
    let half_squares: Vec<f32> = centroids.each_row().map(|centroid| dot(centroid, centroid) / 2.0).collect();
    let nearest = |products: &[f32]| {
        let distances = half_squares.iter().zip(products).map(|(half_square, product)| half_square - product);
        (0..).zip(distances).fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
    };
    let assign = |points: &[f32]| {
        let mut all = Vec::new();
        products(points, centroids, dimensions, &mut all);
        all.chunks(centroids.rows()).map(nearest).collect::<Vec<u32>>()
    };
    points.par_chunks(POINTS_PER_PRODUCT * dimensions).flat_map_iter(assign).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_groups_get_their_means() {
        let points = Matrix::from_rows(1, [0.0, 1.0, 2.0, 10.0, 12.0].chunks(1)).unwrap();
        for seed in 0..5 {
            let mut means = kmeans(&points, 2, 20, &mut fastrand::Rng::with_seed(seed)).unwrap().to_vec();
            means.sort_by(f32::total_cmp);
            assert_eq!(means, [1.0, 11.0]);
        }
    }
}
