//! Turns the clusters of a spelling into its senses: a sense that was split is joined, and junk is dropped.

use super::Cluster;
use crate::counts::Vocabulary;
use crate::graph::Graph;
use crate::text::Pos;

/// The rank at which naming the word in return counts half.
const HALF_RANK: f32 = 30.0;
/// A name that nothing supports is kept only if it is this strong beside the word that is spelled the same.
const LEAST_NAME_STRENGTH: f32 = 0.6;
/// The share of the pairs within an unsupported core that must be neighbours.
const LEAST_COHESION: f32 = 0.3;
/// The share of a cluster's core that, found under another tag, marks it as a tagger's mistake.
const MISTAGGED_OVERLAP: f32 = 0.3;

pub struct Refiner<'a> {
    pub thesaurus: &'a Graph,
    pub words: &'a Vocabulary,
    /// How often each word was seen, if that is known.
    pub counts: Option<&'a [u64]>,
    pub min_size: usize,
    /// Two clusters are one when more than this share of the pairs between their cores are neighbours.
    pub merge_above: f32,
    /// How many of a cluster's core must name the word in return, each counting less the lower it ranks the word.
    /// With 0 every cluster is a sense.
    pub min_support: f32,
    /// The estimated uses that a sense needs, unless it is the word's strongest.
    pub min_uses: f32,
}

impl Refiner<'_> {
    /// Takes the clusters of each word of one spelling, and returns their senses.
    pub fn senses(&self, clusters: impl Iterator<Item = Vec<Cluster>>) -> Vec<Cluster> {
        let mut senses: Vec<Cluster> = clusters.flat_map(|clusters| self.merged(clusters)).collect();
        senses.retain(|sense| sense.members.len() >= self.min_size);
        if self.min_support > 0.0 {
            senses = senses.iter().filter(|sense| self.is_sound(sense, &senses)).cloned().collect();
        }

        senses
    }

    fn merged(&self, mut clusters: Vec<Cluster>) -> Vec<Cluster> {
        if self.merge_above >= 1.0 || clusters.len() < 2 {
            return clusters;
        }
        clusters.retain(|cluster| cluster.members.len() >= self.min_size.min(2));
        clusters.sort_by(|a, b| a.members[0].best_first(&b.members[0]));
        let mut merged: Vec<Cluster> = Vec::new();
        for cluster in clusters {
            let closest = merged
                .iter_mut()
                .map(|other| (self.kinship(&cluster, other), other))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            match closest {
                Some((kinship, other)) if kinship > self.merge_above => *other = other.joined(&cluster),
                _ => merged.push(cluster),
            }
        }
        merged
    }

    fn kinship(&self, one: &Cluster, other: &Cluster) -> f32 {
        let named = |from: &Cluster, to: &Cluster| {
            let mut targets = [u32::MAX; 16];
            targets.iter_mut().zip(to.core()).for_each(|(target, member)| *target = member.id);
            from.core().iter().map(|member| count_among(&self.thesaurus[member.id], &targets)).sum::<u32>()
        };
        (named(one, other) + named(other, one)) as f32 / (2 * one.core().len() * other.core().len()) as f32
    }

    /// Chance neighbours share a feature or two with the word, which is enough for its list but not for theirs.
    fn support(&self, cluster: &Cluster) -> f32 {
        let rank_of_word = |member: u32| self.thesaurus[member].iter().position(|near| near.id == cluster.word);
        cluster
            .core()
            .iter()
            .filter_map(|member| rank_of_word(member.id))
            .map(|rank| HALF_RANK / (HALF_RANK + rank as f32))
            .sum()
    }

    fn is_sound(&self, sense: &Cluster, all: &[Cluster]) -> bool {
        let stronger = || all.iter().filter(|other| other.strength() > sense.strength());
        if stronger().any(|other| other.word != sense.word && self.repeats(sense, other)) {
            return false;
        }
        // A very frequent word is in few lists, so its strongest cluster need only hang together. That does not
        // hold for the capitalised uses of a common word.
        let is_name = self.words.pos(sense.word) == Pos::Propn;
        let overshadows = |other: &Cluster| {
            other.word == sense.word || is_name && sense.strength() < LEAST_NAME_STRENGTH * other.strength()
        };
        let is_supported = || self.support(sense) >= self.min_support;
        if stronger().any(overshadows) {
            // Rare words support each other readily: one shared feature is much of what either has.
            self.counts.is_none_or(|counts| counts[sense.word as usize] as f32 * sense.share(all) >= self.min_uses)
                && is_supported()
        } else {
            is_supported() || self.kinship(sense, sense) >= LEAST_COHESION
        }
    }

    /// Whether a noun's sense is a name's over again, or the other way round.
    fn repeats(&self, sense: &Cluster, other: &Cluster) -> bool {
        let spellings = || other.members.iter().take(50).map(|member| self.words.spelling(member.id));
        let shared =
            sense.core().iter().filter(|member| spellings().any(|spelling| spelling == self.words.spelling(member.id)));
        let both_nominal = self.words.pos(sense.word).is_nominal() && self.words.pos(other.word).is_nominal();
        both_nominal && shared.count() as f32 >= MISTAGGED_OVERLAP * sense.core().len() as f32
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn count_among(row: &[crate::base::Scored], targets: &[u32; 16]) -> u32 {
    let mut counts = [0; 16];
    for near in row {
        counts.iter_mut().zip(targets).for_each(|(count, &target)| *count += u32::from(near.id == target));
    }
    counts.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Scored;

    #[test]
    fn halves_are_joined_and_unsupported_clusters_dropped() {
        let names = ["bass", "carp", "cello", "eel", "harp", "pike", "trout", "whim", "whisk"];
        let words: Vocabulary = names.into_iter().map(|word| (word, Pos::Noun)).collect();
        let id = |word| words.id(word, Pos::Noun).unwrap();
        let groups = ["bass carp eel pike trout", "bass cello harp", "whim whisk"];
        let pairs =
            groups.iter().flat_map(|group| group.split(' ').flat_map(|a| group.split(' ').map(move |b| (a, b))));
        let edges = pairs.filter(|(a, b)| a != b).map(|(a, b)| (id(a), Scored::new(id(b), 1.0)));
        let thesaurus = Graph::from_edges(names.len(), edges).unwrap();
        let cluster = |(members, weight): (&'static str, f32)| {
            Cluster::new(0, members.split(' ').map(|word| Scored::new(id(word), weight)).collect())
        };
        let clusters =
            [("carp eel", 0.5), ("whim whisk", 0.4), ("pike trout", 0.3), ("cello harp", 0.2)].map(cluster).to_vec();
        let refiner = Refiner {
            thesaurus: &thesaurus,
            words: &words,
            counts: None,
            min_size: 2,
            merge_above: 0.3,
            min_support: 1.0,
            min_uses: 0.0,
        };
        let senses = refiner.senses([clusters].into_iter());
        let members =
            |sense: &Cluster| sense.members.iter().map(|member| words.word(member.id)).collect::<Vec<_>>().join(" ");
        assert_eq!(senses.iter().map(members).collect::<Vec<_>>(), ["carp eel pike trout", "cello harp"]);
        assert!((senses[0].share(&senses) - 16.0 / 17.0).abs() < 1e-6);
    }
}
