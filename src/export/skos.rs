//! SKOS in Turtle: a concept for each sense and a collection for each semantic class, or a concept for each term of a
//! taxonomy.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::{Error, Result};

use super::concepts::{Concept, Concepts};
use super::format::{Format, Layout, Source};
use crate::build::Build;
use crate::build::senses::Sense;
use crate::build::taxonomy::{Taxonomy, TaxonomyEdge};
use crate::formats::output::Sink;

pub const FORMAT: Format = Format { name: "skos", layout: Layout::File, write };

const PREFIX: &str = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .";

fn write(source @ Source { build, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let base = &options.base;
    check_base(base)?;
    if build.manifest().tables.contains_key("taxonomy") {
        write_terms(build, base, sink)
    } else {
        write_senses(source, base, sink)
    }
}

pub(super) fn check_base(base: &str) -> Result<()> {
    if !base.contains(':') || base.contains(|c| c <= ' ' || "<>\"{}|^`\\".contains(c)) {
        return Err(Error::Usage(format!("--base {base}: use an absolute IRI, such as https://example.org/lexicon/")));
    }
    Ok(())
}

pub(super) fn write_head(base: &str, sink: &mut Sink) -> Result<()> {
    writeln!(sink, "{PREFIX}\n@prefix : <{base}> .\n\n:scheme a skos:ConceptScheme .")
}

pub(super) fn term_iri(base: &str, term: &str) -> String {
    format!("<{base}term-{}>", percent_encoded(term))
}

fn write_senses(source: &Source, base: &str, sink: &mut Sink) -> Result<()> {
    let Concepts { all, forms, language } = Concepts::read(source)?;
    let mut classes: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    write_head(base, sink)?;
    for Concept { sense: Sense { name, id, word, pos, label, link, class, .. }, broader, narrower } in &all {
        write!(sink, "\n:sense-{id} a skos:Concept ;\n  skos:inScheme :scheme ;\n  skos:notation {}", literal(name))?;
        for (index, form) in forms.of(word, pos.name()).into_iter().enumerate() {
            let kind = if index == 0 { "prefLabel" } else { "altLabel" };
            write!(sink, " ;\n  skos:{kind} {}@{language}", literal(form))?;
        }
        write!(sink, " ;\n  skos:scopeNote {}@{language}", literal(label))?;
        broader.iter().try_for_each(|other| write!(sink, " ;\n  skos:broader :sense-{other}"))?;
        narrower.iter().try_for_each(|other| write!(sink, " ;\n  skos:narrower :sense-{other}"))?;
        if let Some(link) = link {
            write!(sink, " ;\n  skos:closeMatch <{base}synset-{}>", percent_encoded(&link.synset))?;
        }
        writeln!(sink, " .")?;
        class.iter().for_each(|class| classes.entry(class.class_id).or_default().push(*id));
    }
    for (class, members) in classes {
        write!(sink, "\n:class-{class} a skos:Collection")?;
        members.iter().try_for_each(|member| write!(sink, " ;\n  skos:member :sense-{member}"))?;
        writeln!(sink, " .")?;
    }
    Ok(())
}

/// Unplaced terms are concepts too, outside the tree.
fn write_terms(build: &Build, base: &str, sink: &mut Sink) -> Result<()> {
    let Taxonomy { edges, unplaced, .. } = Taxonomy::read(build)?;
    let mut links: BTreeMap<&str, BTreeSet<(&str, &str)>> =
        unplaced.iter().map(|it| (it.term.as_str(), BTreeSet::new())).collect();
    for TaxonomyEdge { term, parent, .. } in &edges {
        links.entry(term).or_default().insert(("broader", parent));
        links.entry(parent).or_default().insert(("narrower", term));
    }
    let iri = |term: &str| term_iri(base, term);
    write_head(base, sink)?;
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

/// A JSON string is a Turtle string too.
pub(super) fn literal(text: &str) -> serde_json::Value {
    text.into()
}

fn percent_encoded(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
