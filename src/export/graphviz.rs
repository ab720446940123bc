//! A taxonomy for Graphviz.

use std::collections::BTreeSet;

use sensemill_base::Result;

use super::format::{Format, Layout, Source};
use crate::build::taxonomy::{Taxonomy, TaxonomyEdge};
use crate::formats::output::Sink;

pub const FORMAT: Format = Format { name: "graphviz", layout: Layout::File, write };

/// An edge that the draft lacked is dashed.
fn write(&Source { build, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let Taxonomy { edges, changes, .. } = Taxonomy::read(build)?;
    let added: BTreeSet<_> = changes.iter().map(|change| (&change.term, &change.parent)).collect();
    let quoted = |term: &str| format!("\"{}\"", term.replace('\\', "\\\\").replace('"', "\\\""));
    writeln!(sink, "digraph taxonomy {{\n  rankdir=LR;\n  node [shape=plain];")?;
    for TaxonomyEdge { term, parent, .. } in &edges {
        let style = if added.contains(&(term, parent)) { " [style=dashed]" } else { "" };
        writeln!(sink, "  {} -> {}{style};", quoted(parent), quoted(term))?;
    }
    writeln!(sink, "}}")
}
