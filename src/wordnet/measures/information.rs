//! Jiang-Conrath's measure. It is 0 for a node that was never counted, as most of WordNet's were not, so one node is
//! compared with all by visiting only the others.

use sensemill_base::{Result, Scored};

use super::hierarchy::Hierarchy;
use super::measure::IDENTICAL;
use crate::graph::Graph;

pub struct Counted {
    /// The nodes that were counted, and the information of each.
    nodes: Vec<u32>,
    information: Vec<f64>,
    /// For each node of the hierarchy, the places in `nodes` of itself and its descendants.
    descendants: Graph,
}

impl Counted {
    pub fn new(hierarchy: &Hierarchy) -> Result<Self> {
        let information = |&node: &u32| hierarchy.node(node).information;
        let nodes: Vec<u32> = hierarchy.parents.nodes().filter(|node| information(node).is_finite()).collect();
        let edges_down = (0..).zip(&nodes).flat_map(|(place, &node)| {
            hierarchy.ancestors[node].iter().map(move |above| (above.id, Scored::new(place, above.score)))
        });
        let descendants = Graph::from_edges(hierarchy.nodes.len(), edges_down)?;
        Ok(Self { information: nodes.iter().map(information).collect(), nodes, descendants })
    }

    pub fn against_all(&self, hierarchy: &Hierarchy, one: u32) -> Vec<f64> {
        let information = |node: u32| hierarchy.node(node).information;
        let mut ancestors: Vec<u32> = hierarchy.ancestors[one].iter().map(|above| above.id).collect();
        // The most informative of the common ancestors is written last.
        ancestors.sort_by(|&a, &b| information(a).total_cmp(&information(b)));
        let mut common = vec![f64::NAN; self.nodes.len()];
        for ancestor in ancestors {
            let shared = information(ancestor);
            self.descendants[ancestor].iter().for_each(|below| common[below.id as usize] = shared);
        }
        let (own, mut scores) = (information(one), vec![0.0; hierarchy.nodes.len()]);
        for ((&node, &other), common) in self.nodes.iter().zip(&self.information).zip(common) {
            scores[node as usize] = jiang_conrath(own, other, common);
        }
        scores[one as usize] = IDENTICAL;
        scores
    }
}

/// From the information of two nodes and of their common ancestor, which is NaN if they have none. A node that was
/// never counted, or that stands for everything, says nothing: it is similar to no other.
#[inline]
pub fn jiang_conrath(one: f64, other: f64, common: f64) -> f64 {
    let distance = one + other - 2.0 * common;
    if one == 0.0 || other == 0.0 || !distance.is_finite() {
        0.0
    } else if distance > 0.0 {
        1.0 / distance
    } else {
        IDENTICAL
    }
}
