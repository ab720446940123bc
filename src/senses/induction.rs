//! Word sense induction: a word's neighbours are joined to each other and clustered.

use crate::base::Scored;
use crate::graph::{DenseGraph, EgoNetwork, Graph, Whispers, clusters_of};

#[derive(Clone, Copy)]
pub struct Granularity {
    /// N: the neighbours that form the ego network.
    pub neighbors: usize,
    /// n: each of them is joined to those of its own n nearest that are in the network.
    pub connectivity: usize,
    pub min_size: usize,
}

pub struct Sense {
    /// Best first.
    pub members: Vec<Scored>,
    pub share: f32,
}

pub struct Inducer<'a> {
    thesaurus: &'a Graph,
    granularity: Granularity,
    ego: EgoNetwork,
    dense: DenseGraph,
    whispers: Whispers,
}

impl<'a> Inducer<'a> {
    pub fn new(thesaurus: &'a Graph, granularity: Granularity) -> Self {
        let ego = EgoNetwork::new(thesaurus.len());
        Self { thesaurus, granularity, ego, dense: DenseGraph::default(), whispers: Whispers::default() }
    }

    /// The word's senses, largest first, with shares by the weight of their members.
    pub fn senses(&mut self, word: u32, rng: &mut fastrand::Rng) -> Vec<Sense> {
        let Granularity { neighbors, connectivity, min_size } = self.granularity;
        let nearest = self.thesaurus.first(word, neighbors);
        self.ego.select(nearest.iter().map(|neighbor| neighbor.id));
        self.ego.connect(self.ego.nodes().len(), |node| self.thesaurus.first(node, connectivity));
        self.dense.fill(&self.ego);
        let clusters = clusters_of(self.whispers.cluster(&mut self.dense, rng));
        let sense = |cluster: &Vec<u32>| {
            let members: Vec<Scored> = cluster.iter().map(|&place| nearest[place as usize]).collect();
            Sense { share: members.iter().map(|member| member.score).sum(), members }
        };
        let mut senses: Vec<Sense> = clusters.iter().filter(|cluster| cluster.len() >= min_size).map(sense).collect();
        let total: f32 = senses.iter().map(|sense| sense.share).sum();
        senses.iter_mut().for_each(|sense| sense.share /= total.max(f32::MIN_POSITIVE));
        senses
    }
}
