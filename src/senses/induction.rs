//! Word sense induction: a word's neighbours are joined to each other and clustered.

use sensemill_base::{Result, Scored, sort_best_first};

use super::Cluster;
use crate::graph::{EgoClusterer, EgoNetwork, Graph, Method, clusters_of};

/// A word admires those that it has among this many nearest.
const ADMIRED: usize = 30;
/// A close neighbour scores at least this share of the fifth best.
const CLOSE: f32 = 0.3;
/// The rank at which an edge weighs half.
const HALF_RANK: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Granularity {
    /// N: the neighbours that form the ego network.
    pub neighbors: usize,
    /// Further nodes: words that name the ego though it does not name them. A minor sense that the main one has
    /// crowded out of the ego's own list still shows here.
    pub admirers: usize,
    /// n: each node is joined to those of its own n nearest that are in the network.
    pub connectivity: usize,
    /// Weigh an edge by its rank, not its score. Close neighbours then outvote the many that are fairly close.
    pub rank_weights: bool,
}

/// A word's neighbours, less those that score far below its best. In a small vocabulary or a tight class, such as the
/// months, the rest of the list is filled with whatever shares a feature.
pub fn close_neighbors(thesaurus: &Graph, word: u32) -> &[Scored] {
    let bar = thesaurus.first(word, 5).last().map_or(0.0, |fifth| fifth.score * CLOSE);
    &thesaurus[word][..thesaurus[word].partition_point(|near| near.score >= bar)]
}

/// A thesaurus, made ready for induction.
pub struct EgoNetworks {
    pub thesaurus: Graph,
    /// For each word, those that admire it, best first.
    admirers: Graph,
    /// The edges, when they are not the thesaurus's own.
    ranked: Option<Graph>,
    granularity: Granularity,
}

/// One thread's working space.
pub struct Inducer<'a> {
    networks: &'a EgoNetworks,
    ego: EgoNetwork,
    clusterer: EgoClusterer,
}

impl EgoNetworks {
    pub fn new(thesaurus: Graph, granularity: Granularity) -> Result<Self> {
        let depth = if granularity.admirers == 0 { 0 } else { ADMIRED };
        let reversed =
            |word| thesaurus.first(word, depth).iter().map(move |near| (near.id, Scored::new(word, near.score)));
        let mut admirers = Graph::from_edges(thesaurus.len(), thesaurus.nodes().flat_map(reversed))?;
        admirers.retain_rows(|_, row| {
            sort_best_first(row);
            row.len().min(granularity.neighbors + granularity.admirers)
        });
        let by_rank = |word| {
            let nearest = close_neighbors(&thesaurus, word).iter().take(granularity.connectivity).zip(0u16..);
            nearest.map(move |(near, rank)| (word, Scored::new(near.id, HALF_RANK / (HALF_RANK + f32::from(rank)))))
        };
        let ranked =
            granularity.rank_weights.then(|| Graph::from_edges(thesaurus.len(), thesaurus.nodes().flat_map(by_rank)));
        Ok(Self { ranked: ranked.transpose()?, thesaurus, admirers, granularity })
    }

    pub fn inducer(&self, method: Method) -> Inducer<'_> {
        let ego = EgoNetwork::new(self.thesaurus.len());
        Inducer { networks: self, ego, clusterer: EgoClusterer::new(method, 0.0) }
    }
}

impl Inducer<'_> {
    /// The nodes of the word's ego network: its neighbours, then its admirers.
    pub fn nodes(&mut self, word: u32) -> Vec<Scored> {
        let EgoNetworks { thesaurus, admirers, granularity, .. } = self.networks;
        let mut nodes = thesaurus.first(word, granularity.neighbors).to_vec();
        let Some(&Scored { score: last_score, .. }) = nodes.last() else { return nodes };
        self.ego.select(nodes.iter().map(|node| node.id));
        let unnamed = admirers[word].iter().filter(|admirer| self.ego.place(admirer.id).is_none());
        nodes.extend(
            unnamed.take(granularity.admirers).map(|admirer| Scored::new(admirer.id, admirer.score.min(last_score))),
        );
        nodes
    }

    /// The clusters of some nodes of the word's ego network, largest first.
    pub fn clusters(&mut self, word: u32, nodes: &[Scored], rng: &mut fastrand::Rng) -> Result<Vec<Cluster>> {
        let EgoNetworks { thesaurus, ranked, granularity, .. } = self.networks;
        if nodes.is_empty() {
            return Ok(Vec::new());
        }
        self.ego.select(nodes.iter().map(|node| node.id));
        let edges = ranked.as_ref().unwrap_or(thesaurus);
        self.ego.connect(self.ego.nodes().len(), |node| edges.first(node, granularity.connectivity));
        let cluster =
            |places: Vec<u32>| Cluster::new(word, places.into_iter().map(|place| nodes[place as usize]).collect());
        Ok(clusters_of(&self.clusterer.labels(&self.ego, rng)?).into_iter().map(cluster).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_admirer_joins_the_cluster_that_it_belongs_to() {
        // Word 0 names 1 to 5. They form two groups, and 6 belongs to the second but is not named.
        let lists: [&[u32]; 7] = [&[1, 2, 3, 4, 5], &[2, 3, 0], &[1, 3, 0], &[1, 2], &[5, 6], &[4, 6], &[4, 5, 0]];
        let edges =
            (0..).zip(lists).flat_map(|(word, list)| list.iter().map(move |&near| (word, Scored::new(near, 1.0))));
        let members = |admirers| {
            let granularity = Granularity { neighbors: 9, admirers, connectivity: 9, rank_weights: false };
            let networks = EgoNetworks::new(Graph::from_edges(7, edges.clone()).unwrap(), granularity).unwrap();
            let mut inducer = networks.inducer(Method::WHISPERS);
            let nodes = inducer.nodes(0);
            let clusters = inducer.clusters(0, &nodes, &mut fastrand::Rng::with_seed(1)).unwrap();
            clusters
                .iter()
                .map(|cluster| cluster.members.iter().map(|member| member.id).collect())
                .collect::<Vec<Vec<u32>>>()
        };
        assert_eq!(members(0), [vec![1, 2, 3], vec![4, 5]]);
        assert_eq!(members(9), [[1, 2, 3], [4, 5, 6]]);
    }
}
