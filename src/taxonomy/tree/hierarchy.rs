//! Terms under their parents, with no cycle.

use sensemill_base::Set;

use super::Reason;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub term: u32,
    pub parent: u32,
    pub score: f32,
    pub reason: Reason,
}

pub struct Hierarchy {
    /// For each term, its edges upwards.
    edges: Vec<Vec<Edge>>,
}

impl Hierarchy {
    pub fn new(terms: usize) -> Self {
        Self { edges: vec![Vec::new(); terms] }
    }

    /// Refuses an edge that would close a cycle, and says whether it was added.
    pub fn add(&mut self, edge: Edge) -> bool {
        let is_sound = !self.lies_under(edge.parent, edge.term);
        if is_sound && !self.has(edge.term, edge.parent) {
            self.edges[edge.term as usize].push(edge);
        }
        is_sound
    }

    /// The same, but only for a term that has no parent yet.
    pub fn add_first(&mut self, edge: Edge) {
        if self.above(edge.term).is_empty() {
            self.add(edge);
        }
    }

    /// A term lies under itself too.
    pub fn lies_under(&self, term: u32, ancestor: u32) -> bool {
        let (mut waiting, mut seen) = (vec![term], Set::default());
        while let Some(term) = waiting.pop() {
            if term == ancestor {
                return true;
            }
            waiting.extend(self.above(term).iter().map(|edge| edge.parent).filter(|&parent| seen.insert(parent)));
        }
        false
    }

    pub fn above(&self, term: u32) -> &[Edge] {
        &self.edges[term as usize]
    }

    pub fn has(&self, term: u32, parent: u32) -> bool {
        self.above(term).iter().any(|edge| edge.parent == parent)
    }

    /// By term.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.edges.iter().flatten().copied()
    }

    /// For each term, whether it has children.
    pub fn parents(&self) -> Vec<bool> {
        let mut is_parent = vec![false; self.edges.len()];
        self.edges().for_each(|edge| is_parent[edge.parent as usize] = true);
        is_parent
    }
}
