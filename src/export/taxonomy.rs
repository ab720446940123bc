//! A taxonomy as TExEval's `.taxo`, as SKOS, and for Graphviz.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::Result;

use super::Sink;
use super::skos::{PREFIX, literal, percent_encoded};
use crate::build::Build;
use crate::build::taxonomy::{Taxonomy, TaxonomyEdge};

pub fn write_taxo(build: &Build, sink: &mut Sink) -> Result<()> {
    let edges = Taxonomy::read(build)?.edges;
    edges.iter().enumerate().try_for_each(|(id, edge)| writeln!(sink, "{id}\t{}\t{}", edge.term, edge.parent))
}

/// Unplaced terms are concepts too, outside the tree.
pub fn write_skos(build: &Build, base: &str, sink: &mut Sink) -> Result<()> {
    let Taxonomy { edges, unplaced, .. } = Taxonomy::read(build)?;
    let mut links: BTreeMap<&str, BTreeSet<(&str, &str)>> =
        unplaced.iter().map(|it| (it.term.as_str(), BTreeSet::new())).collect();
    for TaxonomyEdge { term, parent, .. } in &edges {
        links.entry(term).or_default().insert(("broader", parent));
        links.entry(parent).or_default().insert(("narrower", term));
    }
    let iri = |term: &str| format!("<{base}term-{}>", percent_encoded(term));
    writeln!(sink, "{PREFIX}\n@prefix : <{base}> .\n\n:scheme a skos:ConceptScheme .")?;
    for (term, links) in links {
        write!(
            sink,
            "\n{} a skos:Concept ;\n  skos:inScheme :scheme ;\n  skos:prefLabel {}",
            iri(term),
            literal(term)
        )?;
        if links.first().is_some_and(|link| link.0 == "narrower") {
            sink.put(" ;\n  skos:topConceptOf :scheme")?;
        }
        links.iter().try_for_each(|(link, other)| write!(sink, " ;\n  skos:{link} {}", iri(other)))?;
        writeln!(sink, " .")?;
    }
    Ok(())
}

/// An edge that the draft lacked is dashed.
pub fn write_graphviz(build: &Build, sink: &mut Sink) -> Result<()> {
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
