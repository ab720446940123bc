//! The graph of Triframes (Ustalov et al. 2018): each triple is joined to those nearest to it, when a triple is its
//! words' unit vectors end to end.
//!
//! That product is the sum of three cosines between words, and there are far fewer words than triples. So no `Index` of
//! the long vectors is made: a query's words are compared with all words, and three of those add up for each triple.

use rayon::prelude::*;
use sensemill_base::{Result, Scored, keep_best};
use sensemill_table::Matrix;

use crate::graph::{Graph, Repeats};
use crate::vectors::{Advance, products};

/// A verb, a subject and an object, as rows of a matrix.
pub type Triple = [u32; 3];

/// The most that two cosines add, with room for rounding.
const TWO_COSINES: f32 = 2.001;
const QUERIES_PER_TASK: usize = 128;

/// Joins each triple to its `k` nearest, by their cosine. `triples` are sorted, and `words` are unit vectors.
pub fn triple_graph(triples: &[Triple], words: &Matrix, k: usize, advance: Advance) -> Result<Graph> {
    let roles = [0, 1, 2].map(|role| Role::new(triples, role, words));
    let places = |triple: &Triple| [0, 1, 2].map(|role| roles[role].place(triple[role]));
    let placed: Vec<Triple> = triples.iter().map(places).collect();
    let mut verbs = Vec::<(u32, &[Triple])>::new();
    for same in placed.chunk_by(|a, b| a[0] == b[0]) {
        verbs.push((verbs.last().map_or(0, |(first, before)| first + before.len() as u32), same));
    }
    let edges_of = |cosines: &mut [Vec<f32>; 3], (task, queries): (usize, &[Triple])| {
        for (role, cosines) in cosines.iter_mut().enumerate() {
            let own: Vec<f32> = queries.iter().flat_map(|query| words.row(query[role])).copied().collect();
            products(&own, &roles[role].vectors, words.dimensions(), cosines);
        }
        let mut edges = Vec::new();
        for (row, query) in (task * QUERIES_PER_TASK..).take(queries.len()).enumerate() {
            let own = [0, 1, 2].map(|role| &cosines[role][row * roles[role].words.len()..]);
            let found = nearest(&verbs, query as u32, placed[query][0] as usize, own, k);
            edges.extend(found.iter().map(|near| (query as u32, Scored::new(near.id, near.score / 3.0))));
        }
        advance(queries.len() as u64).map(|()| edges)
    };
    let tasks = triples.par_chunks(QUERIES_PER_TASK).enumerate();
    let edges: Vec<_> = tasks.map_init(Default::default, edges_of).collect::<Result<_>>()?;
    Graph::undirected(triples.len(), edges.iter().flatten().copied(), Repeats::Heaviest)
}

/// The words that fill one role, rising, with their vectors.
struct Role {
    words: Vec<u32>,
    vectors: Vec<f32>,
}

impl Role {
    fn new(triples: &[Triple], role: usize, matrix: &Matrix) -> Self {
        let mut words: Vec<u32> = triples.iter().map(|triple| triple[role]).collect();
        words.sort_unstable();
        words.dedup();
        Self { vectors: words.iter().flat_map(|&word| matrix.row(word)).copied().collect(), words }
    }

    fn place(&self, word: u32) -> u32 {
        self.words.partition_point(|&other| other < word) as u32
    }
}

/// The `k` greatest sums of `cosines`, which are the query's with each role's words. `verbs` has each verb's first
/// triple and all its triples. The query's own verb goes first, as its triples set a bar that most verbs cannot reach.
fn nearest(verbs: &[(u32, &[Triple])], query: u32, own_verb: usize, cosines: [&[f32]; 3], k: usize) -> Vec<Scored> {
    let (mut best, mut bar) = (Vec::new(), f32::MIN);
    for verb in (own_verb..verbs.len()).chain(0..own_verb) {
        let ((first, triples), of_verb) = (verbs[verb], cosines[0][verb]);
        if of_verb + TWO_COSINES < bar {
            continue;
        }
        for (at, &[_, subject, object]) in triples.iter().enumerate() {
            let sum = of_verb + cosines[1][subject as usize] + cosines[2][object as usize];
            if sum >= bar && first + at as u32 != query {
                best.push(Scored::new(first + at as u32, sum));
                keep_best(&mut best, k, Scored::best_first);
                bar = best.get(k - 1).map_or(bar, |last| last.score);
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use sensemill_base::sort_best_first;

    use super::*;
    use crate::vectors::{Index, normalize};

    #[test]
    fn the_neighbours_are_those_of_the_concatenated_vectors() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut words = Matrix::zeroed(30, 8).unwrap();
        words.iter_mut().for_each(|value| *value = rng.f32() - 0.4);
        words.chunks_mut(8).for_each(normalize);
        let mut triples: Vec<Triple> = (0..600).map(|_| [rng.u32(..10), rng.u32(10..20), rng.u32(20..30)]).collect();
        triples.sort_unstable();
        triples.dedup();
        let long =
            Matrix::from_rows(24, triples.iter().map(|triple| triple.map(|word| words.row(word)).concat())).unwrap();
        let graph = triple_graph(&triples, &words, 4, &|_| Ok(())).unwrap();
        let index = Index::new(&long, graph.nodes()).unwrap();
        for (triple, expected) in (0..).zip(index.nearest(&Vec::from_iter(long.each_row()), 5)) {
            let mut found = graph[triple].to_vec();
            sort_best_first(&mut found);
            assert!(found.len() >= 4 && expected[0].id == triple);
            assert!(
                found.iter().zip(&expected[1..]).all(|(found, expected)| (found.score - expected.score).abs() < 1e-5)
            );
        }
    }
}
