//! Shortest paths in a graph that need not be a hierarchy. Every edge has the length 1, in both directions.

use sensemill_base::{Result, Scored, Set};

use super::horizon::Horizon;
use super::measure::path_similarity;
use crate::graph::{Graph, Repeats};

pub struct Hops {
    /// By rising id.
    neighbors: Graph,
    horizon: Horizon,
}

/// A breadth-first search, one level at a time.
struct Search {
    seen: Set<u32>,
    level: Vec<u32>,
    hops: u32,
}

impl Search {
    fn from(node: u32) -> Self {
        Self { seen: [node].into_iter().collect(), level: vec![node], hops: 0 }
    }

    /// Follows the first `width` edges of each node, and tells whether that led anywhere new.
    fn step(&mut self, graph: &Graph, width: usize) -> bool {
        let next = self.level.iter().flat_map(|&node| graph.first(node, width)).map(|edge| edge.id);
        self.level = next.filter(|&node| self.seen.insert(node)).collect();
        self.hops += 1;
        !self.level.is_empty()
    }

    fn cost(&self, graph: &Graph) -> usize {
        self.level.iter().map(|&node| graph[node].len()).sum()
    }
}

impl Hops {
    pub fn new(graph: &Graph) -> Result<Self> {
        let neighbors = Graph::undirected(graph.len(), graph.edges(), Repeats::Heaviest)?;
        let hops = Self { neighbors, horizon: Horizon::default() };
        Ok(Self { horizon: Horizon::of(graph.len(), |one, other| hops.distance(one, other)), ..hops })
    }

    /// Searches from both ends, always from the cheaper, until the two searches touch.
    pub fn distance(&self, one: u32, other: u32) -> Option<u32> {
        let (mut near, mut far) = (Search::from(one), Search::from(other));
        while !near.level.iter().any(|node| far.seen.contains(node)) {
            if near.cost(&self.neighbors) > far.cost(&self.neighbors) {
                std::mem::swap(&mut near, &mut far);
            }
            if !near.step(&self.neighbors, usize::MAX) {
                return None;
            }
        }
        Some(near.hops + far.hops)
    }

    pub fn scaled(&self, one: u32, other: u32) -> f32 {
        self.distance(one, other).map_or(0.0, |edges| self.horizon.scale(edges))
    }

    pub fn against_all(&self, one: u32) -> Vec<f64> {
        let (mut scores, mut search) = (vec![0.0; self.neighbors.len()], Search::from(one));
        while !search.level.is_empty() {
            search.level.iter().for_each(|&node| scores[node as usize] = path_similarity(search.hops));
            search.step(&self.neighbors, usize::MAX);
        }
        scores
    }

    pub fn most_similar(&self, one: u32, k: usize) -> Vec<Scored> {
        let (mut found, mut search) = (Vec::new(), Search::from(one));
        // Ties go to the lower id, so of a hub's neighbours only the first can be among the best.
        while found.len() < k && search.step(&self.neighbors, k + 1) {
            search.level.sort_unstable();
            let score = self.horizon.scale(search.hops);
            found.extend(search.level.iter().take(k - found.len()).map(|&node| Scored::new(node, score)));
        }
        found
    }

    /// A walk of any length up to the horizon. Of two neighbours it takes the one with more edges, or it would spend
    /// its steps among a hub's leaves; and it never turns back.
    pub fn walk(&self, node: u32, rng: &mut fastrand::Rng) -> u32 {
        let (mut before, mut end) = (node, node);
        for _ in 0..rng.u32(2..=self.horizon.edges()) {
            let drawn = [(); 2].map(|()| rng.choice(&self.neighbors[end]).map(|next| next.id));
            let onward = drawn.into_iter().flatten().filter(|&next| next != before);
            if let Some(next) = onward.max_by_key(|&next| self.neighbors[next].len()) {
                (before, end) = (end, next);
            }
        }
        end
    }
}
