//! The global sense graph: an edge weighs as many as the coherent ego networks that hold it (dissertation, 7.2).

use std::ops::Range;

use sensemill_base::{Result, Scored};

use crate::graph::{EgoNetwork, Graph, SparseVotes, Whispers};

/// Related senses, and the undirected edges that they give.
pub struct SenseEdges {
    related: Graph,
    /// Each edge once, from its lower sense, by rising target.
    edges: Graph,
    /// Laid out as `related`: each arc's edge, as its position among all of `edges`.
    edge_of_arc: Vec<u32>,
}

impl SenseEdges {
    pub fn new(related: Graph) -> Result<Self> {
        let upward = related.edges().map(|(source, arc)| (source.min(arc.id), Scored::new(source.max(arc.id), 0.0)));
        let mut edges = Graph::from_edges(related.len(), upward)?;
        edges.retain_rows(|_, row| {
            row.sort_unstable_by_key(|edge| edge.id);
            row.len()
        });
        let mut last = None;
        edges.retain_edges(|source, edge| last.replace((source, edge.id)) != Some((source, edge.id)));
        let position = |(source, arc): (u32, Scored)| {
            let (low, high) = (source.min(arc.id), source.max(arc.id));
            (edges.span(low).start + edges[low].partition_point(|edge| edge.id < high)) as u32
        };
        Ok(Self { edge_of_arc: related.edges().map(position).collect(), related, edges })
    }

    pub fn edges(&self) -> &Graph {
        &self.edges
    }

    /// For each edge, how often the networks of `egos` give it: once for each of its arcs within the ego's cluster.
    /// A network gives none unless that cluster holds `min_coherence` of its nodes.
    pub fn count(&self, egos: Range<u32>, min_coherence: f32, rng_for: impl Fn(u32) -> fastrand::Rng) -> Vec<u32> {
        let mut counts = vec![0; self.edges.edge_count()];
        let (mut network, mut whispers, mut undirected) =
            (EgoNetwork::new(self.related.len()), Whispers::default(), Vec::new());
        let mut is_inside = vec![false; self.related.len()];
        for ego in egos {
            let targets = |sense: u32| self.related[sense].iter().map(|arc| arc.id);
            network.select([ego].into_iter().chain(targets(ego)));
            let first_order = network.nodes().len();
            network.extend(targets(ego).flat_map(targets));
            network.connect(first_order, |sense| &self.related[sense]);
            network.undirected(&mut undirected);
            let mut votes = SparseVotes::new(network.nodes().len(), |place| &undirected[place as usize]);
            let labels = whispers.cluster(&mut votes, &mut rng_for(ego));
            let cluster = || {
                network.nodes().iter().zip(labels).filter(|&(_, label)| *label == labels[0]).map(|(&sense, _)| sense)
            };
            if (cluster().count() as f32) < min_coherence * labels.len() as f32 {
                continue;
            }
            cluster().for_each(|sense| is_inside[sense as usize] = true);
            for sense in cluster() {
                for (arc, &edge) in self.related[sense].iter().zip(&self.edge_of_arc[self.related.span(sense)]) {
                    counts[edge as usize] += u32::from(is_inside[arc.id as usize]);
                }
            }
            cluster().for_each(|sense| is_inside[sense as usize] = false);
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sense_that_joins_two_groups_gives_no_edges() {
        let clique = |first: u32| (first..first + 4).flat_map(move |a| (first..first + 4).map(move |b| (a, b, 1.0)));
        let arcs = clique(0).chain(clique(4)).filter(|(a, b, _)| a != b).chain([0, 1, 4, 5].map(|b| (8, b, 0.1)));
        let graph =
            SenseEdges::new(Graph::from_edges(9, arcs.map(|(a, b, weight)| (a, Scored::new(b, weight)))).unwrap())
                .unwrap();
        let counts = graph.count(0..9, 0.8, |ego| fastrand::Rng::with_seed(ego.into()));
        assert_eq!(counts.len(), 16);
        for ((_, edge), count) in graph.edges().edges().zip(counts) {
            // Four networks hold each edge of a clique, in both directions.
            assert_eq!(count, if edge.id == 8 { 0 } else { 8 });
        }
    }
}
