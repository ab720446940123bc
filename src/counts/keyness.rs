use super::{Counts, Significance};

/// A word's count in a corpus of some size.
#[derive(Clone, Copy)]
pub struct Frequency {
    pub count: u64,
    pub tokens: u64,
}

/// How typical a word is of one corpus against another (Rayson and Garside 2000; Hardie 2014).
#[derive(Clone, Copy, Debug)]
pub struct Keyness {
    /// G², negative for a word that is rarer here.
    pub log_likelihood: f32,
    pub log_ratio: f32,
}

impl Keyness {
    pub fn of(here: Frequency, reference: Frequency) -> Self {
        let (word, all) = ((here.count + reference.count) as f64, (here.tokens + reference.tokens) as f64);
        let counts = Counts { pair: here.count as f64, word, feature: here.tokens as f64, all };
        let rate = |it: Frequency| (it.count as f64).max(0.5) / it.tokens.max(1) as f64;
        Self {
            log_likelihood: Significance::LogLikelihood.score(counts).0 as f32,
            log_ratio: (rate(here) / rate(reference)).log2() as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keyness_matches_a_worked_example() {
        // Expected counts are 20 and 40, so G² is close to 2 · (40 ln 2 + 20 ln ½).
        let keyness =
            Keyness::of(Frequency { count: 40, tokens: 1_000_000 }, Frequency { count: 20, tokens: 2_000_000 });
        assert!((keyness.log_likelihood - 40.0 * 2f32.ln()).abs() < 0.01);
        assert_eq!(keyness.log_ratio, 2.0);
    }
}
