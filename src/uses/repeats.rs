//! Joins the groups of an ambiguous word that are one meaning twice.
//!
//! A word with two meanings has more groups than two. Those that a reader takes for one stand in the same slots, keep to
//! the same topic, and have members that are each other's neighbours.

use sensemill_base::Scored;

use super::centres::Centre;
use super::groups::{Group, Groups, pairs};
use super::vector::{Packed, Vector, ZERO, dot, scale, to_unit};
use crate::graph::Graph;

/// The members that stand for a group.
const MEMBERS: usize = 10;
/// Two words are related if one has the other among so many nearest.
const NEAREST: usize = 50;
/// The slots tell more than the topics or the members.
const SLOT_WEIGHT: f32 = 3.0;

/// What a group is compared by.
struct Portrait {
    topic: Vector,
    slot: Vector,
    members: Vec<u32>,
}

/// Average linkage while the sameness of two groups, from 0 to about 5, is above the bar.
pub fn join_repeats(
    groups: Vec<Group>,
    centres: &[(&Centre, bool)],
    members: impl Fn(&Group) -> Vec<Scored>,
    thesaurus: &Graph,
    bar: f32,
) -> Vec<Group> {
    if groups.len() < 2 {
        return groups;
    }
    let portrait = |group: &Group| {
        let own = || group.centres.iter().map(|&at| centres[at].0);
        Portrait {
            topic: direction(own().map(|centre| (&centre.mean.topic, centre.uses))),
            slot: direction(own().map(|centre| (&centre.mean.slot, centre.uses))),
            members: members(group).iter().take(MEMBERS).map(|member| member.id).collect(),
        }
    };
    let portraits: Vec<Portrait> = groups.iter().map(portrait).collect();
    let cohesions: Vec<f32> = portraits.iter().map(|it| relatedness(&it.members, &it.members, thesaurus)).collect();
    let mut likeness = vec![vec![0.0; groups.len()]; groups.len()];
    for [a, b] in pairs(groups.len()) {
        let (one, other) = (&portraits[a], &portraits[b]);
        let of_members = relatedness(&one.members, &other.members, thesaurus) * to_unit(cohesions[a] * cohesions[b]);
        likeness[a][b] = SLOT_WEIGHT * dot(&one.slot, &other.slot) + dot(&one.topic, &other.topic) + of_members;
        likeness[b][a] = likeness[a][b];
    }
    let mut groups = Groups { groups, likeness };
    groups.join_alike(bar);
    groups.groups
}

/// That of a weighted sum.
fn direction<'a>(vectors: impl Iterator<Item = (&'a Packed, f32)>) -> Vector {
    let mut sum = ZERO;
    vectors.for_each(|(vector, weight)| vector.add_to(&mut sum, weight));
    let factor = to_unit(dot(&sum, &sum));
    scale(&mut sum, factor);
    sum
}

/// The share of the pairs between two lists that are one word, or related.
fn relatedness(words: &[u32], others: &[u32], thesaurus: &Graph) -> f32 {
    let names = |word: u32, other: u32| thesaurus.first(word, NEAREST).iter().any(|near| near.id == other);
    let pairs = words.iter().flat_map(|&word| others.iter().map(move |&other| (word, other)));
    let related = pairs.filter(|&(word, other)| word == other || names(word, other) || names(other, word));
    related.count() as f32 / (words.len() * others.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uses::space::PackedPoint;

    fn centre(topic: usize, slot: usize) -> Centre {
        let axis = |at: usize| Packed::new(&std::array::from_fn(|place| f32::from(place == at)));
        let mean = PackedPoint { topic: axis(topic), slot: axis(slot) };
        Centre { mean, slot_length: 1.0, sampled: 50.0, uses: 50.0 }
    }

    #[test]
    fn groups_in_one_slot_are_joined_only_if_their_members_are_related() {
        // Words 0 to 3 are each other's neighbours, and so are 4 and 5. All three groups have one slot and their own topic.
        let edges = [(0, 1), (2, 3), (0, 2), (0, 3), (1, 2), (1, 3), (4, 5)].map(|(a, b)| (a, Scored::new(b, 1.0)));
        let thesaurus = Graph::from_edges(6, edges.into_iter()).unwrap();
        let centres = [centre(0, 9), centre(1, 9), centre(2, 9)];
        let centres: Vec<_> = centres.iter().map(|centre| (centre, false)).collect();
        let members = |group: &Group| [0, 1].map(|at| Scored::new(2 * group.centres[0] as u32 + at, 1.0)).to_vec();
        let joined = |bar| {
            let groups = join_repeats(Groups::new(&centres, &[], &[]).groups, &centres, members, &thesaurus, bar);
            groups.into_iter().map(|group| group.centres).collect::<Vec<_>>()
        };
        // The first two have a sameness of 3 + 0 + 1, and the third has 3 + 0 + 0 with either.
        assert_eq!(joined(4.1), [[0], [1], [2]]);
        assert_eq!(joined(3.4), [vec![0, 1], vec![2]]);
        assert_eq!(joined(2.9), [[0, 1, 2]]);
    }
}
