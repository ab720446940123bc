use serde::{Deserialize, Serialize};

/// Jiang-Conrath's similarity at a distance of zero. It is NLTK's number, and unlike infinity JSON can hold it.
pub(super) const IDENTICAL: f64 = 1e300;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// 1 / (1 + d), for a shortest path of d edges.
    Path,
    /// Leacock-Chodorow: −ln((d + 1) / 2D), in a taxonomy of depth D.
    Lch,
    /// Wu-Palmer: twice the depth of the lowest common ancestor, over the depths of the two nodes through it.
    Wup,
    /// Jiang-Conrath: 1 / (IC(a) + IC(b) − 2 IC(their most informative common ancestor)).
    Jcn,
}

#[inline]
pub(super) fn path_similarity(edges: u32) -> f64 {
    1.0 / (f64::from(edges) + 1.0)
}
