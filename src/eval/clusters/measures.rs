use std::hash::Hash;

use sensemill_base::Map;

use crate::eval::statistics::{Agreement, quotient};
use crate::graph::Clusters;

/// The share of the system's pairs of items that the gold has too, and the reverse. Each item has one label a side.
pub fn paired<S: Hash + Eq, G: Hash + Eq>(system: &[S], gold: &[G]) -> Agreement {
    pair_measures(&of_labels(system), &of_labels(gold)).paired
}

fn of_labels<L: Hash + Eq>(labels: &[L]) -> Clusters {
    let mut first_items = Map::default();
    Clusters::of_labels((0..).zip(labels).map(|(item, label)| *first_items.entry(label).or_insert(item)).collect())
}

/// The clusters of each item.
fn memberships(clusters: &Clusters, items: usize) -> Vec<Vec<u32>> {
    let mut memberships = vec![Vec::new(); items];
    for (cluster, members) in (0..).zip(clusters.iter()) {
        members.iter().for_each(|&item| memberships[item as usize].push(cluster));
    }
    memberships
}

fn count_items(sides: [&Clusters; 2]) -> usize {
    sides.iter().flat_map(|side| side.iter().flatten()).max().map_or(0, |&last| last as usize + 1)
}

pub struct PairMeasures {
    pub paired: Agreement,
    /// The same shares among each item's own pairs, averaged over the items, as Amigó et al. (2009) extend it to
    /// overlapping clusters.
    pub b_cubed: Agreement,
}

/// A pair counts once, however many clusters hold it.
pub fn pair_measures(system: &Clusters, gold: &Clusters) -> PairMeasures {
    let cells = Cells::of([system, gold]);
    // For each side: how many clusters each cell shares with the present one, and the cells that share any.
    let (mut shared, mut met) = ([0, 1].map(|_| vec![0u32; cells.sizes.len()]), [Vec::new(), Vec::new()]);
    let mut sums = [Sums::default(); 2];
    for (cell, &size) in cells.sizes.iter().enumerate() {
        for side in [0, 1] {
            met[side].drain(..).for_each(|other: usize| shared[side][other] = 0);
            for &other in cells.clusters[cell][side].iter().flat_map(|&cluster| &cells.within[side][cluster as usize]) {
                met[side].extend((shared[side][other] == 0).then_some(other));
                shared[side][other] += 1;
            }
        }
        for side in [0, 1].into_iter().filter(|&side| !met[side].is_empty()) {
            let (mut partners, mut right, mut credit) = (0.0, 0.0, 0.0);
            for &other in &met[side] {
                let (here, there) = (shared[side][other], shared[1 - side][other]);
                partners += cells.sizes[other];
                if there > 0 {
                    right += cells.sizes[other];
                    credit += cells.sizes[other] * f64::from(here.min(there)) / f64::from(here);
                }
            }
            sums[side].pairs += size * (partners - 1.0);
            sums[side].right_pairs += size * (right - 1.0).max(0.0);
            sums[side].items += size;
            sums[side].credit += size * credit / partners;
        }
    }
    let both = |measure: fn(Sums) -> f64| Agreement { precision: measure(sums[0]), recall: measure(sums[1]) };
    PairMeasures {
        paired: both(|sums| quotient(sums.right_pairs, sums.pairs)),
        b_cubed: both(|sums| quotient(sums.credit, sums.items)),
    }
}

/// Normalised modified purity and normalised inverse purity (Kawahara et al. 2014).
pub fn purity(system: &Clusters, gold: &Clusters) -> Agreement {
    let items = count_items([system, gold]);
    let [in_system, in_gold] = [system, gold].map(|side| memberships(side, items));
    // An item is shared out evenly among its clusters, and each cluster counts the most that it has of one class.
    let share_matched = |clusters: &Clusters, own: &[Vec<u32>], classes: &[Vec<u32>], min_size: usize| {
        let best_match = |members: &[u32]| {
            let mut weights = Map::<u32, f64>::default();
            for item in members.iter().map(|&item| item as usize) {
                classes[item]
                    .iter()
                    .for_each(|&class| *weights.entry(class).or_default() += 1.0 / own[item].len() as f64);
            }
            weights.into_values().fold(0.0, f64::max)
        };
        let matched = clusters.iter().filter(|members| members.len() >= min_size).map(best_match).sum::<f64>();
        quotient(matched, own.iter().filter(|clusters| !clusters.is_empty()).count() as f64)
    };
    Agreement {
        precision: share_matched(system, &in_system, &in_gold, 2),
        recall: share_matched(gold, &in_gold, &in_system, 1),
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    pairs: f64,
    right_pairs: f64,
    items: f64,
    credit: f64,
}

/// Items that lie in the same clusters on both sides score alike, so pairs are counted between such cells.
struct Cells {
    sizes: Vec<f64>,
    /// For each cell, its clusters on each side.
    clusters: Vec<[Vec<u32>; 2]>,
    /// For each side, the cells of each cluster.
    within: [Vec<Vec<usize>>; 2],
}

impl Cells {
    fn of(sides: [&Clusters; 2]) -> Self {
        let items = count_items(sides);
        let [system, gold] = sides.map(|side| memberships(side, items));
        let mut clusters: Vec<[Vec<u32>; 2]> = system.into_iter().zip(gold).map(Into::into).collect();
        clusters.sort_unstable();
        let sizes = clusters.chunk_by(|a, b| a == b).map(|cell| cell.len() as f64).collect();
        clusters.dedup();
        let mut within = sides.map(|side| vec![Vec::new(); side.len()]);
        for (cell, own) in clusters.iter().enumerate() {
            for side in [0, 1] {
                own[side].iter().for_each(|&cluster| within[side][cluster as usize].push(cell));
            }
        }
        Self { sizes, clusters, within }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn assert_close(found: Agreement, precision: f64, recall: f64) {
        assert!((found.precision - precision).abs() < 1e-9 && (found.recall - recall).abs() < 1e-9, "{found:?}");
    }

    #[test]
    fn labels_score_as_in_the_example_of_bagga_and_baldwin() {
        let (system, gold) = (*b"aaaaabbaaaaa", b"xxxxxyyzzzzz");
        assert_close(pair_measures(&of_labels(&system), &of_labels(gold)).b_cubed, 7.0 / 12.0, 1.0);
        assert_close(paired(&system, gold), 21.0 / 46.0, 1.0);
        assert_eq!(paired(&[1, 2], &[1, 2]).f(), 0.0);
    }

    #[test]
    fn purity_shares_an_item_among_its_clusters_and_gives_singletons_nothing() {
        let gold = Clusters::from_iter([vec![0, 1, 2, 3], vec![0, 4, 5]]);
        assert_close(purity(&Clusters::from_iter([vec![0], vec![0, 4], vec![1, 2, 3], vec![5]]), &gold), 0.75, 0.75);
        assert_close(purity(&Clusters::of_labels(vec![0; 6]), &gold), 4.0 / 6.0, 1.0);
        assert_close(purity(&(0..6).map(|item| [item]).collect(), &gold), 0.0, 2.0 / 6.0);
    }

    #[test]
    fn overlapping_clusters_score_as_their_sets_of_pairs_do() {
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut draw = || (0..5).map(|_| rng.choose_multiple(0..12, 5)).collect::<Clusters>();
            let (system, gold) = (draw(), draw());
            let shared = |side: &Clusters, a, b| side.iter().filter(|set| set.contains(&a) && set.contains(&b)).count();
            let pairs = |side| -> BTreeSet<(u32, u32)> {
                (0..12).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| shared(side, a, b) > 0).collect()
            };
            let right = pairs(&system).intersection(&pairs(&gold)).count() as f64;
            let found = pair_measures(&system, &gold);
            assert_close(found.paired, right / pairs(&system).len() as f64, right / pairs(&gold).len() as f64);
            let cubed = |own, other| {
                let credit = |a, b| shared(own, a, b).min(shared(other, a, b)) as f64 / shared(own, a, b) as f64;
                let mean = |values: Vec<f64>| crate::eval::statistics::mean(values);
                let of_item = |a| mean((0..12).filter(|&b| shared(own, a, b) > 0).map(|b| credit(a, b)).collect());
                mean((0..12).filter(|&a| shared(own, a, a) > 0).map(of_item).collect())
            };
            assert_close(found.b_cubed, cubed(&system, &gold), cubed(&gold, &system));
        }
    }
}
