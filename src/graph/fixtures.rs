use sensemill_base::Scored;

use super::{Clusters, Graph, Repeats};

pub fn undirected(nodes: usize, edges: &[(u32, u32, f32)]) -> Graph {
    Graph::undirected(nodes, edges.iter().map(|&(a, b, weight)| (a, Scored::new(b, weight))), Repeats::Heaviest)
        .unwrap()
}

/// Five loose groups, with weights that do not tie.
pub fn random(nodes: u32, seed: u64) -> Graph {
    let (mut rng, mut edges) = (fastrand::Rng::with_seed(seed), Vec::new());
    for (a, b) in (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if rng.f32() < if a % 5 == b % 5 { 0.45 } else { 0.06 } {
            edges.push((a, b, 0.1 + rng.f32()));
        }
    }
    undirected(nodes as usize, &edges)
}

pub fn sets(clusters: &Clusters) -> Vec<&[u32]> {
    clusters.iter().collect()
}
