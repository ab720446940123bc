use crate::base::{Scored, keep_best};
use crate::graph::Graph;

/// Sums of votes for hypernyms, reused from one sense or word to the next.
pub struct Ballot {
    sums: Vec<f32>,
    voted: Vec<u32>,
}

impl Ballot {
    pub fn new(hypernyms: usize) -> Self {
        Self { sums: vec![0.0; hypernyms], voted: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, votes: impl IntoIterator<Item = Scored>, factor: f32) {
        for Scored { id, score } in votes {
            let (sum, vote) = (&mut self.sums[id as usize], score * factor);
            if vote > 0.0 {
                if *sum == 0.0 {
                    self.voted.push(id);
                }
                *sum += vote;
            }
        }
    }

    /// Lets each voter pass its weight on to its edges in `graph`.
    pub fn spread(&mut self, voters: &[Scored], graph: &Graph, factor: f32) {
        voters.iter().for_each(|voter| self.add(graph[voter.id].iter().copied(), voter.score * factor));
    }

    #[inline]
    pub fn get(&self, hypernym: u32) -> f32 {
        self.sums[hypernym as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = Scored> {
        self.voted.iter().map(|&id| Scored::new(id, self.get(id)))
    }

    pub fn best(&self, count: usize) -> Vec<Scored> {
        let mut best: Vec<Scored> = self.iter().collect();
        keep_best(&mut best, count, Scored::best_first);
        best
    }

    pub fn clear(&mut self) {
        self.voted.drain(..).for_each(|id| self.sums[id as usize] = 0.0);
    }
}
