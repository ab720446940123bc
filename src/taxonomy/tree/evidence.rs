//! What speaks for one term being a kind of another.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    /// How often patterns joined the two.
    pub count: f32,
    /// The part of that count which comes from the user's evidence or from WordNet, and so was not denoised.
    pub given: f32,
    /// Their score among the denoised hypernyms.
    pub denoised: f32,
    /// 1 over the hypernym's rank among the labels of a class that holds the hyponym.
    pub class: f32,
}

/// By hyponym and then hypernym.
#[derive(Default)]
pub struct Evidence(BTreeMap<[u32; 2], Support>);

impl Evidence {
    /// Counts add up, and of two scores the better stands. No term is a kind of itself.
    pub fn add(&mut self, pair: [u32; 2], more: Support) {
        if pair[0] != pair[1] {
            let support = self.0.entry(pair).or_default();
            (support.count, support.given) = (support.count + more.count, support.given + more.given);
            (support.denoised, support.class) = (support.denoised.max(more.denoised), support.class.max(more.class));
        }
    }

    /// Of a pair that was found both ways, keeps the way that the user gave, or else the likelier, or else the more
    /// frequent. If they are level it keeps neither.
    pub fn antisymmetric(self) -> Self {
        let strength = |support: &Support| (support.given, support.denoised, support.count, support.class);
        let prevails = |&([narrow, broad], own): &([u32; 2], Support)| {
            self.0.get(&[broad, narrow]).is_none_or(|reverse| strength(reverse) < strength(&own))
        };
        Self(self.pairs().filter(prevails).collect())
    }

    pub fn pairs(&self) -> impl Iterator<Item = ([u32; 2], Support)> {
        self.0.iter().map(|(&pair, &support)| (pair, support))
    }

    pub fn hypernyms_of(&self, term: u32) -> impl Iterator<Item = (u32, Support)> + Clone {
        self.0.range([term, 0]..=[term, u32::MAX]).map(|(pair, &support)| (pair[1], support))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_leaves_no_loop_and_no_pair_both_ways() {
        let mut evidence = Evidence::default();
        for (pair, count) in [([0, 1], 2.0), ([1, 0], 3.0), ([0, 1], 2.0), ([2, 2], 9.0), ([2, 3], 1.0), ([3, 2], 1.0)]
        {
            evidence.add(pair, Support { count, ..Support::default() });
        }
        assert_eq!(
            evidence.antisymmetric().pairs().map(|(pair, it)| (pair, it.count)).collect::<Vec<_>>(),
            [([0, 1], 4.0)]
        );
    }
}
