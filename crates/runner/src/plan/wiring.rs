//! Connects a pipeline's stages by the names of their tables.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_table::Schema;

use crate::recipe::Recipe;
use crate::spec::StageSpec;
use crate::suggest::unknown;
use crate::{Catalogue, Declared, Input, Registered, Source, StageRecord, Values, digest};

/// The kind that reads a table which the user supplies, and its one input.
pub const IMPORT: (&str, &str) = ("import", "files");

/// An input of a kind, with the pipeline's name for it.
#[derive(Clone)]
pub struct Binding {
    pub input: Input,
    pub name: String,
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub kind: &'static Registered,
    pub settings: Values,
    pub seeded: bool,
    pub inputs: Vec<Binding>,
    /// The pipeline's name for each output. The kind's own name is the schema's.
    pub outputs: Vec<(String, &'static Schema)>,
    /// For a stage that is not run but taken from another build.
    pub lent: Option<StageRecord>,
}

impl Node {
    fn new(stage: &StageSpec, catalogue: &Catalogue, folder: &Path) -> Result<Self> {
        let (name, kind) = (&stage.name, catalogue.kind(&stage.kind)?);
        let declared =
            (kind.declare)(&stage.settings, folder).map_err(|cause| Error::Usage(format!("{name}: {cause}")))?;
        let names_main_table = declared.is_none() && name != kind.name;
        let Declared { inputs, outputs, seeded } = declared.map_or_else(|| constants(kind, stage, catalogue), Ok)?;
        let own_inputs: Vec<&str> = inputs.iter().map(|input| input.name).collect();
        let own_outputs: Vec<&str> = outputs.iter().map(|schema| schema.name.as_str()).collect();
        for (what, renames, known) in [("input", &stage.inputs, &own_inputs), ("output", &stage.outputs, &own_outputs)]
        {
            if let Some(key) = renames.keys().find(|key| !known.contains(&key.as_str())) {
                return Err(unknown(&format!("`{name}` {what}"), key, known));
            }
        }
        stage.outputs.values().chain([name]).map(String::as_str).chain(own_outputs).try_for_each(check_name)?;
        let bind =
            |input: Input| Binding { input, name: stage.inputs.get(input.name).map_or(input.name, |to| to).into() };
        let output = |(index, schema): (usize, &'static Schema)| {
            let default = if index == 0 && names_main_table { name } else { &schema.name };
            (stage.outputs.get(&schema.name).unwrap_or(default).clone(), schema)
        };
        let (inputs, outputs) =
            (inputs.into_iter().map(bind).collect(), outputs.into_iter().enumerate().map(output).collect());
        Ok(Self { name: name.clone(), kind, settings: stage.settings.clone(), seeded, inputs, outputs, lent: None })
    }

    pub fn recipe(&self, seed: u64, hash_of: impl Fn(&Binding) -> String) -> Recipe {
        if let Some(lent) = &self.lent {
            return lent.recipe.clone();
        }
        let layout = |schema: &'static Schema| {
            (&schema.name, schema.columns.iter().map(|column| (&column.name, column.kind)).collect::<Vec<_>>())
        };
        Recipe {
            kind: self.kind.name.to_owned(),
            version: self.kind.version,
            schemas: digest::of_value(&self.outputs.iter().map(|output| layout(output.1)).collect::<Vec<_>>()),
            settings: self.settings.clone(),
            seed: self.seeded.then_some(seed),
            inputs: self.inputs.iter().map(|binding| (binding.input.name.to_owned(), hash_of(binding))).collect(),
        }
    }

    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.outputs.iter().map(|(table, _)| table.as_str())
    }

    pub fn makes(&self, table: &str) -> bool {
        self.tables().any(|own| own == table)
    }

    /// Whether it stands for a table that the user supplies.
    pub fn reads_supplied_files(&self) -> bool {
        self.inputs.iter().any(|binding| binding.input.name == IMPORT.1)
    }

    pub fn reads(&self, source: Source) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter(move |binding| binding.input.source == source).map(|binding| binding.name.as_str())
    }
}

fn constants(kind: &Registered, stage: &StageSpec, catalogue: &Catalogue) -> Result<Declared> {
    let names = if kind.outputs.is_empty() { &[stage.name.as_str()] } else { kind.outputs };
    let schema = |name: &&str| {
        catalogue.schema(name).ok_or_else(|| unknown("table", name, catalogue.schemas.iter().map(|all| &all.name)))
    };
    Ok(Declared {
        inputs: (kind.inputs)(&stage.settings).map_err(Error::Usage)?,
        outputs: names.iter().map(schema).collect::<Result<_>>()?,
        seeded: kind.seeded,
    })
}

/// The stages, each after those that it reads and otherwise in the file's order.
pub fn wire(stages: &[StageSpec], catalogue: &Catalogue, folder: &Path) -> Result<Vec<Node>> {
    let mut waiting = stages.iter().map(|stage| Node::new(stage, catalogue, folder)).collect::<Result<Vec<_>>>()?;
    waiting.iter().try_for_each(|node| check_tables(node, &waiting, catalogue))?;
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|node| awaited(node, &waiting).is_none());
        ordered.push(waiting.remove(ready.ok_or_else(|| cycle(&waiting))?));
    }
    Ok(ordered)
}

/// Names become folders, and tables in SQL.
fn check_name(name: &str) -> Result<()> {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
        return Ok(());
    }
    Err(Error::Usage(format!("`{name}` cannot name a stage or a table: use letters, digits, `_` and `-`")))
}

fn check_tables(node: &Node, all: &[Node], catalogue: &Catalogue) -> Result<()> {
    let makers = |table| {
        all.iter()
            .flat_map(|maker| maker.outputs.iter().map(move |made| (maker, made)))
            .filter(move |(_, made)| made.0 == table)
    };
    for (table, schema) in &node.outputs {
        if let Some((other, _)) = makers(table.as_str()).nth(1) {
            return Err(Error::Usage(format!(
                "`{}` and `{}` both make the table `{table}`; rename one with `outputs = {{ {} = \"NAME\" }}`",
                node.name, other.name, schema.name
            )));
        }
    }
    for Binding { input, name } in node.inputs.iter().filter(|binding| binding.input.source == Source::Table) {
        let expected = catalogue.schema(input.name).map(|schema| &schema.name);
        if let Some((_, (_, found))) = makers(name).find(|(_, made)| expected.is_some_and(|own| *own != made.1.name)) {
            let (stage, own, found) = (&node.name, input.name, &found.name);
            return Err(Error::Usage(format!("`{stage}` reads a `{own}` table, but `{name}` is a `{found}` table")));
        }
    }
    Ok(())
}

fn awaited<'a>(node: &Node, waiting: &'a [Node]) -> Option<&'a Node> {
    waiting.iter().find(|maker| node.reads(Source::Table).any(|table| maker.makes(table)))
}

/// Every one of `waiting` awaits another, so following them comes round.
fn cycle(waiting: &[Node]) -> Error {
    let chain = std::iter::successors(waiting.first(), |node| awaited(node, waiting));
    let mut names = chain.map(|node| node.name.as_str()).skip(waiting.len());
    let first = names.next().expect("the chain has no end");
    let round: Vec<&str> = [first].into_iter().chain(names.take_while(|&name| name != first)).chain([first]).collect();
    Error::Usage(format!("the pipeline has a cycle: {}", round.join(" needs ")))
}
