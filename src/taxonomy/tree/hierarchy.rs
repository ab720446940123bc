//! Terms under their parents, with no cycle.

use sensemill_base::Set;

use super::Reason;
use crate::graph::Components;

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
    /// These two spare most edges a walk to the top. For the root of each part, its terms that have no parent.
    parts: Components,
    tops: Vec<u32>,
}

impl Hierarchy {
    pub fn new(terms: usize) -> Self {
        Self { edges: vec![Vec::new(); terms], parts: Components::new(terms), tops: vec![1; terms] }
    }

    /// Refuses an edge that would close a cycle, and says whether it was added.
    pub fn add(&mut self, edge: Edge) -> bool {
        let [own, other] = [edge.term, edge.parent].map(|term| self.parts.root(term) as usize);
        let is_top = self.above(edge.term).is_empty();
        if own == other && (is_top && self.tops[own] == 1 || self.reaches(edge.parent, edge.term, |_| true)) {
            return false;
        }
        if !self.has(edge.term, edge.parent) {
            self.edges[edge.term as usize].push(edge);
            self.parts.join(edge.term, edge.parent);
            let gained = if own == other { 0 } else { self.tops[other] };
            self.tops[own.min(other)] = self.tops[own] + gained - u32::from(is_top);
        }
        true
    }

    /// The same, but only for a term that has no parent yet.
    pub fn add_first(&mut self, edge: Edge) {
        if self.above(edge.term).is_empty() {
            self.add(edge);
        }
    }

    /// Tells whether a term lies under another, or is that one.
    pub fn ancestry(&self) -> impl Fn(u32, u32) -> bool {
        let ranks = self.ranks_from_below();
        move |term, ancestor| self.reaches(term, ancestor, |via| ranks[via as usize] <= ranks[ancestor as usize])
    }

    /// For each term, the most edges that lead up to it.
    fn ranks_from_below(&self) -> Vec<u32> {
        let (mut ranks, mut children) = (vec![0; self.edges.len()], vec![0u32; self.edges.len()]);
        self.edges().for_each(|edge| children[edge.parent as usize] += 1);
        let mut ready: Vec<usize> = (0..children.len()).filter(|&term| children[term] == 0).collect();
        while let Some(term) = ready.pop() {
            for parent in self.edges[term].iter().map(|edge| edge.parent as usize) {
                ranks[parent] = ranks[parent].max(ranks[term] + 1);
                children[parent] -= 1;
                ready.extend((children[parent] == 0).then_some(parent));
            }
        }
        ranks
    }

    fn reaches(&self, term: u32, ancestor: u32, may_pass: impl Fn(u32) -> bool) -> bool {
        let (mut waiting, mut seen) = (vec![term], Set::default());
        while let Some(term) = waiting.pop() {
            if term == ancestor {
                return true;
            }
            let parents = self.above(term).iter().map(|edge| edge.parent);
            waiting.extend(parents.filter(|&parent| may_pass(parent) && seen.insert(parent)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_a_walk_to_the_top() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let mut hierarchy = Hierarchy::new(9);
            for _ in 0..12 {
                let (term, parent) = (random.u32(..9), random.u32(..9));
                let closes_cycle = hierarchy.reaches(parent, term, |_| true);
                assert_eq!(hierarchy.ancestry()(parent, term), closes_cycle);
                assert_eq!(hierarchy.add(Edge { term, parent, score: 1.0, reason: Reason::Pinned }), !closes_cycle);
            }
        }
    }
}
