//! A field's own ontology or thesaurus, in OBO or SKOS, as a lexical resource of nouns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result, Set};
use sensemill_text::Pos;

use super::plain::squeeze;
use super::{obo, skos};
use crate::formats::input::read_head;
use crate::wordnet::{Draft, HYPERNYM, SenseEntry};

#[derive(Default)]
pub(super) struct Concept {
    /// The preferred one first.
    pub names: Vec<String>,
    pub definition: String,
    pub parents: Vec<String>,
    pub related: Vec<String>,
    pub is_obsolete: bool,
}

#[derive(Default)]
pub(super) struct Ontology(BTreeMap<String, Concept>);

impl Ontology {
    /// Ontologies import each other's terms, so one may come several times.
    pub fn add(&mut self, id: String, mut concept: Concept) {
        let known = self.0.entry(id).or_default();
        known.names.append(&mut concept.names);
        known.parents.append(&mut concept.parents);
        known.related.append(&mut concept.related);
        known.is_obsolete |= concept.is_obsolete;
        if known.definition.is_empty() {
            known.definition = concept.definition;
        }
    }
}

pub(super) fn is_ontology(path: &Path) -> Result<bool> {
    let head = read_head(path)?;
    Ok(obo::is_obo(&head) || skos::is_skos(path, &head))
}

/// Reads those of `files` that are ontologies, and gives the others.
pub(super) fn read(
    files: &[PathBuf],
    language: Option<&str>,
    draft: &mut Draft,
    notes: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let (mut ontology, mut scheme, mut others) = (Ontology::default(), skos::Scheme::default(), Vec::new());
    for path in files {
        match read_head(path)? {
            head if obo::is_obo(&head) => obo::read(path, &mut ontology)?,
            head if skos::is_skos(path, &head) => scheme.read(path, &head)?,
            _ => others.push(path.clone()),
        }
    }
    scheme.add_to(&mut ontology, language, notes)?;
    for (id, concept) in ontology.0.iter().filter(|(id, concept)| !concept.is_obsolete && !id.is_empty()) {
        let (synset, mut seen) = (draft.mention(id), Set::default());
        draft.define(synset, Pos::Noun, &squeeze(&concept.definition)).map_err(Error::Failed)?;
        for form in concept
            .names
            .iter()
            .map(|name| squeeze(name))
            .filter(|name| !name.is_empty() && seen.insert(name.to_lowercase()))
        {
            draft.add_sense(synset, SenseEntry { form: &form, ..Default::default() });
        }
        for (relation, targets) in [(HYPERNYM, &concept.parents), ("also", &concept.related)] {
            for target in targets {
                let target = draft.mention(target);
                draft.relate(synset, relation, target);
            }
        }
    }
    Ok(others)
}
