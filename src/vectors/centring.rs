use sensemill_table::Matrix;

use super::add_scaled;

/// The mean of fewer would take away much of what each has of its own.
const LEAST_ROWS: usize = 100;

/// Takes from each of `rows` the mean of those that are typical. Skip-gram gives all words one strong direction, which
/// is strongest in rare ones and makes them each other's neighbours (Mu and Viswanath 2018).
pub fn centre(matrix: &mut Matrix, rows: &[u32], is_typical: impl Fn(u32) -> bool) {
    let typical: Vec<u32> = rows.iter().copied().filter(|&row| is_typical(row)).collect();
    if typical.len() >= LEAST_ROWS {
        let mut mean = vec![0.0; matrix.dimensions()];
        typical.iter().for_each(|&row| add_scaled(&mut mean, 1.0 / typical.len() as f32, matrix.row(row)));
        rows.iter().for_each(|&row| add_scaled(matrix.row_mut(row), -1.0, &mean));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_given_rows_move_and_only_by_the_typical_ones() {
        let mut matrix = Matrix::from_rows(1, (0..131).map(|row| [if row < 128 { 2.0 } else { 7.0 }])).unwrap();
        centre(&mut matrix, &Vec::from_iter(0..130), |row| row < 128);
        assert_eq!(matrix[127..], [0.0, 5.0, 5.0, 7.0]);
    }
}
