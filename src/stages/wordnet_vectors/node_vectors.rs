//! path2vec's vectors.

use sensemill_base::{Error, Interner, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};

use crate::build::network::Network;
use crate::build::{read_named_graph, read_texts};
use crate::wordnet::path2vec::{Path2Vec, pair_counts};

settings! {
    pub struct Stage {
        /// The length of a vector.
        dimensions: usize = 300 => 2..=4096,
        /// The random nodes for each pair, whose cosine with its first node should be 0.
        negatives: usize = 1 => 0..=100,
        /// The pull between a node and a neighbour in the graph, where an error of 1 in a cosine pulls by 1. 0 for none.
        regularizer: f32 = 0.01 => 0.0..=1.0,
        /// The most passes over the pairs.
        epochs: usize = 5 => 1..=10_000,
        /// The learning rate at the start.
        rate: f32 = 0.5 => 1e-4..=1.0,
        /// Training stops after a pass that lowers the loss by less than this share.
        min_gain: f32 = 0.001 => 0.0..=1.0,
    }
}

impl OneTask for Stage {
    const NAME: &str = "node_vectors";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[Input::table("nodes"), Input::table("node_edges"), Input::table("node_similarities")];
    const OUTPUTS: &[&str] = &["node_vectors"];
    const SEEDED: bool = true;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let named = read_texts(&job.table("nodes")?, ["node", "name"])?;
        let (nodes, name) =
            (named.iter().map(|[node, _]| node).collect::<Interner>(), |node: u32| &named[node as usize][1]);
        let similar =
            read_named_graph(&job.table("node_similarities")?, ["node", "neighbor", "similarity"], &nodes, &nodes)?;
        if similar.edge_count() == 0 {
            return Err(Error::Failed(
                "no two nodes are similar, so there is nothing to learn; has the graph edges?".into(),
            ));
        }
        let neighbors = Network::read_edges(&job.table("node_edges")?, &nodes)?.both_ways()?;
        job.expect_work((similar.edge_count() * self.epochs) as u64);
        let &Self { dimensions, negatives, regularizer, epochs, rate, min_gain } = self;
        let trainer = Path2Vec { dimensions, negatives, regularizer, epochs, rate, min_gain, seed: job.seed() };
        let trained = trainer.train(&similar, neighbors, &|work| job.advance(work))?;
        job.note(format!("the mean squared error is {:.4} after {} passes", trained.loss, trained.epochs));

        let pairs = pair_counts(&similar);
        let (kept, left_out): (Vec<u32>, Vec<u32>) = similar.nodes().partition(|&node| pairs[node as usize] > 0);
        if let Some(&first) = left_out.first() {
            let (count, first) = (left_out.len(), name(first));
            job.note(format!("nodes that are similar to no other, and so have no vector: {count}, such as `{first}`"));
        }
        part.rows("node_vectors", &kept.iter().copied().zip(0..).collect::<Vec<(u32, i32)>>())
            .text("node", |&(node, _)| &nodes[node])
            .text("name", |&(node, _)| name(node))
            .int32("row", |&(_, row)| row)
            .int32("pairs", |&(node, _)| pairs[node as usize] as i32)
            .write()?;
        part.matrix_rows("node_vectors", dimensions, kept.iter().map(|&node| trained.vectors.row(node)))
    }
}
