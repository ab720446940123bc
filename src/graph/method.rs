use sensemill_base::{Result, Scored};

use super::components::Components;
use super::maxmax::maxmax;
use super::{Clusters, DenseGraph, EgoNetwork, Graph, Markov, Mode, SparseVotes, Whispers};
use crate::vectors::Advance;

/// A way to cluster an undirected graph, by itself or as a step of another method.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Method {
    Whispers { mode: Mode, passes: usize },
    Markov(Markov),
    MaxMax,
    Components,
    Singleton,
    Together,
}

impl Method {
    pub const WHISPERS: Self = Self::Whispers { mode: Mode::Top, passes: Whispers::PASSES };

    /// Largest first. Only MaxMax's may overlap. `advance` is told of each node.
    pub fn clusters(self, graph: &Graph, seed: u64, advance: Advance) -> Result<Clusters> {
        if self == Self::MaxMax {
            let clusters = maxmax(graph.len(), |node| &graph[node]).sorted();
            return advance(graph.len() as u64).map(|()| clusters);
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        self.labels(graph.len(), |node| &graph[node], &mut rng, advance).map(Clusters::of_labels)
    }

    /// Each node's one label, which is the id of some node. `edges` must hold both directions of each.
    pub fn labels<'a>(
        self,
        nodes: usize,
        edges: impl Fn(u32) -> &'a [Scored] + Sync,
        rng: &mut fastrand::Rng,
        advance: Advance,
    ) -> Result<Vec<u32>> {
        let all = 0..nodes as u32;
        let labels = match self {
            Self::Whispers { mode, passes } => {
                let mut whispers = Whispers::new(passes);
                whispers.cluster(&mut SparseVotes::new(nodes, edges).with_mode(mode), rng);
                whispers.into_labels()
            }
            Self::Markov(markov) => return markov.labels(nodes, edges, advance),
            Self::MaxMax => {
                let mut labels = vec![u32::MAX; nodes];
                for (cluster, members) in (0..).zip(maxmax(nodes, edges).iter()) {
                    members.iter().for_each(|&node| labels[node as usize] = labels[node as usize].min(cluster));
                }
                labels
            }
            Self::Components => {
                let mut components = Components::new(nodes);
                all.for_each(|node| edges(node).iter().for_each(|edge| components.join(node, edge.id)));
                components.into_labels()
            }
            Self::Singleton => all.collect(),
            Self::Together => vec![0; nodes],
        };
        advance(nodes as u64).map(|()| labels)
    }
}

/// One thread's working space for clustering ego network after ego network.
pub struct EgoClusterer {
    method: Method,
    dense_from: f32,
    dense: DenseGraph,
    whispers: Whispers,
    edges: Vec<Vec<Scored>>,
}

impl EgoClusterer {
    /// Chinese Whispers takes a small network as a matrix if its arcs fill at least the share `dense_from` of that.
    pub fn new(method: Method, dense_from: f32) -> Self {
        Self { method, dense_from, dense: DenseGraph::default(), whispers: Whispers::default(), edges: Vec::new() }
    }

    /// As `Method::labels`, for each place.
    pub fn labels(&mut self, ego: &EgoNetwork, rng: &mut fastrand::Rng) -> Result<Vec<u32>> {
        let nodes = ego.nodes().len();
        let is_dense =
            nodes <= DenseGraph::MAX_NODES && ego.arc_count() as f32 >= self.dense_from * (nodes * nodes) as f32;
        if is_dense && self.method == Method::WHISPERS {
            self.dense.fill(ego);
            return Ok(self.whispers.cluster(&mut self.dense, rng).to_vec());
        }
        ego.undirected(&mut self.edges);
        self.method.labels(nodes, |place| &self.edges[place as usize], rng, &|_| Ok(()))
    }
}
