//! A row of any table as plain integers, and the parts that columns play by their names.

use sensemill_table::{Column, ColumnType, Schema};

pub const MAX_COLUMNS: usize = 12;
/// As a float it is a NaN, which no table holds.
const GAP: u64 = u64::MAX;

/// A cell for each of the schema's columns: a string's id, a whole number, or a float's bits.
#[derive(Clone, Copy)]
pub struct Row(pub(super) [u64; MAX_COLUMNS]);

impl Row {
    pub(super) const EMPTY: Self = Self([GAP; MAX_COLUMNS]);

    pub(super) fn has(&self, column: usize) -> bool {
        self.0[column] != GAP
    }

    pub fn id(&self, column: usize) -> u32 {
        self.0[column] as u32
    }

    pub fn whole(&self, column: usize) -> i64 {
        self.0[column] as i64
    }

    pub fn float(&self, column: usize) -> f32 {
        f32::from_bits(self.0[column] as u32)
    }

    pub(super) fn set(&mut self, column: usize, value: impl Into<u64>) {
        self.0[column] = value.into();
    }

    /// Sets a float column, if the table has it and the row has no value there yet.
    pub(super) fn fill(&mut self, column: Option<usize>, value: f64) {
        column.filter(|&column| !self.has(column)).into_iter().for_each(|at| self.set(at, (value as f32).to_bits()));
    }
}

pub fn number_cell(column: &Column, value: f64) -> Result<u64, String> {
    let most = if column.kind == ColumnType::Int32 { i32::MAX.into() } else { (1u64 << 53) as f64 };
    match column.kind {
        // Adding zero turns -0 into 0.
        ColumnType::Float32 if (value as f32).is_finite() => Ok((value as f32 + 0.0).to_bits().into()),
        ColumnType::Float32 => Err(format!("the column `{}` needs finite numbers, but holds {value:?}", column.name)),
        ColumnType::Int32 if column.or_none && value == -1.0 => Ok(u32::MAX.into()),
        _ if value as u64 as f64 == value && value <= most => Ok(value as u64),
        _ => Err(format!("the column `{}` needs whole numbers from 0 to {most}, but holds {value:?}", column.name)),
    }
}

pub fn parse_number(column: &Column, text: &str) -> Result<u64, String> {
    let not_a_number =
        |_| format!("the column `{}` needs numbers such as 1234.5, but holds `{}`", column.name, excerpt(text));
    number_cell(column, text.trim().parse().map_err(not_a_number)?)
}

/// Enough of a value to find it by.
pub fn excerpt(text: &str) -> &str {
    text[..text.floor_char_boundary(60)].split('\r').next().unwrap_or_default()
}

/// Places in a schema.
pub struct Columns {
    pub schema: &'static Schema,
    /// Each word with its tag.
    pub tagged: Vec<(usize, usize)>,
    /// Every column that names a sense.
    pub senses: Vec<usize>,
    /// The row's own sense, and the word and tag that it implies.
    pub sense: Option<usize>,
    pub word: Option<usize>,
    pub pos: Option<usize>,
    pub hyponym: Option<usize>,
    pub hypernym: Option<usize>,
    pub hypernym_sense: Option<usize>,
    pub origin: Option<usize>,
    /// The ends of an undirected edge.
    pub edge: Option<(usize, usize)>,
    /// The text columns that may not be empty.
    pub named: Vec<usize>,
    /// A row in which all of these pairs are equal joins something to itself.
    ends: Vec<(usize, usize)>,
}

impl Columns {
    pub fn of(schema: &'static Schema) -> Self {
        assert!(schema.columns.len() <= MAX_COLUMNS, "{} is too wide to import", schema.name);
        let at = |name: &str| place(schema, name);
        let pairs = |names: &[(&str, &str)]| names.iter().filter_map(|&(a, b)| at(a).zip(at(b))).collect::<Vec<_>>();
        let is_text = |&at: &usize| schema.columns[at].kind == ColumnType::Text;
        let edge = at("source").zip(at("target")).filter(|_| schema.name == "sense_graph");
        let senses = ["sense", "related_sense", "hypernym_sense"].into_iter().filter_map(at);
        let ends = pairs(&[("word", "neighbor"), ("pos", "neighbor_pos"), ("sense", "related_sense")]);
        let may_be_empty = |column| Some(column) == at("sense") && at("hyponym").is_some();
        Self {
            schema,
            tagged: pairs(&[("word", "pos"), ("neighbor", "neighbor_pos"), ("member", "member_pos")]),
            senses: senses.chain(edge.into_iter().flat_map(<[_; 2]>::from)).collect(),
            sense: at("sense"),
            word: at("word"),
            pos: at("pos"),
            hyponym: at("hyponym"),
            hypernym: at("hypernym"),
            hypernym_sense: at("hypernym_sense"),
            origin: at("origin").filter(|_| at("hyponym").is_some()),
            edge,
            named: schema
                .key
                .iter()
                .filter_map(|name| at(name))
                .filter(is_text)
                .filter(|&column| !may_be_empty(column))
                .collect(),
            ends: ends.into_iter().chain(edge).collect(),
        }
    }

    pub fn at(&self, name: &str) -> Option<usize> {
        place(self.schema, name)
    }

    pub fn is_loop(&self, row: &Row) -> bool {
        !self.ends.is_empty() && self.ends.iter().all(|&(a, b)| row.0[a] == row.0[b])
    }

    /// Whether a table that has the columns `given` may lack this one, as the others imply it.
    pub fn is_implied(&self, column: &Column, given: impl Fn(&str) -> bool) -> bool {
        let tags = ["pos", "neighbor_pos", "member_pos"];
        match column.name.as_str() {
            "rank" | "hypernym_sense" => true,
            "word" | "pos" | "hyponym" if given("sense") => true,
            "sense" => given("hyponym"),
            "origin" => self.origin.is_some(),
            "score" => self.at("feature").is_some(),
            name if tags.contains(&name) => !tags.iter().any(|tag| given(tag)),
            _ => column.optional,
        }
    }
}

fn place(schema: &Schema, name: &str) -> Option<usize> {
    schema.columns.iter().position(|column| column.name == name)
}
