use sensemill_base::Scored;

const OUTSIDE: u32 = u32::MAX;
const ARCS_PER_CACHE_LINE: usize = 8;

/// The part of a large graph that lies among a few nodes, renumbered from 0. One is reused for ego after ego.
pub struct EgoNetwork {
    /// For each node of the large graph, its number here.
    places: Vec<u32>,
    /// A bit for each, set if it has a number. Unlike the numbers, these fit in the fastest cache.
    inside: Vec<u32>,
    nodes: Vec<u32>,
    ends: Vec<usize>,
    /// Only the part before the last end is in use.
    arcs: Vec<Scored>,
}

impl EgoNetwork {
    pub fn new(all_nodes: usize) -> Self {
        Self {
            places: vec![OUTSIDE; all_nodes],
            inside: vec![0; all_nodes.div_ceil(32)],
            nodes: Vec::new(),
            ends: Vec::new(),
            arcs: Vec::new(),
        }
    }

    /// Starts a new network with these nodes.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = u32>) {
        for node in self.nodes.drain(..) {
            (self.places[node as usize], self.inside[node as usize / 32]) = (OUTSIDE, 0);
        }
        self.extend(nodes);
    }

    /// Adds those of `nodes` that are new.
    pub fn extend(&mut self, nodes: impl IntoIterator<Item = u32>) {
        for node in nodes {
            if self.places[node as usize] == OUTSIDE {
                self.places[node as usize] = self.nodes.len() as u32;
                self.inside[node as usize / 32] |= 1 << (node % 32);
                self.nodes.push(node);
            }
        }
    }

    /// Takes, of the arcs that `arcs_of` gives for the first `sources` nodes, those that end inside the network.
    pub fn connect<'a>(&mut self, sources: usize, arcs_of: impl Fn(u32) -> &'a [Scored]) {
        let rows: Vec<&[Scored]> = self.nodes[..sources].iter().map(|&node| arcs_of(node)).collect();
        // The rows lie all over memory. Touching them in a loop that waits for nothing fetches many at once.
        let touch = |row: &&[Scored]| row.iter().step_by(ARCS_PER_CACHE_LINE).fold(0, |sum, arc| sum ^ arc.id);
        std::hint::black_box(rows.iter().map(touch).fold(0, |sum, row| sum ^ row));
        self.arcs.resize(self.arcs.len().max(rows.iter().map(|row| row.len()).sum()), Scored::default());
        self.ends.clear();
        let (kept, inside, mut end) = (&mut self.arcs[..], &self.inside[..], 0);
        for row in rows {
            // Every arc is written and only those inside are kept, as a branch here would be a coin toss.
            for &arc in row {
                kept[end] = arc;
                end += (inside[arc.id as usize / 32] >> (arc.id % 32) & 1) as usize;
            }
            self.ends.push(end);
        }
        kept[..end].iter_mut().for_each(|arc| arc.id = self.places[arc.id as usize]);
        self.ends.resize(self.nodes.len(), end);
    }

    /// The nodes' ids in the large graph.
    pub fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    pub fn arc_count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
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
