//! SKOS in Turtle, N-Triples or RDF/XML: each concept is a synset of its labels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use oxrdf::{NamedOrBlankNode, Term, Triple};
use sensemill_base::{Error, Result};

use super::ontology::{Concept, Ontology};
use crate::formats::input::{extension, open_text};

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const SKOS_XL: &str = "http://www.w3.org/2008/05/skos-xl#";
const TYPE: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
const DEPRECATED: &str = "http://www.w3.org/2002/07/owl#deprecated";
/// For the relative IRIs of a file that names no base.
const BASE: &str = "file:///";

fn is_rdf_xml(head: &str) -> bool {
    head.trim_start().starts_with('<') && head.contains(":RDF")
}

pub(super) fn is_skos(path: &Path, head: &str) -> bool {
    matches!(&*extension(path), "ttl" | "nt") || is_rdf_xml(head) || head.contains(&format!("<{SKOS}"))
}

/// The triples that matter, of all files read so far.
#[derive(Default)]
pub(super) struct Scheme {
    /// The subject, the property's name within SKOS, and the object's IRI or text with its language.
    facts: Vec<(String, String, String, String)>,
}

impl Scheme {
    pub fn read(&mut self, path: &Path, head: &str) -> Result<()> {
        let (text, before) = (open_text(path)?, self.facts.len());
        if is_rdf_xml(head) {
            let parser = oxrdfxml::RdfXmlParser::new().lenient().with_base_iri(BASE).expect("the base is an IRI");
            parser
                .for_reader(text)
                .try_for_each(|triple| triple.map(|it| self.add(it)))
                .map_err(|cause| Error::bad_file(path, cause))?;
        } else {
            let parser = oxttl::TurtleParser::new().lenient().with_base_iri(BASE).expect("the base is an IRI");
            parser.for_reader(text).try_for_each(|triple| triple.map(|it| self.add(it))).map_err(
                |cause| match cause {
                    oxttl::TurtleParseError::Syntax(cause) => {
                        Error::bad_line(path, cause.location().start.line + 1, cause.message())
                    }
                    cause => Error::bad_file(path, cause),
                },
            )?;
        }
        if self.facts[before..].iter().all(|fact| fact.1 == "deprecated") {
            return Err(Error::bad_file(
                path,
                "the RDF has no SKOS in it; convert an OWL ontology to OBO, with `robot convert` say",
            ));
        }
        Ok(())
    }

    fn add(&mut self, Triple { subject, predicate, object }: Triple) {
        let (object, language) = match object {
            Term::Literal(text) => (text.value().to_owned(), text.language().unwrap_or_default().to_lowercase()),
            Term::NamedNode(iri) => (iri.into_string(), String::new()),
            blank => (blank.to_string(), String::new()),
        };
        let property = match predicate.as_str() {
            TYPE => object.strip_prefix(SKOS).filter(|class| *class != "Concept").map(|_| "other"),
            DEPRECATED => (object == "true").then_some("deprecated"),
            iri => iri.strip_prefix(SKOS).or_else(|| iri.strip_prefix(SKOS_XL)),
        };
        let subject = match subject {
            NamedOrBlankNode::NamedNode(iri) => iri.into_string(),
            blank => blank.to_string(),
        };
        self.facts.extend(property.map(|property| (subject, property.to_owned(), object, language)));
    }

    /// With a `language`, only its labels and those of no language are kept.
    pub fn add_to(self, ontology: &mut Ontology, language: Option<&str>, notes: &mut Vec<String>) -> Result<()> {
        let primary = |tag: &str| tag.split('-').next().unwrap_or_default().to_lowercase();
        let labels =
            self.facts.iter().filter(|fact| matches!(&*fact.1, "prefLabel" | "literalForm") && !fact.3.is_empty());
        let languages = Vec::from_iter(BTreeSet::from_iter(labels.map(|fact| primary(&fact.3))));
        let listed = languages.join(", ");
        match language.map(primary) {
            Some(language) if !languages.is_empty() && !languages.contains(&language) => {
                return Err(Error::Failed(format!("the resource has no words in `{language}`, only in: {listed}")));
            }
            None if languages.len() > 1 => notes.push(format!(
                "the resource mixes languages ({listed}); choose the corpus's with --set wordnet_synsets.language=CODE"
            )),
            _ => {}
        }
        let is_chosen = |tag: &str| tag.is_empty() || language.is_none_or(|language| primary(language) == primary(tag));
        // In SKOS-XL a label is a resource, whose text is its literal form.
        let forms = self.facts.iter().filter(|fact| fact.1 == "literalForm");
        let forms = BTreeMap::from_iter(forms.map(|(label, _, text, tag)| (label, (text, tag))));
        let mut concepts = BTreeMap::<&String, Concept>::new();
        for (subject, property, object, tag) in &self.facts {
            let (text, tag) = forms.get(object).copied().unwrap_or((object, tag));
            let concept = concepts.entry(if property == "narrower" { object } else { subject }).or_default();
            match &**property {
                "prefLabel" if is_chosen(tag) => concept.names.insert(0, text.clone()),
                "altLabel" | "hiddenLabel" if is_chosen(tag) => concept.names.push(text.clone()),
                "definition" if is_chosen(tag) && concept.definition.is_empty() => concept.definition.clone_from(text),
                "broader" => concept.parents.push(object.clone()),
                "narrower" => concept.parents.push(subject.clone()),
                "related" => concept.related.push(object.clone()),
                // A scheme and a collection have labels too.
                "other" | "deprecated" | "literalForm" => concept.is_obsolete = true,
                _ => {}
            }
        }
        concepts.into_iter().for_each(|(id, concept)| ontology.add(id.clone(), concept));
        Ok(())
    }
}
