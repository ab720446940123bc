//! Whether groups of independent items differ in how they fall into some classes.

/// A class or a group with fewer items is too small for the approximation below, and is left out.
const LEAST_ITEMS: u32 = 5;

/// What a table of counts says against chance.
#[derive(Clone, Copy, Debug)]
pub struct Divergence {
    statistic: f64,
    freedom: f64,
    items: f64,
}

impl Divergence {
    /// `table` has a row for each group and a column for each class. None if fewer than two of either are large enough.
    pub fn of(table: &[Vec<u32>]) -> Option<Self> {
        let rows: Vec<&Vec<u32>> = table.iter().filter(|row| row.iter().sum::<u32>() >= LEAST_ITEMS).collect();
        let column_total = |column: usize| rows.iter().map(|row| row[column]).sum::<u32>();
        let columns: Vec<(usize, u32)> =
            (0..rows.first()?.len()).map(|it| (it, column_total(it))).filter(|it| it.1 >= LEAST_ITEMS).collect();
        let items = f64::from(columns.iter().map(|column| column.1).sum::<u32>());
        let (mut pearson, mut ratio) = (0.0, 0.0);
        for row in &rows {
            let total = f64::from(columns.iter().map(|&(column, _)| row[column]).sum::<u32>());
            for &(column, of_class) in columns.iter().filter(|_| total > 0.0) {
                let (seen, expected) = (f64::from(row[column]), total * f64::from(of_class) / items);
                pearson += (seen - expected).powi(2) / expected;
                ratio += if seen > 0.0 { 2.0 * seen * (seen / expected).ln() } else { 0.0 };
            }
        }
        let freedom = ((rows.len() - 1) * columns.len().saturating_sub(1)) as f64;
        // On sparse tables each of the two is too eager where the other is not.
        (freedom > 0.0).then_some(Self { statistic: f64::min(pearson, ratio), freedom, items })
    }

    /// The effect size w of what exceeds a statistic that chance reaches with at most the probability `level`.
    pub fn beyond_chance(&self, level: f64) -> Option<f64> {
        // Abramowitz and Stegun 26.2.22 for the normal quantile, and Wilson and Hilferty for that of chi-squared.
        let t = (-2.0 * level.ln()).sqrt();
        let normal = t - (2.30753 + 0.27061 * t) / (1.0 + 0.99229 * t + 0.04481 * t * t);
        let variance = 2.0 / (9.0 * self.freedom);
        let critical = self.freedom * (1.0 - variance + normal * variance.sqrt()).powi(3);
        (self.statistic > critical).then(|| ((self.statistic - critical) / self.items).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_table_exceeds_the_critical_value_of_the_books() {
        // Each cell is 10 from the expected 20, so chi-squared is 20, and the critical value for 5% is 3.84.
        let found = Divergence::of(&[vec![30, 10, 1], vec![10, 30, 0], vec![1, 1, 1]]).unwrap();
        assert!((found.beyond_chance(0.05).unwrap() - ((20.0 - 3.84) / 80.0f64).sqrt()).abs() < 0.005);
        assert!(found.beyond_chance(1e-7).is_none() && Divergence::of(&[vec![30, 10]]).is_none());
    }

    #[test]
    fn chance_passes_no_more_often_than_the_level_allows() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut passes = |_: &u32| {
            let mut table = vec![vec![0; 3]; rng.usize(2..12)];
            for _ in 0..rng.usize(20..200) {
                let group = rng.usize(..table.len());
                table[group][[0, 0, 0, 0, 0, 0, 1, 1, 2][rng.usize(..9)]] += 1;
            }
            Divergence::of(&table).and_then(|found| found.beyond_chance(0.01)).is_some()
        };
        assert!((0..3000).filter(&mut passes).count() <= 30);
    }
}
