use std::ops::Range;

use rayon::prelude::*;
use sensemill_base::{Buffer, Error, Result};

use crate::graph::clusters::number_by_size;
use crate::graph::{EgoClusterer, EgoNetwork, Graph, Method};
use crate::vectors::Advance;

/// The share of a matrix that an ego network must fill for that to be its faster form.
const DENSE_FROM: f32 = 0.03;

/// A graph whose nodes are split into senses. These are numbered by node, and within it largest first.
pub struct NodeSenses {
    pub(super) graph: Graph,
    /// For each arc, the sense of its source whose context holds its target.
    pub(super) of_arc: Buffer<u32>,
    /// Each node's first sense, and then the number of all.
    starts: Vec<u32>,
}

impl NodeSenses {
    pub(super) fn induce(graph: Graph, method: Method, seed: u64, advance: Advance) -> Result<Self> {
        if u32::try_from(graph.edge_count() + graph.len()).is_err() {
            return Err(Error::Failed("Watset takes at most 2 billion edges".into()));
        }
        let (upward, mut of_arc) = (toward_hubs(&graph)?, Buffer::<u32>::zeroed(graph.edge_count())?);
        let induce = |(nodes, mut numbers): (Range<u32>, &mut [u32])| {
            let (mut ego, mut clusterer) = (EgoNetwork::new(graph.len()), EgoClusterer::new(method, DENSE_FROM));
            let count_senses = |node: u32| {
                ego.select(graph[node].iter().map(|edge| edge.id));
                ego.connect(graph[node].len(), |neighbor| &upward[neighbor]);
                let own = numbers.split_off_mut(..graph[node].len()).expect("each arc has a number");
                own.copy_from_slice(&clusterer.labels(&ego, &mut rng_of(node, seed))?);
                Ok(number_by_size(own).len().max(1) as u32)
            };
            let counts: Vec<u32> = nodes.map(count_senses).collect::<Result<_>>()?;
            advance(counts.len() as u64).map(|()| counts)
        };
        let counts: Vec<Vec<u32>> = graph.split_edges(&mut of_arc).map(induce).collect::<Result<_>>()?;
        let mut starts = vec![0];
        for (node, count) in graph.nodes().zip(counts.into_iter().flatten()) {
            let first = starts[node as usize];
            of_arc[graph.span(node)].iter_mut().for_each(|number| *number += first);
            starts.push(first + count);
        }
        Ok(Self { graph, of_arc, starts })
    }

    pub fn count(&self) -> usize {
        self.starts[self.graph.len()] as usize
    }

    pub fn of_node(&self, node: u32) -> Range<u32> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// A sense's node, and its number there.
    pub fn locate(&self, sense: u32) -> (u32, u32) {
        let node = self.starts.partition_point(|&start| start <= sense) - 1;
        (node as u32, sense - self.starts[node])
    }

    /// The sense of `node` whose context holds `neighbor`.
    pub fn toward(&self, node: u32, neighbor: u32) -> Option<u32> {
        let place = self.graph[node].binary_search_by_key(&neighbor, |edge| edge.id).ok()?;
        Some(self.of_arc[self.graph.span(node)][place])
    }

    /// Each node's number of senses.
    pub(super) fn into_counts(self) -> Vec<usize> {
        self.graph.nodes().map(|node| self.of_node(node).len()).collect()
    }
}

/// Each edge once, from its end with fewer edges. No row is then longer than the root of the number of arcs, so the
/// many neighbours of a hub do not each walk all its edges.
fn toward_hubs(graph: &Graph) -> Result<Graph> {
    let degrees: Vec<u32> = graph.nodes().map(|node| graph[node].len() as u32).collect();
    let rank = |node: u32| u64::from(degrees[node as usize]) << 32 | u64::from(node);
    // The spare slot lets every arc be written and only some be kept, with no branch.
    let (mut edges, mut end) = (Buffer::zeroed(graph.edge_count() / 2 + 1)?, 0);
    let slots = &mut edges[..];
    let keep = |node: u32| {
        let start = end;
        for &arc in &graph[node] {
            slots[end] = arc;
            end += usize::from(rank(node) < rank(arc.id));
        }
        end - start
    };
    let kept: Vec<usize> = graph.nodes().map(keep).collect();
    Ok(Graph::from_degrees(kept, edges))
}

fn rng_of(node: u32, seed: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&node.to_le_bytes(), seed))
}
