//! What the measures need to know of each node of a hierarchy, which may have cycles and any number of tops.

use sensemill_base::{Error, Map, Result, Scored, Strings};
use sensemill_text::Pos;

use crate::graph::Graph;
use crate::wordnet::Wordnet;
use crate::wordnet::graph::{MAX_ANCESTORS, closure};

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The edges on its shortest and on its longest way up to a top.
    pub min_depth: u32,
    pub max_depth: u32,
    /// The greatest depth in its part of speech, counting a root above the tops if there are several.
    pub taxonomy_depth: u32,
    /// Settles which of two equally low ancestors is taken.
    pub precedence: u32,
    /// −ln of the share of all counts that it and its descendants have: infinite if they have none.
    pub information: f64,
}

pub struct Hierarchy {
    pub(super) parents: Graph,
    /// For each node, itself and then its ancestors, scored by their hops.
    pub(super) ancestors: Graph,
    pub(super) nodes: Vec<Node>,
    /// The nodes, each after its parents unless it shares a cycle with them.
    pub(super) downward: Vec<u32>,
}

impl Hierarchy {
    pub fn of_wordnet(wordnet: &Wordnet) -> Result<Self> {
        let edges_up = |synset| wordnet.parents(synset).map(move |parent| (synset, Scored::new(parent, 1.0)));
        let parents = Graph::from_edges(wordnet.len(), wordnet.synsets().flat_map(edges_up))?;
        let mut counts = vec![0.0; wordnet.len()];
        wordnet.senses.iter().for_each(|sense| counts[sense.synset as usize] += f64::from(sense.count));
        let mut hierarchy = Self::new(parents, &wordnet.pos, counts)?;
        // NLTK takes the ancestor whose name sorts first.
        let names: Strings = wordnet.synsets().map(|synset| wordnet.name(synset)).collect();
        for (synset, precedence) in names.sorted_ids().into_iter().zip(0..) {
            hierarchy.nodes[synset as usize].precedence = precedence;
        }
        Ok(hierarchy)
    }

    /// Each edge leads from a node to a parent.
    pub fn of_graph(graph: &Graph) -> Result<Self> {
        let parents = Graph::from_edges(graph.len(), graph.edges())?;
        Self::new(parents, &vec![Pos::X; graph.len()], vec![0.0; graph.len()])
    }

    fn new(parents: Graph, pos: &[Pos], counts: Vec<f64>) -> Result<Self> {
        let ancestors = closure(&parents)?;
        if ancestors.nodes().any(|node| ancestors[node].len() >= MAX_ANCESTORS) {
            return Err(Error::Failed(format!(
                "a node has {} ancestors or more, so the graph is not a hierarchy whose edges lead from a node to its \
                 parent; on a graph of your own, the measure `path` needs none",
                MAX_ANCESTORS - 1
            )));
        }
        // A node has more ancestors than its parent, unless the two lie on one cycle.
        let mut downward: Vec<u32> = parents.nodes().collect();
        downward.sort_by_key(|&node| ancestors[node].len());
        let nodes = parents.nodes().map(|precedence| Node { precedence, ..Node::default() }).collect();
        let mut hierarchy = Self { parents, ancestors, nodes, downward };
        hierarchy.set_depths(pos);
        hierarchy.set_information(pos, counts);
        Ok(hierarchy)
    }

    #[inline]
    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// The parents with which it shares no cycle.
    pub(super) fn above(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        let ancestors = self.ancestors[node].len();
        self.parents[node].iter().map(|parent| parent.id).filter(move |&id| self.ancestors[id].len() < ancestors)
    }

    pub(super) fn cycles(&self) -> impl Iterator<Item = u32> {
        self.parents.nodes().filter(|&node| self.is_on_cycle(node))
    }

    pub(super) fn is_on_cycle(&self, node: u32) -> bool {
        self.above(node).count() < self.parents[node].len()
    }

    fn set_depths(&mut self, pos: &[Pos]) {
        let (mut deepest, mut tops) = (Map::<Pos, u32>::default(), Map::<Pos, u32>::default());
        for &node in &self.downward {
            let min_depth = self.above(node).map(|parent| self.node(parent).min_depth + 1).min().unwrap_or(0);
            let max_depth = self.above(node).map(|parent| self.node(parent).max_depth + 1).max().unwrap_or(0);
            let at = node as usize;
            self.nodes[at] = Node { min_depth, max_depth, ..self.nodes[at] };
            deepest.entry(pos[at]).and_modify(|depth| *depth = max_depth.max(*depth)).or_insert(max_depth);
            *tops.entry(pos[at]).or_default() += u32::from(max_depth == 0);
        }
        for (node, pos) in self.nodes.iter_mut().zip(pos) {
            node.taxonomy_depth = (deepest[pos] + u32::from(tops[pos] > 1)).max(1);
        }
    }

    /// A count reaches an ancestor once by each way up, as in the files of information content that NLTK reads.
    /// Where nothing was counted, each node counts once.
    fn set_information(&mut self, pos: &[Pos], mut counts: Vec<f64>) {
        if counts.iter().all(|&count| count == 0.0) {
            counts.fill(1.0);
        }
        let mut totals = Map::<Pos, f64>::default();
        for &node in self.downward.iter().rev() {
            let count = counts[node as usize];
            self.above(node).for_each(|parent| counts[parent as usize] += count);
            *totals.entry(pos[node as usize]).or_default() += if self.node(node).max_depth == 0 { count } else { 0.0 };
        }
        for ((node, pos), count) in self.nodes.iter_mut().zip(pos).zip(counts) {
            node.information = if count > 0.0 { (totals[pos] / count).ln().max(0.0) } else { f64::INFINITY };
        }
    }
}
