//! A word's ego network, cut down to what a picture can hold.

use schemars::JsonSchema;
use sensemill_base::Result;
use serde::Serialize;

use crate::build::Tables;

const NODES: usize = 54;
const NODES_PER_SENSE: std::ops::RangeInclusive<usize> = 4..=24;
const EDGES_PER_NODE: usize = 3;

/// A word's best members, and which of them are related to each other.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EgoNetwork {
    pub nodes: Vec<EgoNode>,
    /// Pairs of places in `nodes`, one of which is a member of a sense of the other.
    pub edges: Vec<[usize; 2]>,
}

/// A member of one of the word's senses. The word itself is no node.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct EgoNode {
    pub word: String,
    pub pos: String,
    pub sense: String,
    pub weight: f32,
}

impl EgoNetwork {
    pub(crate) fn read(tables: &Tables, word: &str) -> Result<Self> {
        let rows = tables.starting_with("senses", &format!("{word}#"), &["word", "member", "member_pos", "weight"])?;
        let cells =
            rows.text("sense").zip(rows.text("member").zip(rows.text("member_pos")).zip(rows.float32("weight")));
        let members: Vec<_> = rows.matching("word", word, cells).collect();
        let senses = || members.chunk_by(|a, b| a.0 == b.0);
        let each = (NODES / senses().count().max(1)).clamp(*NODES_PER_SENSE.start(), *NODES_PER_SENSE.end());
        let mut nodes = Vec::<EgoNode>::new();
        for &(sense, ((member, pos), weight)) in senses().flat_map(|members| members.iter().take(each)) {
            if nodes.iter().all(|node| node.word != member) {
                nodes.push(EgoNode { word: member.into(), pos: pos.into(), sense: sense.into(), weight });
            }
        }
        let mut edges = Vec::new();
        for (place, node) in nodes.iter().enumerate() {
            let rows = tables.starting_with("senses", &format!("{}#{}#", node.word, node.pos), &["member"])?;
            let others = rows.text("member").filter_map(|member| nodes.iter().position(|other| other.word == member));
            edges.extend(
                others
                    .filter(|&other| other != place)
                    .take(EDGES_PER_NODE)
                    .map(|other| [place.min(other), place.max(other)]),
            );
        }
        edges.sort_unstable();
        edges.dedup();
        Ok(Self { nodes, edges })
    }
}
