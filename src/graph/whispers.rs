//! Chinese Whispers (Biemann 2006): in random order, each node takes the label that its neighbours vote for most.

use sensemill_base::{Scored, prefetch};

/// The nodes whose edges are asked for at once, so that their cache misses overlap.
const BATCH: usize = 32;
/// A smaller graph stays in the cache.
const LARGE_GRAPH: usize = 10_000;

/// What a neighbour's vote is: the edge's weight, or that over the neighbour's degree or over the logarithm of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Top,
    Lin,
    Log,
}

/// How the votes of an undirected graph are tallied.
pub trait Votes {
    fn nodes(&self) -> usize;

    /// Calls `tally` with labels and their votes at `node`. It may leave out labels with none, and all of them if
    /// nothing has changed since it was last asked about this node.
    fn count(&mut self, node: u32, labels: &[u32], tally: impl FnMut(u32, f32));

    fn relabel(&mut self, node: u32, from: u32, to: u32);

    /// A hint that these nodes, `BATCH` at most, are counted next.
    fn expect(&self, _nodes: &[u32]) {}
}

/// Scratch space that is reused from graph to graph.
pub struct Whispers {
    passes: usize,
    labels: Vec<u32>,
    order: Vec<u32>,
}

impl Default for Whispers {
    fn default() -> Self {
        Self::new(Self::PASSES)
    }
}

impl Whispers {
    pub const PASSES: usize = 20;

    /// Stops after this many passes, if labels still change.
    pub fn new(passes: usize) -> Self {
        Self { passes, labels: Vec::new(), order: Vec::new() }
    }

    pub fn into_labels(self) -> Vec<u32> {
        self.labels
    }

    /// Each node's label, which is the id of some node. A node keeps its label in a tie; other ties go by lot.
    pub fn cluster(&mut self, votes: &mut impl Votes, rng: &mut fastrand::Rng) -> &[u32] {
        let Self { passes, labels, order } = self;
        labels.clear();
        labels.extend(0..votes.nodes() as u32);
        order.clone_from(labels);
        for _ in 0..*passes {
            rng.shuffle(order);
            let (salt, mut changed) = (rng.u32(..), false);
            for (at, &node) in order.iter().enumerate() {
                if at % BATCH == 0 {
                    votes.expect(&order[at..order.len().min(at + BATCH)]);
                }
                let current = labels[node as usize];
                let lot = |label: u32| {
                    if label == current {
                        u32::MAX
                    } else {
                        (label ^ salt ^ node.rotate_left(16)).wrapping_mul(0x9E37_79B1) >> 1
                    }
                };
                let (mut winner, mut most) = (current, f32::MIN_POSITIVE);
                votes.count(node, labels, |label, sum| {
                    if sum >= most && (sum > most || lot(label) > lot(winner)) {
                        (winner, most) = (label, sum);
                    }
                });
                if winner != current {
                    votes.relabel(node, current, winner);
                    (labels[node as usize], changed) = (winner, true);
                }
            }
            if !changed {
                break;
            }
        }
        labels
    }
}

/// Tallies by walking a node's edges, which must hold both directions of each.
pub struct SparseVotes<E> {
    edges: E,
    /// What each node's votes are multiplied by; empty if that is 1 for all.
    voices: Vec<f32>,
    sums: Vec<f32>,
    unsettled: Vec<bool>,
}

impl<'a, E: Fn(u32) -> &'a [Scored]> SparseVotes<E> {
    pub fn new(nodes: usize, edges: E) -> Self {
        Self { edges, voices: Vec::new(), sums: vec![0.0; nodes], unsettled: vec![true; nodes] }
    }

    pub fn with_mode(self, mode: Mode) -> Self {
        let degrees = (0..self.sums.len() as u32).map(|node| (self.edges)(node).len() as f32);
        let voices = match mode {
            Mode::Top => Vec::new(),
            Mode::Lin => degrees.map(f32::recip).collect(),
            Mode::Log => degrees.map(|degree| degree.ln_1p().recip()).collect(),
        };
        Self { voices, ..self }
    }
}

impl<'a, E: Fn(u32) -> &'a [Scored]> Votes for SparseVotes<E> {
    fn nodes(&self) -> usize {
        self.sums.len()
    }

    #[inline]
    fn count(&mut self, node: u32, labels: &[u32], mut tally: impl FnMut(u32, f32)) {
        let edges = (self.edges)(node);
        if !std::mem::take(&mut self.unsettled[node as usize]) || edges.is_empty() {
            return;
        }
        let mut vote = |edge: &Scored, voice: f32| self.sums[labels[edge.id as usize] as usize] += edge.score * voice;
        if self.voices.is_empty() {
            edges.iter().for_each(|edge| vote(edge, 1.0));
        } else {
            edges.iter().for_each(|edge| vote(edge, self.voices[edge.id as usize]));
        }
        for label in edges.iter().map(|edge| labels[edge.id as usize]) {
            tally(label, std::mem::take(&mut self.sums[label as usize]));
        }
    }

    #[inline]
    fn relabel(&mut self, node: u32, _: u32, _: u32) {
        (self.edges)(node).iter().for_each(|edge| self.unsettled[edge.id as usize] = true);
    }

    #[inline]
    fn expect(&self, nodes: &[u32]) {
        if self.nodes() < LARGE_GRAPH {
            return;
        }
        let (mut due, mut count) = ([0; BATCH], 0);
        for &node in nodes {
            due[count] = node;
            count += usize::from(self.unsettled[node as usize]);
        }
        due[..count].iter().for_each(|&node| prefetch((self.edges)(node).as_ptr().cast::<[Scored; 24]>()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::fixtures::undirected;
    use crate::graph::{DenseGraph, EgoNetwork, Graph, clusters_of};

    fn sparse_labels(graph: &Graph, seed: u64) -> Vec<u32> {
        let mut votes = SparseVotes::new(graph.len(), |node| &graph[node]);
        Whispers::default().cluster(&mut votes, &mut fastrand::Rng::with_seed(seed)).to_vec()
    }

    #[test]
    fn a_weak_bridge_is_cut_and_a_lone_node_stays_alone() {
        let edges = [(0, 1, 3.0), (1, 2, 3.0), (0, 2, 3.0), (2, 3, 1.0), (3, 4, 3.0), (4, 5, 3.0), (3, 5, 3.0)];
        for seed in 0..20 {
            assert_eq!(
                clusters_of(&sparse_labels(&undirected(7, &edges), seed)),
                [vec![0, 1, 2], vec![3, 4, 5], vec![6]]
            );
        }
    }

    #[test]
    fn a_neighbour_with_many_edges_counts_for_less_by_the_mode() {
        // Node 0 lies between a pair, and a clique of nine whose node 3 therefore has nine edges.
        let joins_the_clique = |weight, mode| {
            let clique = (3..12).flat_map(|a| (3..a).map(move |b| (a, b, 100.0)));
            let graph = undirected(12, &clique.chain([(0, 1, 1.0), (1, 2, 100.0), (0, 3, weight)]).collect::<Vec<_>>());
            let mut votes = SparseVotes::new(12, |node| &graph[node]).with_mode(mode);
            let labels = Whispers::default().cluster(&mut votes, &mut fastrand::Rng::with_seed(1)).to_vec();
            labels[0] == labels[3]
        };
        for (mode, even) in [(Mode::Top, 1.0), (Mode::Lin, 9.0 / 2.0), (Mode::Log, 10f32.ln() / 3f32.ln())] {
            assert!(joins_the_clique(even * 1.01, mode) && !joins_the_clique(even * 0.99, mode), "{mode:?}");
        }
    }

    #[test]
    fn both_tallies_give_the_same_labels_and_no_node_is_outvoted() {
        for seed in 0..30 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let pairs = (0..40u32).flat_map(|a| (0..a).map(move |b| (a, b)));
            let chance = |a, b| if a % 4 == b % 4 { 0.5 } else { 0.04 };
            let edges: Vec<_> = pairs
                .filter(|&(a, b)| rng.f32() < chance(a, b))
                .map(|(a, b)| (a, b, (1 + (a * b + seed as u32) % 3) as f32))
                .collect();
            let graph = undirected(40, &edges);
            let labels = sparse_labels(&graph, seed);
            for node in graph.nodes() {
                let votes = |label| {
                    graph[node]
                        .iter()
                        .filter(|edge| labels[edge.id as usize] == label)
                        .map(|edge| edge.score)
                        .sum::<f32>()
                };
                assert!(labels.iter().all(|&label| votes(label) <= votes(labels[node as usize])));
            }
            let (mut ego, mut dense) = (EgoNetwork::new(40), DenseGraph::default());
            ego.select(graph.nodes());
            ego.connect(40, |node| &graph[node]);
            dense.fill(&ego);
            assert_eq!(Whispers::default().cluster(&mut dense, &mut fastrand::Rng::with_seed(seed)), labels);
        }
    }
}
