use std::ops::{Index, Range};

use crate::base::{Buffer, Result, Scored};

/// A directed graph, or a sparse matrix, in compressed rows. `graph[node]` is the node's edges.
pub struct Graph {
    starts: Vec<usize>,
    edges: Buffer<Scored>,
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
        let mut degrees = vec![0; nodes];
        edges.clone().for_each(|(source, _)| degrees[source as usize] += 1);
        let starts = running_totals(degrees);
        let (mut buffer, mut next) = (Buffer::zeroed(starts[nodes])?, starts.clone());
        let slots = &mut buffer[..];
        edges.for_each(|(source, edge)| {
            slots[next[source as usize]] = edge;
            next[source as usize] += 1;
        });
        Ok(Self { starts, edges: buffer })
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

    /// The graph with the reverse of each edge added.
    pub fn both_ways(&self) -> Result<Self> {
        let both = self.edges().flat_map(|(source, edge)| [(source, edge), (edge.id, Scored::new(source, edge.score))]);
        Self::from_edges(self.len(), both)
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

fn running_totals(degrees: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let ends = degrees.into_iter().map(|degree| {
        total += degree;
        total
    });
    std::iter::once(0).chain(ends).collect()
}

impl Index<u32> for Graph {
    type Output = [Scored];

    #[inline]
    fn index(&self, node: u32) -> &[Scored] {
        &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
    }
}
