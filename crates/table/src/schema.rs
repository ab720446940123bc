//! The files of `schemas/`, compiled in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use arrow_schema::DataType;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../schemas");

static SCHEMAS: LazyLock<BTreeMap<String, Schema>> = LazyLock::new(|| {
    let parse = |file: &include_dir::File| {
        let name = file.path().with_extension("").display().to_string();
        let schema = toml::from_slice(file.contents()).unwrap_or_else(|cause| panic!("schemas/{name}.toml: {cause}"));
        (name.clone(), Schema { name, ..schema })
    };
    FILES.files().map(parse).collect()
});

#[derive(Clone, Debug, Deserialize, Serialize)]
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
    /// For a table that is mostly looked up: fewer rows to a row group than usual.
    pub group_rows: Option<usize>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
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

impl ColumnType {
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
    pub fn named(name: &str) -> Option<&'static Self> {
        SCHEMAS.get(name)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        SCHEMAS.values()
    }

    pub fn arrow(&self) -> arrow_schema::Schema {
        let field = |column: &Column| arrow_schema::Field::new(&column.name, column.kind.arrow(), false);
        arrow_schema::Schema::new(self.columns.iter().map(field).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_orders_name_columns() {
        for schema in Schema::all() {
            for name in schema.key.iter().chain(&schema.order) {
                let known = schema.columns.iter().any(|column| column.name == name.trim_start_matches('-'));
                assert!(known, "{} has no column {name}", schema.name);
            }
        }
    }
}
