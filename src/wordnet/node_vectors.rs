//! Vectors for the synsets of a resource, or for the nodes of any graph.

use sensemill_table::Matrix;

use crate::vectors::cosine;

pub struct NodeVectors {
    /// For each node its row, unless it has no vector.
    pub rows: Vec<Option<u32>>,
    pub matrix: Matrix,
}

impl NodeVectors {
    pub fn dimensions(&self) -> usize {
        self.matrix.dimensions()
    }

    pub fn get(&self, node: u32) -> Option<&[f32]> {
        self.rows[node as usize].map(|row| self.matrix.row(row))
    }

    pub fn cosine(&self, one: u32, other: u32) -> Option<f32> {
        Some(cosine(self.get(one)?, self.get(other)?))
    }

    /// The vectors one after another, with zeros for a node that has none.
    pub fn gather(&self, nodes: impl Iterator<Item = u32>) -> Vec<f32> {
        let mut values = Vec::new();
        for node in nodes {
            match self.get(node) {
                Some(vector) => values.extend_from_slice(vector),
                None => values.resize(values.len() + self.dimensions(), 0.0),
            }
        }
        values
    }
}
