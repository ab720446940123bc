//! What `--input` brings in besides plain files: tables, and other builds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_table::Schema;

use super::wiring::{Binding, IMPORT, Node};
use crate::request::LENDER;
use crate::suggest::unknown;
use crate::{Build, Catalogue, Input, Request, Source};

fn build_inputs(declared: &[Node]) -> impl Iterator<Item = &str> {
    let builds = declared
        .iter()
        .flat_map(|node| &node.inputs)
        .filter(|binding| matches!(binding.input.source, Source::Build(_) | Source::Previous));
    builds.map(|binding| binding.name.as_str()).chain([LENDER])
}

/// An input that names the output folder is absent until that holds a build, so one command serves from the first run.
pub fn open_build(request: &Request, input: &str, own: &Path) -> Result<Option<Build>> {
    match request.inputs.get(input).map(Vec::as_slice) {
        None => Ok(None),
        Some([folder]) if std::path::absolute(own).is_ok_and(|own| own == *folder) => Build::find(folder),
        Some([folder]) => Build::open(folder).map(Some),
        Some(_) => Err(Error::Usage(format!("--input {input}=DIR takes one folder"))),
    }
}

/// All but the lender's.
pub fn open_builds(request: &Request, declared: &[Node], own: &Path) -> Result<BTreeMap<String, Build>> {
    let mut builds = BTreeMap::new();
    for name in build_inputs(declared).filter(|&name| name != LENDER).collect::<BTreeSet<_>>() {
        builds.extend(open_build(request, name, own)?.map(|build| (name.to_owned(), build)));
    }
    Ok(builds)
}

/// A stage for each table that the user supplies.
pub fn imports(request: &Request, declared: &[Node], catalogue: &Catalogue) -> Result<Vec<Node>> {
    let files: BTreeSet<&str> =
        declared.iter().flat_map(|node| node.reads(Source::Files)).chain(build_inputs(declared)).collect();
    let read = declared.iter().flat_map(|node| &node.inputs).filter(|binding| binding.input.source == Source::Table);
    let read = read.filter_map(|binding| Some((&*binding.name, catalogue.schema(binding.input.name)?)));
    let made = declared.iter().flat_map(|node| &node.outputs).map(|(table, schema)| (&**table, *schema));
    let tables: BTreeMap<&str, &'static Schema> = read.chain(made).collect();
    let import = |name: &String| {
        let schema = tables.get(&**name).ok_or_else(|| unknown("input", name, files.iter().chain(tables.keys())))?;
        let kind = catalogue.kind(IMPORT.0)?;
        let inputs = vec![Binding { input: Input::files(IMPORT.1), name: name.clone() }];
        if let Some(own) = declared.iter().find(|node| node.kind.imports && node.outputs[0].0 == *name) {
            return Ok(Node { inputs, ..own.clone() });
        }
        Ok(Node {
            name: name.clone(),
            kind,
            settings: (kind.resolve)(&BTreeMap::new()).map_err(Error::Failed)?,
            inputs,
            outputs: vec![(name.clone(), *schema)],
            seeded: kind.seeded,
            lent: None,
        })
    };
    request.inputs.keys().filter(|name| !files.contains(name.as_str())).map(import).collect()
}

/// The stages that supplied tables replace, and those that only fed them, each with the reason.
pub fn superfluous(declared: &[Node], imports: &[Node]) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for node in declared.iter().rev() {
        let reads_it = |other: &&Node| other.reads(Source::Table).any(|table| node.makes(table));
        let readers: Vec<&Node> = declared.iter().filter(reads_it).collect();
        if let Some(import) = imports.iter().find(|import| node.makes(&import.name) || node.name == import.name) {
            found.insert(node.name.clone(), format!("is replaced by --input {}", import.name));
        } else if !readers.is_empty() && readers.iter().all(|reader| found.contains_key(&reader.name)) {
            found.insert(node.name.clone(), "only feeds tables that are supplied".into());
        }
    }
    found
}
