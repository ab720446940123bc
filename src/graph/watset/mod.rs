//! Watset (Ustalov et al. 2019): each node is split into senses by clustering its neighbours, the edges are laid
//! between senses, and a hard clustering of those is a fuzzy one of the nodes.

mod contexts;
mod edges;
mod senses;
#[cfg(test)]
mod tests;

use sensemill_base::Result;

pub use self::contexts::Similarity;
pub use self::senses::NodeSenses;
use super::{Clusters, Graph, Method, Mode, Whispers};
use crate::vectors::Advance;

#[derive(Clone, Copy, Debug)]
pub struct Watset {
    pub local: Method,
    pub global: Method,
    /// How the full algorithm compares contexts. The simplified one has no need to.
    pub similarity: Option<Similarity>,
    pub seed: u64,
}

impl Watset {
    /// The default for both steps. Without the division by degree, hubs draw unrelated words together.
    pub const STEP: Method = Method::Whispers { mode: Mode::Lin, passes: Whispers::PASSES };

    /// Largest first. `graph` is one from `Graph::undirected`, as in every step below.
    pub fn clusters(&self, graph: Graph, advance: Advance) -> Result<Clusters> {
        let senses = self.senses(graph, advance)?;
        let sense_graph = senses.sense_graph(self.similarity)?;
        // The steps free what they are done with, as there may be two senses for each edge.
        let counts = senses.into_counts();
        let labels = self.labels(&sense_graph, advance)?;
        drop(sense_graph);
        let nodes: Vec<u32> = (0..).zip(counts).flat_map(|(node, count)| std::iter::repeat_n(node, count)).collect();
        let clusters: Clusters = Clusters::of_labels(labels)
            .iter()
            .map(|senses| senses.iter().map(|&sense| nodes[sense as usize]))
            .collect();
        drop(nodes);
        Ok(clusters.sorted())
    }

    /// The local step, which tells `advance` of each node.
    pub fn senses(&self, graph: Graph, advance: Advance) -> Result<NodeSenses> {
        NodeSenses::induce(graph, self.local, self.seed, advance)
    }

    /// The global step: each sense's cluster. `advance` is told of no work, but may stop it.
    pub fn labels(&self, sense_graph: &Graph, advance: Advance) -> Result<Vec<u32>> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        self.global.labels(sense_graph.len(), |sense| &sense_graph[sense], &mut rng, &|_| advance(0))
    }
}
