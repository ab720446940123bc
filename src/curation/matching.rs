//! Matches the senses or classes of two builds by their members.

use std::cmp::Reverse;
use std::hash::Hash;

use sensemill_base::{Map, Set};

/// The share of the smaller group that the larger must hold. Unrelated senses of a word share next to nothing, while
/// a little more text replaces much of a sense's tail.
const LEAST_SHARE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    pub old: usize,
    pub new: usize,
    pub shared: usize,
}

/// The pairs of groups that share enough members, most first.
pub fn overlaps<T: Hash + Eq>(old: &[Vec<T>], new: &[Vec<T>]) -> Vec<Overlap> {
    let mut homes: Map<&T, Vec<usize>> = Map::default();
    for (index, group) in old.iter().enumerate() {
        for member in group {
            let groups = homes.entry(member).or_default();
            groups.extend((groups.last() != Some(&index)).then_some(index));
        }
    }
    let mut found = Vec::new();
    for (index, group) in new.iter().enumerate() {
        let mut touched: Vec<usize> = group.iter().filter_map(|member| homes.get(member)).flatten().copied().collect();
        touched.sort_unstable();
        let counted = touched.chunk_by(usize::eq).map(|run| Overlap { old: run[0], new: index, shared: run.len() });
        found.extend(counted.filter(|it| it.shared as f32 >= LEAST_SHARE * old[it.old].len().min(group.len()) as f32));
    }
    found.sort_by_key(|overlap| (Reverse(overlap.shared), overlap.old, overlap.new));
    found
}

/// For each of `new` groups, the old one that it continues. An old group is continued at most once.
pub fn pair_up(overlaps: &[Overlap], new: usize) -> Vec<Option<usize>> {
    let (mut partners, mut taken) = (vec![None; new], Set::default());
    for overlap in overlaps {
        if partners[overlap.new].is_none() && taken.insert(overlap.old) {
            partners[overlap.new] = Some(overlap.old);
        }
    }
    partners
}

/// Each new group's id: that of the old group that it continues, or else the first free one from `fresh` on.
pub fn lasting_ids<T: Hash + Eq>(
    old: &[Vec<T>],
    old_ids: &[i64],
    new: &[Vec<T>],
    fresh: impl Fn(usize) -> i64,
) -> Vec<i64> {
    let mut used: Set<i64> = old_ids.iter().copied().collect();
    let id = |(index, partner): (usize, Option<usize>)| match partner {
        Some(old) => old_ids[old],
        None => (fresh(index)..).find(|&id| used.insert(id)).expect("the range has no end"),
    };
    pair_up(&overlaps(old, new), new.len()).into_iter().enumerate().map(id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_larger_half_of_a_split_keeps_the_id() {
        let groups = |groups: &[&str]| groups.iter().map(|group| group.chars().collect()).collect::<Vec<Vec<char>>>();
        let (old, new) = (groups(&["abcdefgh", "pqrs", "xyz"]), groups(&["sqp", "abc", "defgh", "uvw"]));
        let ids = lasting_ids(&old, &[10, 20, 30], &new, |_| 30);
        assert_eq!(ids, [20, 31, 10, 32]);
    }
}
