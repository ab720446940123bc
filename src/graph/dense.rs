use super::{EgoNetwork, Votes};

const LANES: usize = 16;
/// Weights are scaled to integers below this, so that the votes of 2,000 nodes fit and taking one back is exact.
const WEIGHT_BITS: i32 = 20;

/// A small, well-connected undirected graph as a matrix. It keeps every label's votes at every node up to date, with
/// one vector operation for each change of label, so a pass costs next to nothing once few labels are left.
#[derive(Default)]
pub struct DenseGraph {
    stride: usize,
    weights: Vec<i32>,
    /// A row for each label.
    votes: Vec<i32>,
    label_sizes: Vec<u32>,
    live_labels: Vec<u32>,
}

impl DenseGraph {
    pub const MAX_NODES: usize = 2000;

    /// Two nodes are joined by the heavier of the arcs between them.
    pub fn fill(&mut self, ego: &EgoNetwork) {
        let nodes = ego.nodes().len();
        assert!(nodes <= Self::MAX_NODES);
        let places = 0..nodes as u32;
        // The bits of positive floats rise with them, and integers vectorise.
        let heaviest =
            places.clone().filter_map(|place| ego.arcs(place).iter().map(|arc| arc.score.to_bits() as i32).max()).max();
        let heaviest = f32::from_bits(heaviest.unwrap_or(0).max(f32::EPSILON.to_bits() as i32) as u32);
        let scale = 2f32.powi(WEIGHT_BITS - 1 - heaviest.log2().floor() as i32);
        self.stride = nodes.next_multiple_of(LANES) | LANES;
        self.votes.clear();
        self.votes.resize(nodes * self.stride, 0);
        self.weights.clone_from(&self.votes);
        for (place, row) in places.clone().zip(self.votes.chunks_exact_mut(self.stride)) {
            for arc in ego.arcs(place) {
                let weight = (arc.score * scale) as i32;
                row[arc.id as usize] = weight;
                self.weights[arc.id as usize * self.stride + place as usize] = weight;
            }
        }
        keep_greater(&mut self.weights, &mut self.votes);
        self.label_sizes.clear();
        self.label_sizes.resize(nodes, 1);
        self.live_labels.clear();
        self.live_labels.extend(places);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn keep_greater(first: &mut [i32], second: &mut [i32]) {
    for (a, b) in first.iter_mut().zip(second) {
        *a = (*a).max(*b);
        *b = *a;
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn move_votes(weights: &[i32], from: &mut [i32], to: &mut [i32]) {
    for ((weight, from), to) in weights.iter().zip(from).zip(to) {
        *from -= weight;
        *to += weight;
    }
}

impl Votes for DenseGraph {
    fn nodes(&self) -> usize {
        self.label_sizes.len()
    }

    #[inline]
    fn count(&mut self, node: u32, _: &[u32], mut tally: impl FnMut(u32, f32)) {
        for &label in &self.live_labels {
            tally(label, self.votes[label as usize * self.stride + node as usize] as f32);
        }
    }

    fn relabel(&mut self, node: u32, from: u32, to: u32) {
        let row = |index: u32| index as usize * self.stride..(index as usize + 1) * self.stride;
        let [losing, gaining] = self.votes.get_disjoint_mut([row(from), row(to)]).expect("the labels differ");
        move_votes(&self.weights[row(node)], losing, gaining);
        self.label_sizes[to as usize] += 1;
        self.label_sizes[from as usize] -= 1;
        if self.label_sizes[from as usize] == 0
            && let Ok(place) = self.live_labels.binary_search(&from)
        {
            self.live_labels.remove(place);
        }
    }
}
