//! The measures of SemEval-2010 and RUSSE, for one sense an instance. Items weigh as their instances do.

use super::{System, best};
use crate::eval::Scores;
use crate::eval::clusters::paired;
use crate::eval::statistics::{Agreement, pairs_within, quotient, sizes};
use crate::formats::contexts::{Dataset, Instance, Task};

pub fn score(dataset: &Dataset, system: System) -> Scores {
    let mut sums = [0.0; 3];
    for item in dataset.items() {
        let labels = system(item);
        // As in the official scorer, the instances with no answer make one cluster.
        let system: Vec<_> = labels.iter().map(best).collect();
        let gold: Vec<_> = item.iter().map(|Instance { gold, .. }| best(gold)).collect();
        let sizes = sizes_of(&system, &gold);
        let measures = [paired(&system, &gold).f(), v_measure(&sizes), adjusted_rand(&sizes)];
        sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure * item.len() as f64);
    }
    let [paired_f, v_measure, ari] = sums.map(|sum| sum / dataset.instances.len() as f64);
    let own = if dataset.task == Task::Russe { Scores::default().measure("ari", ari) } else { Scores::default() };
    own.measure("paired_f", paired_f).measure("v_measure", v_measure).measure("average", (paired_f * v_measure).sqrt())
}

/// The sizes of the system's clusters, of the gold ones, and of their intersections.
type Sizes = [Vec<usize>; 3];

pub(super) fn sizes_of<L: Ord>(system: &[L], gold: &[L]) -> Sizes {
    [sizes(system), sizes(gold), sizes(system.iter().zip(gold))]
}

/// The sum of −p · log p, where each p is a count's share of `total`.
pub fn entropy(counts: impl IntoIterator<Item = usize>, total: usize) -> f64 {
    let shares = counts.into_iter().filter(|&count| count > 0).map(|count| count as f64 / total as f64);
    shares.map(|share| -share * share.log2()).sum()
}

fn v_measure(sizes: &Sizes) -> f64 {
    let [system, gold, joint] = sizes.each_ref().map(|sizes| entropy(sizes.iter().copied(), sizes.iter().sum()));
    let explained = |whole: f64| if whole > 0.0 { ((system + gold - joint) / whole).max(0.0) } else { 1.0 };
    Agreement { precision: explained(gold), recall: explained(system) }.f()
}

pub(super) fn adjusted_rand(sizes: &Sizes) -> f64 {
    let [system, gold, both] = sizes.each_ref().map(|sizes| pairs_within(sizes));
    let expected = quotient(system * gold, pairs_within(&[sizes[0].iter().sum()]));
    let room = (system + gold) / 2.0 - expected;
    if room == 0.0 { 1.0 } else { (both - expected) / room }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_match_the_examples_of_scikit_learn() {
        let (system, gold) = ([0, 0, 1, 1, 2, 2], [0, 0, 0, 1, 1, 1]);
        let sizes = sizes_of(&system, &gold);
        assert!((v_measure(&sizes) - 0.515_803_7).abs() < 1e-6 && (adjusted_rand(&sizes) - 8.0 / 33.0).abs() < 1e-9);
    }
}
