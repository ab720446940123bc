//! What a table's rows and columns are.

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
        Self { name: name.to_owned(), kind, doc: String::new(), optional: false, dense: false }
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
