//! The disambiguation of full Watset: a neighbour takes its sense whose context is most like the one that it is in.

use rayon::prelude::*;
use sensemill_base::Scored;

use super::NodeSenses;
use crate::named::named;

/// A row this many times as long as a context is searched for the context's members, and not read through.
const SEARCH_FROM: usize = 16;

named! {
    pub enum Similarity {
        /// The cosine of their weights
        Cosine "cosine",
        /// The product of their weights
        Dot "dot",
        /// The share of their members that both have
        Jaccard "jaccard",
    }
}

impl Similarity {
    /// What an edge puts in a context's vector. Jaccard's index is of sets.
    fn entry(self, weight: f32) -> f32 {
        if self == Self::Jaccard { 1.0 } else { weight }
    }

    /// Of two vectors, from their product and their squared lengths.
    fn of(self, dot: f32, [one, other]: [f32; 2]) -> f32 {
        match self {
            Self::Cosine => dot / (one.sqrt() * other.sqrt()),
            Self::Dot => dot,
            Self::Jaccard => dot / (one + other - dot),
        }
    }
}

/// `targets` comes with the choice of simplified Watset for each arc, which stands in a tie.
pub fn disambiguate(senses: &NodeSenses, similarity: Similarity, targets: &mut [u32]) {
    let NodeSenses { graph, of_arc, .. } = senses;
    let mut squares = vec![0.0; senses.count()];
    for ((_, arc), &sense) in graph.edges().zip(of_arc.iter()) {
        squares[sense as usize] += similarity.entry(arc.score).powi(2);
    }
    graph.split_edges(targets).for_each(|(nodes, mut targets)| {
        let (mut context, mut places) = (Context::new(senses, similarity, &squares), Vec::new());
        for node in nodes {
            let (row, own) = (&graph[node], &of_arc[graph.span(node)]);
            let targets = targets.split_off_mut(..row.len()).expect("each arc has a target");
            places.clear();
            places.extend(0..row.len());
            places.sort_by_key(|&place| own[place]);
            // With one neighbour, a context shares nothing with that neighbour's but the node itself.
            for sense in places.chunk_by(|&a, &b| own[a] == own[b]).filter(|sense| sense.len() > 1) {
                context.select(node, own[sense[0]], sense.iter().map(|&place| row[place]));
                sense.iter().for_each(|&place| targets[place] = context.closest(row[place].id, targets[place]));
            }
        }
    });
}

/// One sense's context, to which its own node is added with weight 1.
struct Context<'a> {
    senses: &'a NodeSenses,
    similarity: Similarity,
    /// The squared length of every sense's context, and of this one with its node.
    squares: &'a [f32],
    own_square: f32,
    members: Vec<u32>,
    /// The vector, with an entry for every node.
    entries: Vec<f32>,
    /// Its product with each sense of a neighbour, by their numbers there, and the numbers that have one.
    dots: Vec<f32>,
    matched: Vec<u32>,
}

impl<'a> Context<'a> {
    fn new(senses: &'a NodeSenses, similarity: Similarity, squares: &'a [f32]) -> Self {
        let (members, entries) = (Vec::new(), vec![0.0; senses.graph.len()]);
        Self { senses, similarity, squares, own_square: 0.0, members, entries, dots: Vec::new(), matched: Vec::new() }
    }

    fn select(&mut self, node: u32, sense: u32, arcs: impl Iterator<Item = Scored>) {
        self.members.drain(..).for_each(|member| self.entries[member as usize] = 0.0);
        for arc in arcs.chain([Scored::new(node, 1.0)]) {
            self.members.push(arc.id);
            self.entries[arc.id as usize] = self.similarity.entry(arc.score);
        }
        self.own_square = self.squares[sense as usize] + 1.0;
    }

    /// The neighbour's sense that is most like this one; in a tie `favorite`, or else the larger.
    fn closest(&mut self, neighbor: u32, favorite: u32) -> u32 {
        let candidates = self.senses.of_node(neighbor);
        if candidates.len() == 1 {
            return favorite;
        }
        self.multiply(neighbor);
        let rate = |number: u32| {
            let (sense, dot) = (candidates.start + number, std::mem::take(&mut self.dots[number as usize]));
            (self.similarity.of(dot, [self.own_square, self.squares[sense as usize]]), sense)
        };
        let preference = |sense: u32| (sense == favorite, std::cmp::Reverse(sense));
        let rated = self.matched.drain(..).map(rate);
        let best = rated.max_by(|a, b| a.0.total_cmp(&b.0).then(preference(a.1).cmp(&preference(b.1))));
        best.map_or(favorite, |(_, sense)| sense)
    }

    fn multiply(&mut self, neighbor: u32) {
        let NodeSenses { graph, of_arc, .. } = self.senses;
        let (row, holders, candidates) =
            (&graph[neighbor], &of_arc[graph.span(neighbor)], self.senses.of_node(neighbor));
        self.dots.resize(self.dots.len().max(candidates.len()), 0.0);
        let mut add = |place: usize| {
            let (arc, number) = (row[place], holders[place] - candidates.start);
            let dot = &mut self.dots[number as usize];
            self.matched.extend((*dot == 0.0).then_some(number));
            *dot += self.entries[arc.id as usize] * self.similarity.entry(arc.score);
        };
        if row.len() > SEARCH_FROM * self.members.len() {
            self.members.iter().filter_map(|member| row.binary_search_by_key(member, |arc| arc.id).ok()).for_each(add);
        } else {
            (0..row.len()).filter(|&place| self.entries[row[place].id as usize] > 0.0).for_each(&mut add);
        }
    }
}
