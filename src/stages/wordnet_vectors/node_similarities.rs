//! The pairs that path2vec is trained on: each node's most similar, by an exact measure or by the user's own list.

use sensemill_base::{Error, Interner, Result, Scored, sort_best_first};
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use super::{RELATIONS, SENSES, SYNSETS};
use crate::build::network::Network;
use crate::build::read_names;
use crate::formats::graphs::read_edges;
use crate::graph::{Graph, Repeats};
use crate::wordnet::{Measure, Sample};

settings! {
    pub struct Stage {
        /// `path`, `lch` (Leacock-Chodorow), `wup` (Wu-Palmer) or `jcn` (Jiang-Conrath). `--input similarities=FILE` replaces it.
        measure: Measure = Measure::Path,
        /// How many of a node's most similar are kept.
        k: usize = 50 => 1..=10_000,
        /// The ends of this many random walks from a node are added, so that distant nodes are learnt too. 0 is as published.
        walks: usize = 30 => 0..=10_000,
    }
}

/// A node, and another with their similarity.
type Pair = (u32, Scored);

impl OneTask for Stage {
    const NAME: &str = "node_similarities";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] = &[
        Input::table("nodes"),
        Input::table("node_edges"),
        SYNSETS.optional(),
        SENSES.optional(),
        RELATIONS.optional(),
        Input::files("similarities").optional(),
    ];
    const OUTPUTS: &[&str] = &["node_similarities"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let network = Network::read(|name| job.table(name), |name| job.table_folder(name).is_some())?;
        let nodes = read_names(&job.table("nodes")?, &["node"])?;
        let pairs = if job.files("similarities").is_empty() {
            self.measured(&network, &nodes, job)?
        } else {
            self.supplied(&network, &nodes, job)?
        };
        let ids = network.ids();
        part.rows("node_similarities", &pairs)
            .ids("node", |pair| pair.0, |node| &ids[node])
            .ids("neighbor", |pair| pair.1.id, |node| &ids[node])
            .float32("similarity", |pair| pair.1.score)
            .write()
    }
}

impl Stage {
    fn measured(&self, network: &Network, nodes: &Interner, job: &Job) -> Result<Vec<Pair>> {
        let exact = network.exact(self.measure)?;
        let nodes: Vec<u32> = nodes.iter().filter_map(|name| network.ids().id(name)).collect();
        let cycles: Vec<u32> = exact.cycles().into_iter().filter(|node| nodes.binary_search(node).is_ok()).collect();
        if let Some(&first) = cycles.first() {
            job.note(format!("nodes on a cycle of the hierarchy: {}, such as `{}`", cycles.len(), network.name(first)));
        }
        let sample = Sample { k: self.k, walks: self.walks, seed: job.seed() };
        job.expect_work(nodes.len() as u64);
        let pairs = exact.pairs(&nodes, sample, &|work| job.advance(work))?;
        Ok(pairs.edges().map(|(row, other)| (nodes[row as usize], other)).collect())
    }

    /// A pair holds in both orders, and one that repeats keeps its greatest similarity.
    fn supplied(&self, network: &Network, nodes: &Interner, job: &Job) -> Result<Vec<Pair>> {
        let list = read_edges(job.files("similarities").iter().map(|file| &file.path))?;
        let find = |name| network.find(name).filter(|&node| nodes.id(&network.ids()[node]).is_some());
        let found: Vec<Option<u32>> = list.names.iter().map(find).collect();
        if let Some(first) = found.iter().position(Option::is_none) {
            let (unknown, first) = (found.iter().filter(|node| node.is_none()).count(), &list.names[first as u32]);
            if unknown == found.len() {
                return Err(Error::Failed(format!("the similarities name no node of the graph: they have `{first}`")));
            }
            job.note(format!("left out the pairs of {unknown} names that are no nodes, such as `{first}`"));
        }
        let greatest = list.edges().map(|(_, edge)| edge.score).fold(1.0, f32::max);
        if greatest > 1.0 {
            job.note(format!("divided the similarities by the greatest, {greatest}, as a cosine is at most 1"));
        }
        let resolve = |(node, edge): Pair| {
            let (node, other) = (found[node as usize]?, found[edge.id as usize]?);
            (node != other).then_some((node, Scored::new(other, edge.score / greatest)))
        };
        let mut similar = Graph::undirected(network.ids().len(), list.edges().filter_map(resolve), Repeats::Heaviest)?;
        similar.retain_rows(|_, row| {
            sort_best_first(row);
            row.len().min(self.k)
        });
        Ok(similar.edges().collect())
    }
}
