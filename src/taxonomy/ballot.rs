use sensemill_base::{Scored, keep_best};

use crate::graph::Graph;

/// Sums of votes for hypernyms, reused from one sense or word to the next.
pub struct Ballot {
    sums: Vec<f32>,
    /// The first `count` have votes.
    voted: Vec<u32>,
    count: usize,
}

impl Ballot {
    pub fn new(hypernyms: usize) -> Self {
        Self { sums: vec![0.0; hypernyms], voted: vec![0; hypernyms + 1], count: 0 }
    }

    #[inline]
    pub fn add(&mut self, votes: impl IntoIterator<Item = Scored>, factor: f32) {
        for Scored { id, score } in votes {
            let (sum, vote) = (&mut self.sums[id as usize], score * factor);
            if vote > 0.0 {
                // Whether a vote is the first is a coin toss, which costs less to count than to branch on.
                self.voted[self.count] = id;
                self.count += usize::from(*sum == 0.0);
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
        self.voted[..self.count].iter().map(|&id| Scored::new(id, self.get(id)))
    }

    pub fn best(&self, count: usize) -> Vec<Scored> {
        let mut best: Vec<Scored> = self.iter().collect();
        keep_best(&mut best, count, Scored::best_first);
        best
    }

    pub fn clear(&mut self) {
        self.voted[..std::mem::take(&mut self.count)].iter().for_each(|&id| self.sums[id as usize] = 0.0);
    }
}
