//! How similar two words are, by the vectors of their senses (Reisinger and Mooney 2010).

use super::{add_scaled, cosine};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SenseSimilarity {
    /// The cosine of the closest two senses
    #[default]
    MaxSim,
    /// The mean cosine of all pairs of senses
    AvgSim,
    /// The cosine of the two senses that fit their contexts best
    MaxSimC,
    /// The mean cosine, with each sense weighed by how well it fits its context
    AvgSimC,
    /// The cosine of the words' mean senses
    GlobalSim,
}

/// A word's senses, each with how well it fits the word's context, which is not negative.
pub type SenseSet<'a> = [(&'a [f32], f32)];

impl SenseSimilarity {
    pub fn needs_contexts(self) -> bool {
        matches!(self, Self::MaxSimC | Self::AvgSimC)
    }

    /// None if a word has no sense.
    pub fn of(self, first: &SenseSet, second: &SenseSet) -> Option<f32> {
        let pairs = || first.iter().flat_map(|a| second.iter().map(move |b| (cosine(a.0, b.0), a.1 * b.1)));
        let (best, other_best) = (fittest(first)?, fittest(second)?);
        let weights: f32 = pairs().map(|(_, weight)| weight).sum();
        Some(match self {
            Self::MaxSim => pairs().map(|(cosine, _)| cosine).fold(f32::MIN, f32::max),
            Self::AvgSimC if weights > 0.0 => pairs().map(|(cosine, weight)| cosine * weight).sum::<f32>() / weights,
            Self::AvgSim | Self::AvgSimC => pairs().map(|(cosine, _)| cosine).sum::<f32>() / pairs().count() as f32,
            Self::MaxSimC => cosine(best, other_best),
            Self::GlobalSim => cosine(&sum(first), &sum(second)),
        })
    }
}

/// The first wins a tie.
fn fittest<'a>(senses: &SenseSet<'a>) -> Option<&'a [f32]> {
    senses.iter().min_by(|a, b| b.1.total_cmp(&a.1)).map(|sense| sense.0)
}

fn sum(senses: &SenseSet) -> Vec<f32> {
    let mut sum = vec![0.0; senses[0].0.len()];
    senses.iter().for_each(|sense| add_scaled(&mut sum, 1.0, sense.0));
    sum
}

#[cfg(test)]
mod tests {
    use super::SenseSimilarity::*;

    #[test]
    fn a_worked_example() {
        let (bank, shore) = ([(&[1.0, 0.0][..], 3.0), (&[0.0, 1.0], 1.0)], [(&[0.0, 2.0][..], 1.0)]);
        let found = [MaxSim, AvgSim, MaxSimC, AvgSimC, GlobalSim].map(|measure| measure.of(&bank, &shore).unwrap());
        assert_eq!(found, [1.0, 0.5, 0.0, 0.25, 0.5f32.sqrt()]);
        assert_eq!(MaxSim.of(&bank, &[]), None);
    }
}
