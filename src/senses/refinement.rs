//! Turns the clusters of a spelling into its senses: a sense that was split is joined, and junk is dropped.
//!
//! - The best members must have the word as a neighbour too, or be many and tightly knit. A word's strongest cluster
//!   need only hang together, unless the word is a capitalised common noun.
//! - A noun's sense that repeats a stronger one of the name, or the reverse, is dropped, unless it is the main sense of
//!   the more frequent tag.

use sensemill_text::Pos;

use super::Cluster;
use super::induction::close_neighbors;
use crate::counts::Vocabulary;
use crate::graph::{EgoNetwork, Graph};

/// The rank at which naming the word in return counts half.
const HALF_RANK: f32 = 30.0;
/// Beside its sense's strength. A lighter member is only there because it fits nowhere else.
const LEAST_MEMBER_WEIGHT: f32 = 0.1;
/// A name that nothing supports is kept only if it is this strong beside the word that is spelled the same.
const LEAST_NAME_STRENGTH: f32 = 0.6;
/// The share of the pairs within an unsupported core that must be neighbours.
const LEAST_COHESION: f32 = 0.3;
/// And within one that is tight.
const TIGHT_COHESION: f32 = 2.0 * LEAST_COHESION;
/// In a tight cluster, this many members count as one that names the word.
const MEMBERS_PER_SUPPORT: f32 = 22.0;
/// The share of a cluster's core that, found under another tag, marks it as a tagger's mistake.
const MISTAGGED_OVERLAP: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct SenseTests {
    pub min_size: usize,
    /// Two clusters are one when more than this share of the pairs between their cores are close neighbours.
    pub merge_above: f32,
    /// How many of a cluster's core must name the word in return, each counting less the lower it ranks the word.
    /// With 0 every cluster is a sense.
    pub min_support: f32,
    /// The estimated uses that a sense needs, unless it is the word's strongest.
    pub min_uses: f32,
}

pub struct Refiner<'a> {
    thesaurus: &'a Graph,
    words: &'a Vocabulary,
    /// How often each word was seen, if that is known.
    counts: Option<&'a [u64]>,
    tests: SenseTests,
    cores: EgoNetwork,
}

impl<'a> Refiner<'a> {
    pub fn new(thesaurus: &'a Graph, words: &'a Vocabulary, counts: Option<&'a [u64]>, tests: SenseTests) -> Self {
        Self { thesaurus, words, counts, tests, cores: EgoNetwork::new(thesaurus.len()) }
    }

    /// Takes the clusters of each word of one spelling, and returns their senses.
    pub fn senses(&mut self, clusters: Vec<Vec<Cluster>>) -> Vec<Cluster> {
        let mut senses: Vec<Cluster> = clusters.into_iter().flat_map(|clusters| self.merged(clusters)).collect();
        senses.retain(|sense| sense.members.len() >= self.tests.min_size);
        if self.tests.min_support > 0.0 {
            for sense in &mut senses {
                let least = LEAST_MEMBER_WEIGHT * sense.strength();
                sense.members.retain(|member| member.score >= least);
            }
            senses = senses.iter().filter(|sense| self.is_sound(sense, &senses)).cloned().collect();
        }
        senses
    }

    /// Each cluster joins the stronger one that it is most akin to, if that is akin enough.
    fn merged(&mut self, mut clusters: Vec<Cluster>) -> Vec<Cluster> {
        if self.tests.merge_above >= 1.0 || clusters.len() < 2 {
            return clusters;
        }
        clusters.retain(|cluster| cluster.members.len() >= self.tests.min_size.min(2));
        clusters.sort_by(|a, b| a.members[0].best_first(&b.members[0]));
        let (kinships, mut merged) = (self.kinships(&clusters), Vec::<(usize, Cluster)>::new());
        for ((index, cluster), kinships) in clusters.into_iter().enumerate().zip(kinships) {
            match merged.iter_mut().max_by(|a, b| kinships[a.0].total_cmp(&kinships[b.0])) {
                Some((other, sense)) if kinships[*other] > self.tests.merge_above => *sense = sense.joined(&cluster),
                _ => merged.push((index, cluster)),
            }
        }
        merged.into_iter().map(|(_, sense)| sense).collect()
    }

    /// For each two clusters, the share of the pairs between their cores that are close neighbours.
    fn kinships(&mut self, clusters: &[Cluster]) -> Vec<Vec<f32>> {
        let owners: Vec<usize> =
            clusters.iter().enumerate().flat_map(|(at, cluster)| cluster.core().iter().map(move |_| at)).collect();
        self.cores.select(clusters.iter().flat_map(Cluster::core).map(|member| member.id));
        self.cores.connect(self.cores.nodes().len(), |word| close_neighbors(self.thesaurus, word));
        let mut shares = vec![vec![0.0; clusters.len()]; clusters.len()];
        for (place, &from) in (0..self.cores.nodes().len() as u32).zip(&owners) {
            for to in self.cores.arcs(place).iter().map(|arc| owners[arc.id as usize]) {
                let share = 0.5 / (clusters[from].core().len() * clusters[to].core().len()) as f32;
                shares[from][to] += share;
                shares[to][from] += share;
            }
        }
        shares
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

    /// The share of the pairs within its core that are close neighbours.
    fn cohesion(&mut self, sense: &Cluster) -> f32 {
        self.kinships(std::slice::from_ref(sense))[0][0]
    }

    /// `all` are the senses of its spelling.
    fn is_sound(&mut self, sense: &Cluster, all: &[Cluster]) -> bool {
        if self.is_mistagged(sense, all) {
            false
        } else if self.is_minor(sense, all) {
            self.is_supported_as_minor(sense) && self.is_used_enough(sense, all)
        } else {
            // A very frequent word is in few lists, so its strongest cluster need only hang together.
            self.support(sense) >= self.tests.min_support || self.cohesion(sense) >= LEAST_COHESION
        }
    }

    /// Whether it repeats a stronger sense of another tag.
    fn is_mistagged(&self, sense: &Cluster, all: &[Cluster]) -> bool {
        // The main sense of the more frequent tag is no mistake, however well the other tag shows it too.
        let is_main = stronger(sense, all).all(|other| other.word != sense.word);
        let prevails = |other: u32| {
            is_main && self.counts.is_some_and(|counts| counts[sense.word as usize] > counts[other as usize])
        };
        stronger(sense, all)
            .any(|other| other.word != sense.word && !prevails(other.word) && self.repeats(sense, other))
    }

    /// Whether its word has a stronger sense. The capitalised uses of a common word are minor beside that word's too.
    fn is_minor(&self, sense: &Cluster, all: &[Cluster]) -> bool {
        let is_name = self.words.pos(sense.word) == Pos::Propn;
        stronger(sense, all).any(|other| {
            other.word == sense.word || is_name && sense.strength() < LEAST_NAME_STRENGTH * other.strength()
        })
    }

    /// The minor sense of a very frequent word is named little, but chance makes no large and tight cluster.
    fn is_supported_as_minor(&mut self, sense: &Cluster) -> bool {
        let (support, least) = (self.support(sense), self.tests.min_support);
        let is_large = support + sense.members.len() as f32 / MEMBERS_PER_SUPPORT >= least;
        support >= least || is_large && self.cohesion(sense) >= TIGHT_COHESION
    }

    /// Rare words support each other readily: one shared feature is much of what either has.
    fn is_used_enough(&self, sense: &Cluster, all: &[Cluster]) -> bool {
        self.counts.is_none_or(|counts| counts[sense.word as usize] as f32 * sense.share(all) >= self.tests.min_uses)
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

fn stronger<'a>(sense: &Cluster, all: &'a [Cluster]) -> impl Iterator<Item = &'a Cluster> {
    all.iter().filter(|other| other.strength() > sense.strength())
}

#[cfg(test)]
mod tests {
    use sensemill_base::Scored;

    use super::*;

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
        let tests = SenseTests { min_size: 2, merge_above: 0.3, min_support: 1.0, min_uses: 0.0 };
        let mut refiner = Refiner::new(&thesaurus, &words, None, tests);
        let senses = refiner.senses(vec![clusters]);
        let members =
            |sense: &Cluster| sense.members.iter().map(|member| words.word(member.id)).collect::<Vec<_>>().join(" ");
        assert_eq!(senses.iter().map(members).collect::<Vec<_>>(), ["carp eel pike trout", "cello harp"]);
        assert!((senses[0].share(&senses) - 16.0 / 17.0).abs() < 1e-6);
    }
}
