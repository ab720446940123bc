//! Lays the edges of a graph between its senses.

use sensemill_base::{Buffer, Result, Scored};

use super::NodeSenses;
use super::contexts::{self, Similarity};
use crate::graph::Graph;

impl NodeSenses {
    /// For each sense, the senses of its context.
    pub fn contexts(&self, similarity: Option<Similarity>) -> Result<Graph> {
        Graph::from_edges(self.count(), self.arcs_to(&self.targets(similarity)?))
    }

    /// The contexts as an undirected graph.
    pub fn sense_graph(&self, similarity: Option<Similarity>) -> Result<Graph> {
        if similarity.is_none() {
            return self.contexts(None);
        }
        let (sources, targets) = (&self.of_arc[..], &self.targets(similarity)?[..]);
        // The two ends of an edge may choose differently. Each choice then gives an edge of its own.
        let is_one_sided = |(arc, back): (usize, usize)| sources[arc] != targets[back] || targets[arc] != sources[back];
        let one_sided: Vec<bool> = self.reverse_arcs().enumerate().map(is_one_sided).collect();
        let arcs = self.arcs_to(targets);
        let mirror = |((source, arc), _): ((u32, Scored), _)| (arc.id, Scored::new(source, arc.score));
        Graph::from_edges(self.count(), arcs.clone().chain(arcs.zip(&one_sided).filter(|arc| *arc.1).map(mirror)))
    }

    /// For each arc, the sense of its target. In simplified Watset that is the one whose context holds the source.
    fn targets(&self, similarity: Option<Similarity>) -> Result<Buffer<u32>> {
        let mut targets = Buffer::zeroed(self.of_arc.len())?;
        let sources = &self.of_arc[..];
        targets.iter_mut().zip(self.reverse_arcs()).for_each(|(target, back)| *target = sources[back]);
        if let Some(similarity) = similarity {
            contexts::disambiguate(self, similarity, &mut targets);
        }
        Ok(targets)
    }

    fn arcs_to<'a>(&'a self, targets: &'a [u32]) -> impl Iterator<Item = (u32, Scored)> + Clone {
        let ends = self.of_arc.iter().zip(targets);
        ends.zip(self.graph.edges()).map(|((&source, &target), (_, arc))| (source, Scored::new(target, arc.score)))
    }

    /// For each arc, the place of its reverse. Rows rise by id, so the arcs into a node come in the order of its row.
    fn reverse_arcs(&self) -> impl Iterator<Item = usize> {
        let mut next: Vec<u32> = self.graph.nodes().map(|node| self.graph.span(node).start as u32).collect();
        self.graph.edges().map(move |(_, arc)| {
            next[arc.id as usize] += 1;
            next[arc.id as usize] as usize - 1
        })
    }
}
