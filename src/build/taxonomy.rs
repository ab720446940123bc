//! A finished taxonomy, for exports and the explorer.

use schemars::JsonSchema;
use sensemill_base::Result;
use serde::Serialize;

use super::Build;
use super::read_texts;

/// The tree of a `taxonomy` build, as in its tables.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Taxonomy {
    /// By term.
    pub edges: Vec<TaxonomyEdge>,
    /// By term. Each is where the taxonomy departs from its draft.
    pub changes: Vec<Change>,
    pub unplaced: Vec<Unplaced>,
}

/// A term under its parent.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TaxonomyEdge {
    pub term: String,
    pub parent: String,
    pub score: f32,
    pub reason: String,
}

/// A row of `taxonomy_changes`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    pub term: String,
    pub change: String,
    pub parent: String,
    pub reason: String,
}

/// A term that found no parent.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unplaced {
    pub term: String,
    pub guess: String,
}

impl Taxonomy {
    pub(crate) fn read(build: &Build) -> Result<Self> {
        let table = build.table("taxonomy")?;
        let scores = table.scan(&["score"], |batch| Ok(batch.float32("score").to_vec()))?.concat();
        let edges = read_texts(&table, ["term", "parent", "reason"])?.into_iter().zip(scores);
        let edges = edges.map(|([term, parent, reason], score)| TaxonomyEdge { term, parent, score, reason }).collect();
        let (mut changes, mut unplaced) = (Vec::new(), Vec::new());
        if let Some(table) = build.optional_table("taxonomy_changes")? {
            let rows = read_texts(&table, ["term", "change", "parent", "reason"])?.into_iter();
            changes.extend(rows.map(|[term, change, parent, reason]| Change { term, change, parent, reason }));
        }
        if let Some(table) = build.optional_table("unplaced_terms")? {
            unplaced.extend(
                read_texts(&table, ["term", "guess"])?.into_iter().map(|[term, guess]| Unplaced { term, guess }),
            );
        }
        Ok(Self { edges, changes, unplaced })
    }
}
