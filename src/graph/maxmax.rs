//! MaxMax (Hope and Keller 2013): a node follows the neighbours on its heaviest edges.

use sensemill_base::{Scored, sort_best_first};

use super::Clusters;

/// Each root with all that follow it, the root with the heaviest edge first. Clusters overlap only through ties.
pub fn maxmax<'a>(nodes: usize, edges: impl Fn(u32) -> &'a [Scored]) -> Clusters {
    let heaviest = |node| Scored::new(node, edges(node).iter().fold(0.0, |most, edge| edge.score.max(most)));
    let (mut by_weight, mut followers): (Vec<Scored>, _) =
        ((0..nodes as u32).map(heaviest).collect(), vec![Vec::new(); nodes]);
    for node in &by_weight {
        let leaders = edges(node.id).iter().filter(|edge| edge.score == node.score);
        leaders.for_each(|leader| followers[leader.id as usize].push(node.id));
    }
    // A leader's heaviest edge is no lighter than its follower's, so in this order a node not yet reached is a root.
    sort_best_first(&mut by_weight);
    let (mut last_root, mut clusters, mut members) = (vec![None; nodes], Clusters::default(), Vec::new());
    for Scored { id: root, .. } in by_weight {
        if last_root[root as usize].is_some() {
            continue;
        }
        let mut is_new = |node: &u32| last_root[*node as usize].replace(root) != Some(root);
        members.extend(Some(root).filter(&mut is_new));
        let mut visited = 0;
        while let Some(&leader) = members.get(visited) {
            members.extend(followers[leader as usize].iter().copied().filter(&mut is_new));
            visited += 1;
        }
        clusters.push(members.drain(..));
    }
    clusters
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::fixtures::{sets, undirected};

    #[test]
    fn a_tie_puts_a_node_and_its_followers_in_both_clusters() {
        let graph = undirected(7, &[(0, 1, 3.0), (1, 2, 2.0), (2, 3, 2.0), (3, 4, 4.0), (2, 5, 1.0), (0, 4, 1.0)]);
        assert_eq!(sets(&maxmax(7, |node| &graph[node])), [&[2, 3, 4, 5][..], &[0, 1, 2, 5], &[6]]);
    }
}
