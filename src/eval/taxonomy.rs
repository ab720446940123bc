//! A taxonomy against a gold one, by the measures of TExEval.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sensemill_base::Map;

use super::Scores;
use super::statistics::{quotient, ratio};

type Edges = BTreeSet<[String; 2]>;

/// Each edge is a term and its parent. Letter case counts only for `f1_with_case`.
pub fn score(found: &[[String; 2]], gold: &[[String; 2]]) -> Scores {
    let spelled = |edges: &[[String; 2]], spell: fn(&str) -> String| -> Edges {
        edges.iter().map(|edge| edge.each_ref().map(|term| spell(term))).collect()
    };
    let f1 = |found: &Edges, gold: &Edges| ratio(2 * found.intersection(gold).count(), found.len() + gold.len());
    let f1_with_case = f1(&spelled(found, str::to_owned), &spelled(gold, str::to_owned));
    let (found, gold) = (spelled(found, str::to_lowercase), spelled(gold, str::to_lowercase));
    let right = found.intersection(&gold).count();
    Scores::default()
        .measure("precision", ratio(right, found.len()))
        .measure("recall", ratio(right, gold.len()))
        .measure("f1", f1(&found, &gold))
        .measure("f1_with_case", f1_with_case)
        .measure("fowlkes_mallows", cumulative_fowlkes_mallows(&found, &gold))
        .count("edges", found.len())
        .count("gold_edges", gold.len())
}

/// Each term under the parent on its shortest path down from a top. A part that is all a cycle starts at its first term.
///
/// The tree is parted into chains, each of which follows the largest child. A chain and a depth name a term, and the
/// path to any term changes its chain only a logarithmic number of times.
struct Tree<'a> {
    ids: Map<&'a str, usize>,
    /// Parents come first.
    nodes: Vec<Node>,
}

struct Node {
    parent: Option<usize>,
    depth: usize,
    /// The top of its chain.
    chain: usize,
}

impl<'a> Tree<'a> {
    fn of(edges: &'a Edges) -> Self {
        let mut children: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        edges.iter().for_each(|[term, parent]| children.entry(parent).or_default().push(term));
        let lower: BTreeSet<&str> = edges.iter().map(|edge| edge[0].as_str()).collect();
        let tops = children.keys().copied().filter(|term| !lower.contains(term)).collect();
        let (mut ids, mut nodes) = (Map::default(), Vec::<Node>::new());
        for starts in [tops].into_iter().chain(children.keys().map(|&term| vec![term])) {
            let mut waiting: VecDeque<(&str, Option<usize>)> = starts.into_iter().map(|term| (term, None)).collect();
            while let Some((term, parent)) = waiting.pop_front() {
                let id = nodes.len();
                if *ids.entry(term).or_insert(id) == id {
                    waiting.extend(children.get(term).into_iter().flatten().map(|&child| (child, Some(id))));
                    nodes.push(Node { parent, depth: parent.map_or(0, |parent| nodes[parent].depth + 1), chain: id });
                }
            }
        }
        let (mut sizes, mut largest_child) = (vec![1usize; nodes.len()], vec![(0, 0); nodes.len()]);
        for (id, parent) in nodes.iter().enumerate().rev().filter_map(|(id, node)| Some((id, node.parent?))) {
            sizes[parent] += sizes[id];
            largest_child[parent] = largest_child[parent].max((sizes[id], id));
        }
        for (parent, (_, child)) in largest_child.into_iter().enumerate().filter(|(_, (size, _))| *size > 0) {
            nodes[child].chain = nodes[parent].chain;
        }
        Self { ids, nodes }
    }

    /// The depths at which the path to a term enters a chain, or has ended.
    fn turns(&self, term: &str) -> impl Iterator<Item = (usize, Option<usize>)> {
        let node = self.ids.get(term).map(|&id| &self.nodes[id]);
        let above = |&chain: &usize| Some(self.nodes[self.nodes[chain].parent?].chain);
        let chains = std::iter::successors(node.map(|node| node.chain), above);
        chains.map(|chain| (self.nodes[chain].depth, Some(chain))).chain(node.map(|node| (node.depth + 1, None)))
    }
}

/// Counts the pairs within groups, as terms move between them.
#[derive(Default)]
struct Together {
    sizes: Map<[usize; 2], u64>,
    pairs: u64,
}

impl Together {
    fn shift(&mut self, from: Option<[usize; 2]>, to: Option<[usize; 2]>) {
        if let Some(size) = from.and_then(|group| self.sizes.get_mut(&group)) {
            *size -= 1;
            self.pairs -= *size;
        }
        if let Some(size) = to.map(|group| self.sizes.entry(group).or_default()) {
            self.pairs += *size;
            *size += 1;
        }
    }
}

/// Both are cut at each depth of the gold, where two terms are together if they lie under the same term. The depths'
/// Fowlkes-Mallows indexes over the gold's terms are averaged with the weights 1, 1/2, 1/3 and so on.
fn cumulative_fowlkes_mallows(found: &Edges, gold: &Edges) -> f64 {
    let trees = [found, gold].map(Tree::of);
    let mut turns = Vec::new();
    for (&term, &id) in &trees[1].ids {
        for (side, tree) in trees.iter().enumerate() {
            turns.extend(tree.turns(term).map(|(depth, chain)| (depth, id, side, chain)));
        }
    }
    turns.sort_unstable();
    let (mut turns, mut chains) = (turns.into_iter().peekable(), vec![[None; 2]; trees[1].nodes.len()]);
    // In what was found, in the gold, and in both.
    let mut together: [Together; 3] = Default::default();
    let (mut sum, mut weights) = (0.0, 0.0);
    for depth in 0.. {
        while let Some((_, term, side, chain)) = turns.next_if(|turn| turn.0 == depth) {
            let before = chains[term];
            chains[term][side] = chain;
            for (counter, sides) in [(side, [side; 2]), (2, [0, 1])] {
                let group = |chains: [Option<usize>; 2]| Some([chains[sides[0]]?, chains[sides[1]]?]);
                together[counter].shift(group(before), group(chains[term]));
            }
        }
        let [in_found, in_gold, in_both] = together.each_ref().map(|together| together.pairs as f64);
        if in_gold == 0.0 {
            break;
        }
        let weight = 1.0 / (depth + 1) as f64;
        (sum, weights) = (sum + weight * in_both / (in_gold * in_found.max(1.0)).sqrt(), weights + weight);
    }
    quotient(sum, weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(found: &str, gold: &str) -> BTreeMap<String, f64> {
        let edges =
            |list: &str| list.split(' ').map(|edge| [edge[..1].to_owned(), edge[1..].to_owned()]).collect::<Vec<_>>();
        score(&edges(found), &edges(gold)).into()
    }

    #[test]
    fn a_worked_example() {
        // At depth 0 all five terms are together. At depth 1 the gold has {a, c, d} and ours {a, c} and {b, d}.
        let scores = scores("ar br Ca db", "ar br ca da");
        assert_eq!([scores["precision"], scores["f1"], scores["f1_with_case"]], [0.75, 0.75, 0.5]);
        assert!((scores["fowlkes_mallows"] - (1.0 + 0.5 / 6f64.sqrt()) / 1.5).abs() < 1e-12);
    }

    #[test]
    fn the_cuts_agree_with_counting_every_pair() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..20 {
            let parents =
                [(); 2].map(|()| Vec::from_iter((0..30usize).map(|term| term.saturating_sub(random.usize(1..5)))));
            let paths = parents.each_ref().map(|parents| {
                let path = |term| std::iter::successors(Some(term), |&term: &usize| (term > 0).then(|| parents[term]));
                Vec::from_iter((0..30).map(|term| Vec::from_iter(Vec::from_iter(path(term)).into_iter().rev())))
            });
            let (mut sum, mut weights) = (0.0, 0.0);
            for depth in 0..30 {
                let share = |paths: &Vec<Vec<usize>>, a: usize, b: usize| {
                    paths[a].get(depth).is_some_and(|above| Some(above) == paths[b].get(depth))
                };
                let pairs = |sides: &[Vec<Vec<usize>>]| {
                    let pairs = (0..30).flat_map(|a| (0..a).map(move |b| (a, b)));
                    pairs.filter(|&(a, b)| sides.iter().all(|paths| share(paths, a, b))).count() as f64
                };
                if pairs(&paths[1..]) > 0.0 {
                    sum +=
                        pairs(&paths) / (pairs(&paths[1..]) * pairs(&paths[..1]).max(1.0)).sqrt() / (depth + 1) as f64;
                    weights += 1.0 / (depth + 1) as f64;
                }
            }
            let [found, gold] =
                parents.map(|up| (1..30).map(|term| [term, up[term]].map(|it| it.to_string())).collect());
            assert!((cumulative_fowlkes_mallows(&found, &gold) - sum / weights).abs() < 1e-12);
        }
    }

    #[test]
    fn the_path_down_a_deep_chain_takes_no_turn() {
        let chain: Edges = (1..8000).map(|term| [term, term - 1].map(|it| it.to_string())).collect();
        assert_eq!(Vec::from_iter(Tree::of(&chain).turns("7999")), [(0, Some(0)), (8000, None)]);
        assert_eq!(cumulative_fowlkes_mallows(&chain, &chain), 1.0);
    }

    #[test]
    fn a_taxonomy_with_cycles_agrees_with_itself() {
        assert_eq!(scores("ab ba cc da", "ab ba cc da")["fowlkes_mallows"], 1.0);
    }
}
