use std::ops::{Index, Range};

use rayon::prelude::*;
use sensemill_base::{Buffer, Result, Scored};

/// A directed graph, or a sparse matrix, in compressed rows. `graph[node]` is the node's edges.
pub struct Graph {
    starts: Vec<usize>,
    edges: Buffer<Scored>,
}

/// The weight of an edge that is given more than once.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Heaviest,
    Sum,
}

impl Repeats {
    /// Moves the distinct edges of a sorted row to its front, and counts them.
    fn merge(self, row: &mut [Scored]) -> usize {
        let mut kept: usize = 0;
        for at in 0..row.len() {
            let edge = row[at];
            match row[..kept].last_mut().filter(|last| last.id == edge.id) {
                Some(last) if self == Self::Sum => last.score = (last.score + edge.score).min(f32::MAX),
                Some(last) => last.score = last.score.max(edge.score),
                None => (row[kept], kept) = (edge, kept + 1),
            }
        }
        kept
    }
}

impl Graph {
    /// `edges` holds each node's in turn.
    pub fn from_degrees(degrees: impl IntoIterator<Item = usize>, mut edges: Buffer<Scored>) -> Self {
        let starts = running_totals(degrees);
        edges.truncate(starts[starts.len() - 1]);
        Self { starts, edges }
    }

    /// Groups edges by their source, keeping their order. `edges` is walked twice.
    pub fn from_edges(nodes: usize, edges: impl Iterator<Item = (u32, Scored)> + Clone) -> Result<Self> {
        // One array serves throughout: a node's start lies one place late, and filling its row moves that to its end.
        let mut starts = vec![0; nodes + 2];
        edges.clone().for_each(|(source, _)| starts[source as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut buffer = Buffer::zeroed(starts.pop().unwrap_or(0))?;
        let slots = &mut buffer[..];
        edges.for_each(|(source, edge)| {
            let next = &mut starts[source as usize + 1];
            slots[*next] = edge;
            *next += 1;
        });
        Ok(Self { starts, edges: buffer })
    }

    /// Both directions of each edge, once, with every row rising by id. An edge that weighs 0 is none.
    pub fn undirected(
        nodes: usize,
        edges: impl Iterator<Item = (u32, Scored)> + Clone,
        repeats: Repeats,
    ) -> Result<Self> {
        let mut graph = Self::from_edges(nodes, edges.filter(|(_, edge)| edge.score > 0.0).flat_map(with_reverse))?;
        // Repeats are ordered too, so that their sum is the same in both directions.
        graph.change_rows(|_, row| {
            row.sort_unstable_by_key(|edge| u64::from(edge.id) << 32 | u64::from(edge.score.to_bits()));
        });
        graph.retain_rows(|_, row| repeats.merge(row));
        Ok(graph)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.len() as u32
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// A node's first `count` edges, or all if it has fewer.
    #[inline]
    pub fn first(&self, node: u32, count: usize) -> &[Scored] {
        let edges = &self[node];
        &edges[..count.min(edges.len())]
    }

    /// Where a node's edges lie among all edges.
    #[inline]
    pub fn span(&self, node: u32) -> Range<usize> {
        self.spans(node..node + 1)
    }

    #[inline]
    pub fn spans(&self, nodes: Range<u32>) -> Range<usize> {
        self.starts[nodes.start as usize]..self.starts[nodes.end as usize]
    }

    pub fn edges(&self) -> impl Iterator<Item = (u32, Scored)> + Clone {
        self.nodes().flat_map(|source| self[source].iter().map(move |&edge| (source, edge)))
    }

    /// The graph with each edge turned around.
    pub fn reversed(&self) -> Result<Self> {
        Self::from_edges(self.len(), self.edges().map(reverse))
    }

    /// The graph with the reverse of each edge added.
    pub fn both_ways(&self) -> Result<Self> {
        Self::from_edges(self.len(), self.edges().flat_map(with_reverse))
    }

    /// Keeps the edges that pass, asking about each in order.
    pub fn retain_edges(&mut self, mut keep: impl FnMut(u32, Scored) -> bool) {
        self.retain_rows(|source, row| {
            let mut kept = 0;
            for index in 0..row.len() {
                row[kept] = row[index];
                kept += usize::from(keep(source, row[index]));
            }
            kept
        });
    }

    /// Lets `change` rewrite each node's edges, on all threads.
    pub fn change_rows(&mut self, change: impl Fn(u32, &mut [Scored]) + Sync) {
        let (pieces, starts) = (self.pieces(), &self.starts);
        split_by_rows(starts, pieces, &mut self.edges).for_each(|(nodes, mut edges)| {
            for node in nodes {
                let row;
                (row, edges) = edges.split_at_mut(starts[node as usize + 1] - starts[node as usize]);
                change(node, row);
            }
        });
    }

    /// Shares out among threads some ranges of nodes, each with its part of a slice that has an item for every edge.
    pub fn split_edges<'a, T: Send>(
        &self,
        items: &'a mut [T],
    ) -> impl IndexedParallelIterator<Item = (Range<u32>, &'a mut [T])> + use<'a, T> {
        split_by_rows(&self.starts, self.pieces(), items)
    }

    /// Few enough that each can afford scratch space for all nodes.
    fn pieces(&self) -> Vec<Range<u32>> {
        self.node_ranges((self.edge_count() / 256).max(4096))
    }

    pub fn truncate_rows(&mut self, count: usize) {
        self.retain_rows(|_, row| row.len().min(count));
    }

    /// Lets `keep` rearrange each node's edges and say how many of them stay.
    pub fn retain_rows(&mut self, mut keep: impl FnMut(u32, &mut [Scored]) -> usize) {
        let (mut start, mut kept) = (0, 0);
        for node in self.nodes() {
            let end = self.starts[node as usize + 1];
            let length = keep(node, &mut self.edges[start..end]);
            if start != kept {
                self.edges.copy_within(start..start + length, kept);
            }
            (start, kept) = (end, kept + length);
            self.starts[node as usize + 1] = kept;
        }
        self.edges.truncate(kept);
    }

    /// Scales each row to unit length.
    pub fn normalise_rows(&mut self) {
        self.retain_rows(|_, row| {
            let length = row.iter().map(|edge| edge.score * edge.score).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|edge| edge.score /= length);
            row.len()
        });
    }

    /// Consecutive ranges of nodes with about `edges` edges each, and at least one range.
    pub fn node_ranges(&self, edges: usize) -> Vec<Range<u32>> {
        let (mut ranges, mut start) = (Vec::new(), 0);
        while start < self.len() || ranges.is_empty() {
            let end = self.starts.partition_point(|&offset| offset < self.starts[start] + edges).min(self.len());
            ranges.push(start as u32..end as u32);
            start = end;
        }
        ranges
    }
}

fn reverse((source, edge): (u32, Scored)) -> (u32, Scored) {
    (edge.id, Scored::new(source, edge.score))
}

fn with_reverse(edge: (u32, Scored)) -> [(u32, Scored); 2] {
    [edge, reverse(edge)]
}

fn split_by_rows<'a, T: Send>(
    starts: &[usize],
    pieces: Vec<Range<u32>>,
    mut items: &'a mut [T],
) -> impl IndexedParallelIterator<Item = (Range<u32>, &'a mut [T])> + use<'a, T> {
    let with_items = |nodes: Range<u32>| {
        let own = items.split_off_mut(..starts[nodes.end as usize] - starts[nodes.start as usize]);
        (nodes, own.expect("there is an item for every edge"))
    };
    pieces.into_iter().map(with_items).collect::<Vec<_>>().into_par_iter().with_max_len(1)
}

fn running_totals(degrees: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let ends = degrees.into_iter().map(|degree| {
        total += degree;
        total
    });
    std::iter::once(0).chain(ends).collect()
}

/// Makes a graph one row after another.
#[derive(Default)]
pub struct RowsBuilder {
    degrees: Vec<usize>,
    edges: Vec<Scored>,
}

impl RowsBuilder {
    pub fn push(&mut self, row: impl IntoIterator<Item = Scored>) {
        let before = self.edges.len();
        self.edges.extend(row);
        self.degrees.push(self.edges.len() - before);
    }

    pub fn finish(self) -> Result<Graph> {
        let mut edges = Buffer::zeroed(self.edges.len())?;
        edges.copy_from_slice(&self.edges);
        Ok(Graph::from_degrees(self.degrees, edges))
    }
}

impl Index<u32> for Graph {
    type Output = [Scored];

    #[inline]
    fn index(&self, node: u32) -> &[Scored] {
        &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
    }
}
