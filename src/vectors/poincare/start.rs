//! Where the points lie before training.
//!
//! From the centre, the subtrees of a deep hierarchy move out tangled, and near the rim they cannot pass each other.
//! So they start as nested cones. That puts all of a node's ancestors nearer than its other kin, which is what is to
//! be learnt only if the pairs name them all. Any other pairs do better from the centre.

use sensemill_base::Result;
use sensemill_table::Matrix;

use crate::graph::Graph;
use crate::vectors::hogwild::LANES;
use crate::vectors::{add_scaled, normalize};

/// No point lies farther from the centre.
pub(super) const RADIUS: f32 = 1.0 - 1e-5;
const CENTRE_SPREAD: f32 = 1e-3;
/// In a cone, a node lies this far from the centre for each factor of e by which all nodes outnumber those under it.
const STEP: f32 = 0.7;
/// A hypernym's say in a node's direction is this power of the nodes under it.
const SAY_POWER: f32 = 0.25;

/// `below` is `above` reversed. The rows are padded to whole registers.
pub fn points(above: &Graph, below: &Graph, dimensions: usize, rng: &mut fastrand::Rng) -> Result<Matrix> {
    let mut random = Matrix::zeroed(above.len(), dimensions.next_multiple_of(LANES))?;
    for node in above.nodes() {
        random.row_mut(node)[..dimensions].fill_with(|| (2.0 * rng.f32() - 1.0) * CENTRE_SPREAD);
    }
    if is_closure(above) { cones(above, below, random) } else { Ok(random) }
}

/// Whether there are hypernyms of hypernyms, and each is among the node's own.
fn is_closure(above: &Graph) -> bool {
    let (mut named_by, mut is_deep) = (vec![None; above.len()], false);
    for node in above.nodes() {
        above[node].iter().for_each(|up| named_by[up.id as usize] = Some(node));
        for higher in above[node].iter().flat_map(|up| &above[up.id]) {
            if named_by[higher.id as usize] != Some(node) {
                return false;
            }
            is_deep = true;
        }
    }
    is_deep
}

/// A node lies towards the sum of its own direction and its hypernyms', the farther out the fewer lie under it.
fn cones(above: &Graph, below: &Graph, mut directions: Matrix) -> Result<Matrix> {
    above.nodes().for_each(|node| normalize(directions.row_mut(node)));
    let size = |node: u32| (below[node].len() + 1) as f32;
    let share = |node: u32| (size(node) / above.len() as f32).min(1.0);
    let mut points = Matrix::zeroed(above.len(), directions.dimensions())?;
    for node in above.nodes() {
        let point = points.row_mut(node);
        add_scaled(point, size(node).powf(SAY_POWER), directions.row(node));
        for up in above[node].iter().map(|up| up.id) {
            // What all nodes lie under should turn none of them.
            add_scaled(point, size(up).powf(SAY_POWER) * (1.0 - share(up)), directions.row(up));
        }
        normalize(point);
        let length = (STEP * share(node).recip().ln() / 2.0).tanh().min(RADIUS);
        point.iter_mut().for_each(|value| *value *= length);
    }
    Ok(points)
}
