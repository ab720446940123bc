use sensemill_base::keep_best;

use super::measure::IDENTICAL;
use super::*;
use crate::wordnet::fixtures::{animals_and_music, resource, synset};

const MEASURES: [Measure; 4] = [Measure::Path, Measure::Lch, Measure::Wup, Measure::Jcn];

/// Mostly a tree, with second parents, several tops and, if asked, edges that close cycles.
fn random_graph(seed: u64, with_cycles: bool) -> Graph {
    let (mut rng, nodes, mut edges) = (fastrand::Rng::with_seed(seed), 40, Vec::new());
    for node in 1..nodes {
        let parents = [0, 1, 1, 1, 1, 1, 2, 2][rng.usize(..8)];
        let below = if with_cycles && rng.u8(..8) == 0 { nodes } else { node };
        edges.extend((0..parents).map(|_| (node, Scored::new(rng.u32(..below), 1.0))));
    }
    Graph::from_edges(nodes as usize, edges.into_iter()).unwrap()
}

#[test]
fn the_textbook_formulas_hold_on_a_small_tree() {
    let wordnet = animals_and_music();
    let [trout, cobra, guitar] = ["trout", "cobra", "guitar"].map(|id| synset(&wordnet, id));
    // Trout and cobra lie two edges below `animal`, which holds 8 of the 12 synsets, beside a second top.
    let expected = [1.0 / 5.0, -(5.0f64 / 6.0).ln(), 2.0 / 6.0, 1.0 / (2.0 * 8.0f64.ln())];
    for (measure, expected) in MEASURES.into_iter().zip(expected) {
        let exact = Exact::of_wordnet(&wordnet, measure).unwrap();
        assert!((exact.between(trout, cobra) - expected).abs() < 1e-12, "{measure:?}");
        assert_eq!(exact.between(trout, guitar), 0.0);
    }
}

#[test]
fn one_pass_gives_what_each_pair_gives_in_either_order() {
    for (seed, measure) in (0..6).flat_map(|seed| MEASURES.map(|measure| (seed, measure))) {
        let graph = random_graph(seed, seed % 2 == 0);
        let as_hierarchy = Exact::of_hierarchy(Hierarchy::of_graph(&graph).unwrap(), measure).unwrap();
        for exact in [Exact::of_graph(&graph, measure).unwrap(), as_hierarchy] {
            for one in graph.nodes() {
                for (score, other) in exact.against_all(one).into_iter().zip(0..) {
                    assert!(score.is_finite());
                    assert_eq!([score; 2], [exact.between(one, other), exact.between(other, one)], "{measure:?}");
                }
            }
        }
    }
}

#[test]
fn the_search_finds_the_best_of_a_full_scan() {
    for (seed, k) in (0..12).flat_map(|seed| [(seed, 2), (seed, 7)]) {
        let graph = random_graph(seed, seed % 2 == 0);
        let as_hierarchy = Exact::of_hierarchy(Hierarchy::of_graph(&graph).unwrap(), Measure::Path).unwrap();
        for exact in [Exact::of_graph(&graph, Measure::Path).unwrap(), as_hierarchy] {
            let found =
                exact.pairs(&graph.nodes().collect::<Vec<_>>(), Sample { k, walks: 0, seed }, &|_| Ok(())).unwrap();
            for one in graph.nodes() {
                let all = graph.nodes().map(|other| Scored::new(other, exact.scaled(one, other)));
                let mut best: Vec<Scored> = all.filter(|other| other.id != one && other.score > 0.0).collect();
                keep_best(&mut best, k, Scored::best_first);
                assert_eq!(&found[one], best);
            }
        }
    }
}

#[test]
fn a_node_with_parents_at_two_depths_is_as_similar_to_itself_as_any() {
    let wordnet = resource("top;top;; high;high;top; low;low;high; both;both;top low;");
    for measure in [Measure::Path, Measure::Wup] {
        let exact = Exact::of_wordnet(&wordnet, measure).unwrap();
        assert!(wordnet.synsets().all(|synset| exact.between(synset, synset) == 1.0));
    }
}

#[test]
fn cycles_are_reported_and_a_lone_node_has_an_answer() {
    let edges = [(0, 1), (1, 0), (2, 2), (3, 0)].map(|(node, parent)| (node, Scored::new(parent, 1.0)));
    let exact = Exact::of_graph(&Graph::from_edges(4, edges.into_iter()).unwrap(), Measure::Wup).unwrap();
    assert_eq!(exact.cycles(), [0, 1, 2]);
    let lone = MEASURES.map(|measure| Exact::of_wordnet(&resource("a;a;;"), measure).unwrap().between(0, 0));
    assert_eq!(lone, [1.0, 2.0f64.ln(), 1.0, IDENTICAL]);
}
