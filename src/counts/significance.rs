use sensemill_text::Relation;
use serde::{Deserialize, Serialize};

use super::feature::{Dependency, Role};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Significance {
    /// The count times the PMI.
    Lmi,
    /// log2(n(w,f) · N / (n(w) · n(f))).
    Pmi,
    /// Dunning's G², negative for a pair that is rarer than chance.
    LogLikelihood,
}

/// The counts of a pair, its word, its feature and all pairs, before any pruning.
#[derive(Clone, Copy)]
pub struct Counts {
    pub pair: f64,
    pub word: f64,
    pub feature: f64,
    pub all: f64,
}

impl Counts {
    #[inline]
    pub fn pmi(self) -> f64 {
        (self.pair * self.all / (self.word * self.feature)).log2()
    }

    fn g_squared(self) -> f64 {
        let Self { pair, word, feature, all } = self;
        let term =
            |seen: f64, row: f64, column: f64| if seen > 0.0 { seen * (seen * all / (row * column)).ln() } else { 0.0 };
        2.0 * (term(pair, word, feature)
            + term(word - pair, word, all - feature)
            + term(feature - pair, all - word, feature)
            + term(all - word - feature + pair, all - word, all - feature))
    }
}

impl Significance {
    /// The pair's score, and its PMI.
    #[inline]
    pub fn score(self, counts: Counts) -> (f64, f64) {
        let pmi = counts.pmi();
        let score = match self {
            Self::Lmi => counts.pair * pmi,
            Self::Pmi => pmi,
            Self::LogLikelihood => counts.g_squared().copysign(pmi),
        };
        (score, pmi)
    }
}

/// A pair's weight in a cosine. The root keeps a few strong features from outweighing many fair ones, and PMI is capped
/// as more than this only marks a rare feature.
#[inline]
pub fn association(count: f32, pmi: f32) -> f32 {
    (pmi.clamp(0.0, 10.0) * (1.0 + count).log2()).sqrt()
}

/// How much a feature says of its word's meaning, by its relation. What is done to a thing says most; the nouns that it
/// modifies mostly tell its topic.
#[inline]
pub fn relation_weight(feature: &str) -> f32 {
    let [compound, object] = [Relation::Compound, Relation::Obj].map(Dependency::from);
    let weights = [(Role::Head(compound), 0.6), (Role::Dependent(compound), 0.8), (Role::Head(object), 1.25)];
    weights.into_iter().find(|(role, _)| role.word_in(feature).is_some()).map_or(1.0, |it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_worked_examples() {
        let counts = Counts { pair: 8.0, word: 16.0, feature: 32.0, all: 512.0 };
        assert_eq!(Significance::Lmi.score(counts), (24.0, 3.0));
        assert_eq!(Significance::Pmi.score(counts).0, 3.0);
        // "the swiss" in table 2 of Dunning (1993).
        let swiss = Counts { pair: 110.0, word: 2552.0, feature: 221.0, all: 31777.0 };
        assert!((Significance::LogLikelihood.score(swiss).0 - 270.72).abs() < 0.01);
        assert!(Significance::LogLikelihood.score(Counts { pair: 1.0, ..swiss }).0 < 0.0);
    }
}
