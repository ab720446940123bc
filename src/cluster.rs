//! Clustering for a graph that is in no build.

use sensemill_base::{Error, Result};

use crate::formats::graphs::EdgeList;
use crate::graph::{Method, Repeats, Watset};

/// Clusters an undirected graph as `sensemill cluster` does: the largest cluster first, its members in byte order.
///
/// An edge is two nodes and a finite weight of 0 or more; of repeated edges the heaviest counts. `method` is `cw`, `mcl`,
/// `maxmax`, `components`, `singleton` or `together`, then any parameters, as in `mcl r=1.4`; or it is `watset`.
/// The clusters of `watset` and `maxmax` may overlap.
///
/// ```
/// let pairs = [("bank", "shore"), ("shore", "coast"), ("coast", "bank"), ("bank", "fund"), ("fund", "trust"), ("trust", "bank")];
/// let clusters = sensemill::cluster(pairs.map(|(one, other)| (one, other, 1.0)), "watset", 0)?;
/// assert_eq!(clusters, [["bank", "coast", "shore"], ["bank", "fund", "trust"]]);
/// # Ok::<(), sensemill::Error>(())
/// ```
pub fn cluster<Node: AsRef<str>>(
    edges: impl IntoIterator<Item = (Node, Node, f32)>,
    method: &str,
    seed: u64,
) -> Result<Vec<Vec<String>>> {
    let (names, graph) = EdgeList::of_edges(edges)?.into_graph(Repeats::Heaviest)?;
    let clusters = if method == "watset" {
        Watset { local: Watset::STEP, global: Watset::STEP, similarity: None, seed }.clusters(graph, &|_| Ok(()))?
    } else {
        method.parse::<Method>().map_err(Error::Usage)?.clusters(&graph, seed, &|_| Ok(()))?
    };
    Ok(clusters.iter().map(|members| members.iter().map(|&node| names[node].to_owned()).collect()).collect())
}
