//! Semantic classes: the sense graph, clustered as a whole, or the thesaurus, by Watset.

use std::cmp::Reverse;

use sensemill_base::{Map, Result, Scored, sort_best_first};

use super::Inventory;
use crate::counts::Vocabulary;
use crate::graph::{EgoNetwork, Graph, Repeats, SparseVotes, Watset, Whispers, clusters_of};
use crate::vectors::Advance;

/// In a small graph every class is a large share, and rightly so.
const NEVER_SPLIT: usize = 200;
/// The edges that each sense keeps when its class is split, at the first attempt and at later ones.
const EDGES_KEPT: [usize; 3] = [6, 3, 1];

/// The clusters of a graph that holds both directions of each edge, largest first. One label can flood a dense region,
/// such as all surnames, so a cluster above `max_share` of the graph is clustered again by its strongest edges.
pub fn classes(mut graph: Graph, max_share: f32, rng: &mut fastrand::Rng) -> Vec<Vec<u32>> {
    let mut whispers = Whispers::default();
    let mut classes = clusters_of(whispers.cluster(&mut SparseVotes::new(graph.len(), |sense| &graph[sense]), rng));
    // A flood runs through hubs, whose edges are everyone's heaviest, so each edge is measured against its two ends.
    let strengths: Vec<f32> =
        graph.nodes().map(|sense| graph[sense].iter().map(|edge| edge.score).sum::<f32>().sqrt()).collect();
    graph.retain_rows(|sense, edges| {
        edges.iter_mut().for_each(|edge| edge.score /= strengths[sense as usize] * strengths[edge.id as usize]);
        sort_best_first(edges);
        edges.len()
    });
    let most = NEVER_SPLIT.max((max_share * graph.len() as f32) as usize);
    let (mut network, mut edges) = (EgoNetwork::new(graph.len()), Vec::new());
    for kept in EDGES_KEPT {
        for class in classes.extract_if(.., |class| class.len() > most).collect::<Vec<_>>() {
            network.select(class.iter().copied());
            network.connect(class.len(), |sense| graph.first(sense, kept));
            network.undirected(&mut edges);
            let labels = whispers.cluster(&mut SparseVotes::new(class.len(), |place| &edges[place as usize]), rng);
            classes.extend(
                clusters_of(labels).into_iter().map(|part| part.iter().map(|&place| class[place as usize]).collect()),
            );
        }
    }
    classes.sort_by_key(|class| (Reverse(class.len()), class[0]));
    classes
}

impl Inventory {
    /// The classes that Watset finds in a thesaurus of `words`, largest first. Watset splits words into senses of its
    /// own, so each of ours goes to the class in which its word keeps the greatest weight of its members.
    pub fn watset_classes(
        &self,
        words: &Vocabulary,
        thesaurus: &Graph,
        watset: Watset,
        advance: Advance,
    ) -> Result<Vec<Vec<u32>>> {
        let split =
            watset.senses(Graph::undirected(thesaurus.len(), thesaurus.edges(), Repeats::Heaviest)?, advance)?;
        let labels = watset.labels(&split.sense_graph(watset.similarity)?, advance)?;
        let node = |word: u32| words.id(self.words.word(word), self.words.pos(word));
        let class_of = |sense: u32| {
            let (word, mut weights) = (node(self.word_of(sense))?, Map::<u32, f32>::default());
            for member in &self.members[sense] {
                if let Some(own) = node(member.id).and_then(|member| split.toward(word, member)) {
                    *weights.entry(labels[own as usize]).or_default() += member.score;
                }
            }
            Some(weights.into_iter().map(|(label, weight)| Scored::new(label, weight)).min_by(Scored::best_first)?.id)
        };
        let mut first_senses = Map::default();
        let label = |sense| class_of(sense).map_or(sense, |class| *first_senses.entry(class).or_insert(sense));
        Ok(clusters_of(&(0..self.len() as u32).map(label).collect::<Vec<_>>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flooded_class_falls_into_its_tight_groups() {
        // Thirty groups of ten, in which the many light edges to other groups outvote the heavy ones within.
        let pairs = (0..300u32).flat_map(|a| (0..300).filter(move |&b| b != a).map(move |b| (a, b)));
        let edges = pairs.map(|(a, b)| (a, Scored::new(b, if a / 10 == b / 10 { 1.01 } else { 1.0 })));
        let classes =
            |share| classes(Graph::from_edges(300, edges.clone()).unwrap(), share, &mut fastrand::Rng::with_seed(1));
        assert_eq!(classes(1.0).len(), 1);
        let groups: Vec<Vec<u32>> = (0..30).map(|group| (group * 10..group * 10 + 10).collect()).collect();
        assert_eq!(classes(0.1), groups);
    }
}
