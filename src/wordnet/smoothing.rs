//! Most synsets occur two or three times in the text, which is too seldom for word2vec. So each gains the vector of its
//! own line, and the mean of all the lines that it occurs in.

use rayon::prelude::*;
use sensemill_base::Result;
use sensemill_table::Matrix;

use super::text::{Line, Origin, synsets};
use crate::vectors::{add_scaled, normalize};

/// A synset with this share of all tokens says next to nothing of its context.
const COMMON_SHARE: f32 = 0.01;
const LEAST_WEIGHT: f32 = 0.1;

/// For each synset, how much it says of its context, by its number of tokens.
pub fn informativeness(counts: &[u64]) -> Vec<f32> {
    let common = COMMON_SHARE * counts.iter().sum::<u64>() as f32;
    counts.iter().map(|&count| (common / count.max(1) as f32).ln().max(LEAST_WEIGHT)).collect()
}

/// `own` has a row for each synset, and `counts` its tokens in `lines`. A row's length becomes ln(1 + count): in
/// word2vec too it grows with the count, but not reliably.
pub fn smooth(mut own: Matrix, lines: &[Line], counts: &[u64]) -> Result<Matrix> {
    let (dimensions, weights) = (own.dimensions(), informativeness(counts));
    centre(&mut own, |_| 1.0);

    let mut of_lines = Matrix::zeroed(lines.len(), dimensions)?;
    of_lines.par_chunks_exact_mut(dimensions).zip(lines).for_each(|(sum, line)| {
        synsets(line).for_each(|synset| add_scaled(sum, weights[synset as usize], own.row(synset)));
    });
    centre(&mut of_lines, |_| 1.0);

    let mut smoothed = own;
    for is_part in [|origin| origin == Origin::Head, |_| true] {
        let mut part = sums_of_lines(lines, &of_lines, counts.len(), is_part)?;
        part.par_chunks_exact_mut(dimensions).for_each(normalize);
        add_scaled(&mut smoothed, 1.0, &part);
    }
    centre(&mut smoothed, |synset| counts[synset] as f32 * weights[synset]);
    for (row, &count) in smoothed.chunks_exact_mut(dimensions).zip(counts) {
        let length = (count as f32).ln_1p();
        row.iter_mut().for_each(|value| *value *= length);
    }
    Ok(smoothed)
}

/// For each synset, the sum of the lines in which it is a token of an origin that counts.
fn sums_of_lines(lines: &[Line], vectors: &Matrix, rows: usize, counts: fn(Origin) -> bool) -> Result<Matrix> {
    let mut sums = Matrix::zeroed(rows, vectors.dimensions())?;
    for (line, vector) in lines.iter().zip(vectors.each_row()) {
        let counted = line.iter().filter(|token| counts(token.origin)).filter_map(|token| token.synset);
        counted.for_each(|synset| add_scaled(sums.row_mut(synset), 1.0, vector));
    }
    Ok(sums)
}

/// Takes from the rows' directions what they have in common: their weighted mean.
fn centre(matrix: &mut Matrix, weight: impl Fn(usize) -> f32) {
    let dimensions = matrix.dimensions();
    matrix.par_chunks_exact_mut(dimensions).for_each(normalize);
    let (mut sum, total) = (vec![0.0; dimensions], (0..matrix.rows()).map(&weight).sum::<f32>());
    matrix.each_row().enumerate().for_each(|(index, row)| add_scaled(&mut sum, weight(index), row));
    matrix.par_chunks_exact_mut(dimensions).for_each(|row| {
        add_scaled(row, -1.0 / total, &sum);
        normalize(row);
    });
}
