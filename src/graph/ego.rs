use crate::base::Scored;

const OUTSIDE: u32 = u32::MAX;

/// The part of a large graph that lies among a few nodes, renumbered from 0. One is reused for ego after ego.
pub struct EgoNetwork {
    /// For each node of the large graph, its number here.
    places: Vec<u32>,
    nodes: Vec<u32>,
    ends: Vec<usize>,
    /// Only the part before the last end is in use.
    arcs: Vec<Scored>,
}

impl EgoNetwork {
    pub fn new(all_nodes: usize) -> Self {
        Self { places: vec![OUTSIDE; all_nodes], nodes: Vec::new(), ends: Vec::new(), arcs: Vec::new() }
    }

    /// Starts a new network with these nodes.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = u32>) {
        self.nodes.drain(..).for_each(|node| self.places[node as usize] = OUTSIDE);
        self.extend(nodes);
    }

    /// Adds those of `nodes` that are new.
    pub fn extend(&mut self, nodes: impl IntoIterator<Item = u32>) {
        for node in nodes {
            if self.places[node as usize] == OUTSIDE {
                self.places[node as usize] = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
    }

    /// Takes, of the arcs that `arcs_of` gives for the first `sources` nodes, those that end inside the network.
    pub fn connect<'a>(&mut self, sources: usize, arcs_of: impl Fn(u32) -> &'a [Scored]) {
        self.ends.clear();
        let mut end = 0;
        for &node in &self.nodes[..sources] {
            let arcs = arcs_of(node);
            self.arcs.resize(self.arcs.len().max(end + arcs.len()), Scored::default());
            // Every arc is written and only those inside are kept, as a branch here would be a coin toss.
            for arc in arcs {
                let place = self.places[arc.id as usize];
                self.arcs[end] = Scored::new(place, arc.score);
                end += usize::from(place != OUTSIDE);
            }
            self.ends.push(end);
        }
        self.ends.resize(self.nodes.len(), end);
    }

    /// The nodes' ids in the large graph.
    pub fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    #[inline]
    pub fn place(&self, node: u32) -> Option<u32> {
        Some(self.places[node as usize]).filter(|&place| place != OUTSIDE)
    }

    /// The arcs that leave a place, to places.
    #[inline]
    pub fn arcs(&self, place: u32) -> &[Scored] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.arcs[start..self.ends[place as usize]]
    }

    /// Fills `edges` with each place's edges in both directions. Of two opposite arcs, the earlier place's is taken.
    pub fn undirected(&self, edges: &mut Vec<Vec<Scored>>) {
        edges.resize_with(edges.len().max(self.nodes.len()), Vec::new);
        edges[..self.nodes.len()].iter_mut().for_each(Vec::clear);
        let mut joined_to = vec![OUTSIDE; self.nodes.len()];
        for place in 0..self.nodes.len() as u32 {
            if !self.arcs(place).is_empty() {
                edges[place as usize].iter().for_each(|edge| joined_to[edge.id as usize] = place);
            }
            for &arc in self.arcs(place).iter().filter(|arc| joined_to[arc.id as usize] != place && arc.id != place) {
                edges[place as usize].push(arc);
                edges[arc.id as usize].push(Scored::new(place, arc.score));
            }
        }
    }
}
