//! egvi's senses: the ends of a word's anti-edges are clustered, and each cluster is named by a keyword.

use sensemill_base::{Map, Scored};

use super::Cluster;
use crate::graph::{DenseGraph, EgoNetwork, Graph, Whispers, clusters_of};

/// One thread's working space.
pub struct AntiEdgeInducer<'a> {
    thesaurus: &'a Graph,
    /// K: each node is joined to those of its own K nearest that are in the network.
    connectivity: usize,
    ego: EgoNetwork,
    dense: DenseGraph,
    whispers: Whispers,
}

impl<'a> AntiEdgeInducer<'a> {
    pub fn new(thesaurus: &'a Graph, connectivity: usize) -> Self {
        let ego = EgoNetwork::new(thesaurus.len());
        Self { thesaurus, connectivity, ego, dense: DenseGraph::default(), whispers: Whispers::default() }
    }

    /// The word's clusters, largest first. A cluster's keyword is the member in most anti-edges, or the nearest of
    /// those. `anti_edges` are sorted, and each has its lesser end first.
    pub fn clusters(&mut self, word: u32, anti_edges: &[[u32; 2]], rng: &mut fastrand::Rng) -> Vec<(Cluster, u32)> {
        let keyness = |node: u32| anti_edges.as_flattened().iter().filter(|&&end| end == node).count();
        self.ego.select(anti_edges.as_flattened().iter().copied());
        let is_inside = |near: &&Scored| self.ego.place(near.id).is_some();
        let nodes: Vec<Scored> = self.thesaurus[word].iter().filter(is_inside).copied().collect();
        let edges_of = |node: u32| {
            let is_opposed = |near: &&Scored| anti_edges.binary_search(&[node.min(near.id), node.max(near.id)]).is_ok();
            let nearest = self.thesaurus.first(node, self.connectivity).iter();
            (node, nearest.filter(is_inside).filter(|near| near.score > 0.0 && !is_opposed(near)).copied().collect())
        };
        let edges: Map<u32, Vec<Scored>> = nodes.iter().map(|node| edges_of(node.id)).collect();
        self.ego.select(nodes.iter().map(|node| node.id));
        self.ego.connect(nodes.len(), |node| &edges[&node]);
        self.dense.fill(&self.ego);
        let cluster = |places: Vec<u32>| {
            let cluster = Cluster::new(word, places.into_iter().map(|place| nodes[place as usize]).collect());
            let keyword = cluster.members.iter().min_by_key(|member| std::cmp::Reverse(keyness(member.id)));
            let keyword = keyword.expect("a cluster has members").id;
            (cluster, keyword)
        };
        clusters_of(self.whispers.cluster(&mut self.dense, rng)).into_iter().map(cluster).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anti_edges_choose_the_nodes_cut_the_edges_and_name_the_clusters() {
        // 1, 2 and 3 are alike, and so are 4 and 5. Only an anti-edge parts 3 from 4, and 6 is in none.
        let lists: [&[u32]; 7] = [&[1, 2, 3, 4, 5, 6], &[2, 3], &[1, 3], &[4, 1], &[3, 5], &[4], &[1, 4]];
        let weighed = |word: u32, near: u32| (word, Scored::new(near, if word * near == 12 { 9.0 } else { 1.0 }));
        let edges = (0..).zip(lists).flat_map(|(word, list)| list.iter().map(move |&near| weighed(word, near)));
        let (thesaurus, anti_edges) = (Graph::from_edges(7, edges).unwrap(), [[1, 5], [2, 4], [2, 5], [3, 4], [3, 5]]);
        let clusters = AntiEdgeInducer::new(&thesaurus, 9).clusters(0, &anti_edges, &mut fastrand::Rng::with_seed(1));
        let ids = |(cluster, keyword): (Cluster, u32)| (cluster.members.iter().map(|it| it.id).collect(), keyword);
        assert_eq!(clusters.into_iter().map(ids).collect::<Vec<_>>(), [(vec![1, 2, 3], 2), (vec![4, 5], 5)]);
    }
}
