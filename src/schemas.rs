//! The files of `schemas/`, compiled in: the tables that this version writes. A build has its own, in its manifest.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use sensemill_table::Schema;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemas");

static SCHEMAS: LazyLock<Vec<Schema>> = LazyLock::new(|| {
    let parse = |file: &File| {
        let name = file.path().with_extension("").display().to_string();
        let schema = toml::from_slice(file.contents()).unwrap_or_else(|cause| panic!("schemas/{name}.toml: {cause}"));
        Schema { name, ..schema }
    };
    FILES.files().map(parse).collect()
});

pub fn all() -> &'static [Schema] {
    &SCHEMAS
}

pub fn named(name: &str) -> Option<&'static Schema> {
    SCHEMAS.iter().find(|schema| schema.name == name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_and_orders_name_columns() {
        for schema in super::all() {
            for name in schema.key.iter().chain(&schema.order) {
                let known = schema.columns.iter().any(|column| column.name == name.trim_start_matches('-'));
                assert!(known, "{} has no column {name}", schema.name);
            }
        }
    }
}
