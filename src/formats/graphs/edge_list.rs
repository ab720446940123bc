use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use sensemill_base::{Error, Interner, Result, Strings};
use sensemill_text::normal;

use super::share::{Edge, Share};
use super::{parquet, text};
use crate::formats::input::{HEAD_BYTES, files_in, is_parquet, open_text, read_start};
use crate::graph::{Graph, Repeats};

/// The edges of some files, with their repeats and in their own direction. A loop gives only its node.
pub struct EdgeList {
    /// The nodes, in the normal form and numbered in byte order.
    pub names: Interner,
    blocks: Vec<Vec<Edge>>,
}

impl EdgeList {
    pub fn of_edges<Node: AsRef<str>>(edges: impl IntoIterator<Item = (Node, Node, f32)>) -> Result<Self> {
        let mut share = Share::default();
        for (number, (source, target, weight)) in (1u64..).zip(edges) {
            let pushed = share.push(source.as_ref(), target.as_ref(), weight);
            pushed.map_err(|cause| Error::Usage(format!("edge {number}: {cause}")))?;
        }
        share.end_block();
        Ok(Self::of_shares(vec![share]))
    }

    /// In no fixed order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        self.blocks.iter().flatten().copied()
    }

    /// The names, and the edges as `Graph::undirected` lays them.
    pub fn into_graph(self, repeats: Repeats) -> Result<(Strings, Graph)> {
        let graph = Graph::undirected(self.names.len(), self.edges(), repeats)?;
        Ok((self.names.into_strings(), graph))
    }

    fn of_shares(shares: Vec<Share>) -> Self {
        let mut all = Interner::default();
        let mut merge =
            |share: Share| (share.names.iter().map(|name| all.intern(&normal(name))).collect(), share.blocks);
        let shares: Vec<(Vec<u32>, _)> = shares.into_iter().map(&mut merge).collect();
        let ((names, sorted_ids), mut blocks) = (all.sorted(), Vec::new());
        for (mut ids, mut own) in shares {
            ids.iter_mut().for_each(|id| *id = sorted_ids[*id as usize]);
            own.par_iter_mut().for_each(|block: &mut Vec<Edge>| {
                block.retain_mut(|(source, edge)| {
                    (*source, edge.id) = (ids[*source as usize], ids[edge.id as usize]);
                    *source != edge.id
                });
            });
            blocks.append(&mut own);
        }
        Self { names, blocks }
    }
}

/// Reads text, CSV or Parquet, compressed or not. A folder stands for its files, and text may come through a pipe.
pub fn read_edges<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<EdgeList> {
    let mut shares = Vec::new();
    for path in paths {
        let count = |shares: &[Share]| shares.iter().flat_map(|share| &share.blocks).map(Vec::len).sum::<usize>();
        let before = count(&shares);
        for file in files_in(path.as_ref())? {
            read_file(&file, &mut shares)?;
        }
        if count(&shares) == before {
            return Err(Error::bad_file(path.as_ref(), "it holds no edges"));
        }
    }
    Ok(EdgeList::of_shares(shares))
}

fn read_file(path: &Path, shares: &mut Vec<Share>) -> Result<()> {
    // More threads would each hold most of the names once more, and gain little.
    shares.resize_with(rayon::current_num_threads().min(8), Share::default);
    let mut rest = open_text(path)?;
    let head = read_start(&mut rest, HEAD_BYTES, path)?;
    let start = String::from_utf8_lossy(&head).into_owned();
    if is_parquet(&start) {
        return parquet::read(path, &mut shares[0]);
    }
    text::read(path, &start, Box::new(std::io::Cursor::new(head).chain(rest)), shares)
}
