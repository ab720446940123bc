use crate::formats::delimited::{column, is_number};

/// What the two ends of an edge are called.
const ENDS: [[&str; 2]; 14] = [
    ["source", "target"],
    ["src", "dst"],
    ["from", "to"],
    ["node1", "node2"],
    ["word1", "word2"],
    ["term1", "term2"],
    ["term", "parent"],
    ["word", "neighbor"],
    ["word", "neighbour"],
    ["word", "synonym"],
    ["sense", "related_sense"],
    ["hyponym", "hypernym"],
    ["child", "parent"],
    ["source", "destination"],
];
const WEIGHTS: &[&str] = &["weight", "score", "similarity", "sim", "count", "freq", "value", "w"];

/// Where the parts of an edge are in a row.
#[derive(Clone, Copy)]
pub struct Columns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// The cells that a row may have.
    pub width: usize,
}

impl Columns {
    pub const UNNAMED: Self = Self { ends: [0, 1], weight: Some(2), width: 3 };

    /// `None` unless the row names both ends, or a weight after two other cells. An edge between the words "source"
    /// and "target" is told from a header by its weight. A third column of any name is the weight if it `holds_numbers`.
    pub fn of_header(row: &[&str], holds_numbers: &dyn Fn(usize) -> bool) -> Option<Self> {
        if row.iter().any(|cell| is_number(cell) || cell.starts_with('{')) {
            return None;
        }
        let named = |[source, target]: &[&str; 2]| Some([column(row, &[source])?, column(row, &[target])?]);
        let weight = column(row, WEIGHTS);
        let ends = ENDS.iter().find_map(named).or((weight == Some(2)).then_some([0, 1]))?;
        let third = (row.iter().rposition(|name| !name.is_empty()) == Some(2) && ends == [0, 1] && holds_numbers(2))
            .then_some(2);
        Some(Self { ends, weight: weight.or(third), width: row.len() })
    }
}

pub fn is_column_name(cell: &str) -> bool {
    column(&[cell], ENDS.as_flattened()).or(column(&[cell], WEIGHTS)).is_some()
}
