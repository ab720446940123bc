//! What a table's rows and columns are.

use std::ops::Not;

use arrow_schema::DataType;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Schema {
    #[serde(default)]
    pub name: String,
    /// What one row is.
    pub row: String,
    /// The columns that identify a row.
    pub key: Vec<String>,
    /// The order of the rows, when that is not the key's; `-score` means falling.
    #[serde(default)]
    pub order: Vec<String>,
    /// Laid out for other stages and not for people: outside the contract.
    #[serde(default)]
    pub internal: bool,
    /// It lists exceptions, so a run does not remark on its having no rows.
    #[serde(default)]
    pub often_empty: bool,
    /// Its data may bring more columns, which follow these.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub open: bool,
    /// For a table that is mostly looked up: fewer rows to a row group than usual.
    pub group_rows: Option<usize>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
    pub doc: String,
    /// A table that the user supplies may lack it.
    #[serde(default)]
    pub optional: bool,
    /// Compressing it would save too little to be worth the time.
    #[serde(default)]
    pub dense: bool,
    /// Its integers mostly rise by a little, so their differences are stored.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rising: bool,
    /// It has few distinct numbers, which are stored through a dictionary.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub few: bool,
    /// Each file has one cell of it, which is read in place: see `Table::mapped`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub mapped: bool,
    /// Of an `int32`: it may hold -1, which stands for none.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub or_none: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    Text,
    Int32,
    Int64,
    Float32,
    Bytes,
}

impl Column {
    pub fn new(name: &str, kind: ColumnType) -> Self {
        let (doc, optional, dense, rising, few, mapped, or_none) = Default::default();
        Self { name: name.to_owned(), kind, doc, optional, dense, rising, few, mapped, or_none }
    }
}

impl ColumnType {
    pub(crate) fn of(stored: &DataType) -> Option<Self> {
        let stored = if let DataType::Dictionary(_, values) = stored { values } else { stored };
        [Self::Text, Self::Int32, Self::Int64, Self::Float32, Self::Bytes]
            .into_iter()
            .find(|kind| kind.arrow() == *stored)
    }

    pub fn arrow(self) -> DataType {
        match self {
            Self::Text => DataType::Utf8,
            Self::Int32 => DataType::Int32,
            Self::Int64 => DataType::Int64,
            Self::Float32 => DataType::Float32,
            Self::Bytes => DataType::Binary,
        }
    }
}

impl Schema {
    pub fn arrow(&self) -> arrow_schema::Schema {
        let field = |column: &Column| arrow_schema::Field::new(&column.name, column.kind.arrow(), false);
        arrow_schema::Schema::new(self.columns.iter().map(field).collect::<Vec<_>>())
    }
}
