//! Exact similarities between the nodes of WordNet or of any graph.

mod hierarchy;
mod hops;
mod horizon;
mod information;
mod measure;
mod meeting;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use sensemill_base::{Result, Scored, rng_for, sort_best_first};

use self::hierarchy::Hierarchy;
use self::hops::Hops;
pub use self::measure::Measure;
use self::measure::path_similarity;
use self::meeting::Meetings;
use super::Wordnet;
use crate::graph::{Graph, RowsBuilder};
use crate::vectors::Advance;

/// Which of a node's pairs path2vec is trained on.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Its most similar nodes.
    pub k: usize,
    /// The ends of this many random walks from it.
    pub walks: usize,
    pub seed: u64,
}

/// One measure, made ready for one graph. Nodes that nothing connects have the similarity 0.
pub struct Exact(Paths);

enum Paths {
    /// Up to a common ancestor, then down.
    Meeting(Box<Meetings>),
    /// Along edges in either direction.
    Any(Hops),
}

impl Exact {
    pub fn of_wordnet(wordnet: &Wordnet, measure: Measure) -> Result<Self> {
        Self::of_hierarchy(Hierarchy::of_wordnet(wordnet)?, measure)
    }

    /// `Path` ignores the direction of an edge. For the other measures it leads from a node to its parent.
    pub fn of_graph(graph: &Graph, measure: Measure) -> Result<Self> {
        if measure != Measure::Path {
            return Self::of_hierarchy(Hierarchy::of_graph(graph)?, measure);
        }
        // In a tree every path leads through a common ancestor, which is found much sooner than by a search.
        let has_single_parents = graph.nodes().all(|node| graph[node].len() <= 1);
        match has_single_parents.then(|| Hierarchy::of_graph(graph)) {
            Some(Ok(tree)) if tree.cycles().next().is_none() => Self::of_hierarchy(tree, measure),
            _ => Ok(Self(Paths::Any(Hops::new(graph)?))),
        }
    }

    fn of_hierarchy(hierarchy: Hierarchy, measure: Measure) -> Result<Self> {
        Ok(Self(Paths::Meeting(Box::new(Meetings::new(hierarchy, measure)?))))
    }

    /// The nodes that are their own ancestors.
    pub fn cycles(&self) -> Vec<u32> {
        match &self.0 {
            Paths::Meeting(meetings) => meetings.hierarchy.cycles().collect(),
            Paths::Any(_) => Vec::new(),
        }
    }

    pub fn between(&self, one: u32, other: u32) -> f64 {
        match &self.0 {
            Paths::Meeting(meetings) => meetings.between(one, other),
            Paths::Any(hops) => hops.distance(one, other).map_or(0.0, path_similarity),
        }
    }

    /// The same within [0, 1], as path2vec learns it.
    pub fn scaled(&self, one: u32, other: u32) -> f32 {
        match &self.0 {
            Paths::Meeting(meetings) => meetings.scaled(one, other, meetings.meet_directly(one, other)),
            Paths::Any(hops) => hops.scaled(one, other),
        }
    }

    /// The similarity of `one` to each node.
    pub fn against_all(&self, one: u32) -> Vec<f64> {
        match &self.0 {
            Paths::Meeting(meetings) => meetings.against_all(one),
            Paths::Any(hops) => hops.against_all(one),
        }
    }

    /// A row for each of `nodes`: its pairs that have a scaled similarity above 0, best first. `advance` is told of
    /// each node.
    pub fn pairs(&self, nodes: &[u32], sample: Sample, advance: Advance) -> Result<Graph> {
        match &self.0 {
            Paths::Meeting(meetings) => {
                let (all, promising) = (meetings.children()?, meetings.promising_children(sample.k)?);
                let nearest = |node| meetings.most_similar(node, sample.k, &promising);
                self.rows(nodes, sample, advance, nearest, |node, rng| meetings.walk(node, &all, rng))
            }
            Paths::Any(hops) => self.rows(
                nodes,
                sample,
                advance,
                |node| hops.most_similar(node, sample.k),
                |node, rng| hops.walk(node, rng),
            ),
        }
    }

    fn rows(
        &self,
        nodes: &[u32],
        Sample { walks, seed, .. }: Sample,
        advance: Advance,
        nearest: impl Fn(u32) -> Vec<Scored> + Sync,
        walk: impl Fn(u32, &mut fastrand::Rng) -> u32 + Sync,
    ) -> Result<Graph> {
        let row = |&node: &u32| {
            let (mut row, mut rng) = (nearest(node), rng_for(seed, &node.to_string()));
            for end in std::iter::repeat_with(|| walk(node, &mut rng)).take(walks) {
                if end != node && row.iter().all(|known| known.id != end) {
                    row.push(Scored::new(end, self.scaled(node, end)));
                }
            }
            row.retain(|other| other.score > 0.0);
            sort_best_first(&mut row);
            advance(1).map(|()| row)
        };
        let mut graph = RowsBuilder::default();
        nodes.par_iter().map(row).collect::<Result<Vec<_>>>()?.into_iter().for_each(|row| graph.push(row));
        graph.finish()
    }
}
