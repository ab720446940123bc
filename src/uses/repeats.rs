//! Finds two groups of uses that a reader takes for one meaning twice, since they have much the same members.

use std::cell::LazyCell;

use super::groups::pairs;
use super::vector::to_unit;

const COMPARED_MEMBERS: usize = 10;
/// A minor group's best members are sought among so many of the larger ones'.
const KNOWN_MEMBERS: usize = 25;

/// A group as its reader sees it.
pub struct Listing<T> {
    /// Of the uses of all the groups.
    pub share: f32,
    /// The best first.
    pub members: Vec<T>,
}

impl<T: PartialEq> Listing<T> {
    fn best(&self, count: usize) -> &[T] {
        &self.members[..count.min(self.members.len())]
    }

    /// How many of its best members are among so many of any of the others'.
    fn found_in<'a>(&'a self, others: impl Iterator<Item = &'a Self> + Clone, count: usize) -> usize {
        let is_found = |member: &&T| others.clone().any(|other| other.best(count).contains(member));
        self.best(COMPARED_MEMBERS).iter().filter(is_found).count()
    }
}

/// The two that share most of their best members, if that is more than `most_shared`.
pub fn twins<T: PartialEq>(groups: &[Listing<T>], most_shared: usize) -> Option<[usize; 2]> {
    let shared = |[a, b]: [usize; 2]| groups[a].found_in([&groups[b]].into_iter(), COMPARED_MEMBERS);
    pairs(groups.len()).max_by_key(|&pair| shared(pair)).filter(|&pair| shared(pair) > most_shared)
}

/// The least group under the share `minor` whose members the larger ones have between them, after the one that has most
/// of those. Its uses are mostly vague ones of several senses.
pub fn leftover<T: PartialEq>(groups: &[Listing<T>], most_shared: usize, minor: f32) -> Option<[usize; 2]> {
    let larger = |at: usize| (0..groups.len()).filter(move |&other| groups[other].share > groups[at].share);
    let is_known = |at: usize| groups[at].found_in(larger(at).map(|it| &groups[it]), KNOWN_MEMBERS) > most_shared;
    let leftovers = (0..groups.len()).filter(|&at| groups[at].share < minor && is_known(at));
    let least = leftovers.min_by(|&a, &b| groups[a].share.total_cmp(&groups[b].share))?;
    let home = larger(least).max_by_key(|&it| groups[least].found_in([&groups[it]].into_iter(), KNOWN_MEMBERS))?;
    Some([home, least])
}

/// The two that are most akin, of those that are more so than their `bar`; a bar of 1 is never passed. Kinship is how often
/// their best members are neighbours across the two, beside within each. It finds one kind of thing with no member in common.
pub fn kindred<T: PartialEq>(
    groups: &[Listing<T>],
    bar: impl Fn([usize; 2]) -> f32,
    is_near: impl Fn(&T, &T) -> bool,
) -> Option<[usize; 2]> {
    let near_share = |from: usize, to: usize| {
        let [from, to] = [from, to].map(|at| groups[at].best(COMPARED_MEMBERS));
        let near = from.iter().map(|a| to.iter().filter(|&b| a == b || is_near(a, b)).count());
        near.sum::<usize>() as f32 / (from.len() * to.len()).max(1) as f32
    };
    let within = LazyCell::new(|| Vec::from_iter((0..groups.len()).map(|at| near_share(at, at))));
    let kinship = |[a, b]: [usize; 2]| (near_share(a, b) + near_share(b, a)) / 2.0 * to_unit(within[a] * within[b]);
    let judged = pairs(groups.len()).filter(|&pair| bar(pair) < 1.0).map(|pair| (pair, kinship(pair)));
    judged.filter(|&(pair, kinship)| kinship > bar(pair)).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(groups: &[(f32, &str)]) -> Vec<Listing<char>> {
        groups.iter().map(|&(share, members)| Listing { share, members: members.chars().collect() }).collect()
    }

    #[test]
    fn a_minor_mixture_of_two_senses_joins_the_nearer() {
        let (body, music) = ((0.5, "abcdefghijkl"), (0.4, "mnopqrstuvwx"));
        let mixed = listed(&[body, (0.05, "abmnwx1234"), music]);
        assert_eq!((twins(&mixed, 5), leftover(&mixed, 5, 0.1)), (None, Some([2, 1])));
        assert_eq!(leftover(&mixed, 5, 0.05), None);
        assert_eq!(leftover(&listed(&[body, (0.05, "abmnw12345"), music]), 5, 0.1), None);
        assert_eq!(twins(&listed(&[body, music, (0.3, "1234fedcba")]), 5), Some([0, 2]));
    }

    #[test]
    fn two_lists_of_one_kind_are_kindred_with_no_member_in_common() {
        let is_near = |a: &char, b: &char| a.is_alphabetic() && b.is_alphabetic();
        let groups = listed(&[(0.5, "abcd"), (0.3, "1234"), (0.2, "efg5")]);
        // 12 of 16 pairs across the first and the last; within them 16 and 10.
        let kinship = 12.0 / (16.0f32 * 10.0).sqrt();
        assert_eq!(kindred(&groups, |_| kinship - 0.01, is_near), Some([0, 2]));
        assert_eq!(kindred(&groups, |_| kinship + 0.01, is_near), None);
    }
}
