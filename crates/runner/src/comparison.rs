//! What a plan asks for beside what a folder has, for a run and for a survey alike.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sensemill_base::Result;

use super::digest::{self, Hashes};
use super::inputs::{self, Files};
use super::layout::STORE;
use super::plan::{Binding, Node, Plan};
use super::recipe::Recipe;
use super::shelf::{Entry, Shelf};
use super::{Input, InputFile, Source};

pub struct Comparison<'a> {
    pub plan: &'a Plan,
    pub files: &'a Files,
    pub folder: &'a Path,
    pub hashes: &'a Hashes,
}

/// The entry of each node, where it is known.
pub type Entries = [Option<Entry>];

impl Comparison<'_> {
    /// A table that is yet to be made has an empty hash, which no entry has.
    pub fn recipe(&self, node: usize, entries: &Entries) -> Recipe {
        let node = &self.plan.nodes[node];
        let recipe = node.recipe(self.plan.seed, |binding| match binding.input.source {
            Source::Files => inputs::fingerprint(&self.files[&binding.name], binding.input.reads_names),
            Source::Table => {
                self.source(binding, entries).map(|(entry, own)| entry.record.table_hash(own)).unwrap_or_default()
            }
            Source::Build(tables) => {
                let all = &self.plan.builds[&binding.name].manifest().tables;
                digest::of_value(
                    &tables.iter().map(|&table| all.get(table).map(|found| &found.checksum)).collect::<Vec<_>>(),
                )
            }
            Source::Previous => self.plan.ancestors(node)[0].version.table.checksum.clone(),
        });
        self.unchanged_but_for_itself(node, &recipe).unwrap_or(recipe)
    }

    /// A stage that reads the build it belongs to would be stale after every run, so that alone does not count. Nor
    /// does it for the table that the published one took its ids from, so that going back finds that.
    fn unchanged_but_for_itself(&self, node: &Node, recipe: &Recipe) -> Option<Recipe> {
        let (own, ancestors) = (self.plan.replaced.as_ref()?, self.plan.ancestors(node));
        let [given, kept] = [true, false]
            .map(|is_given| ancestors.iter().find(|it| it.is_given == is_given).map(|it| &it.version.table.checksum));
        let is_own = |binding: &&Binding| match binding.input.source {
            Source::Previous => given.is_none() || given == kept,
            _ => self.plan.builds.get(&binding.name).is_some_and(|build| build.folder() == own.folder()),
        };
        let mut ignored: Vec<&str> = node.inputs.iter().filter(is_own).map(|binding| binding.input.name).collect();
        ignored.extend(ancestors.is_empty().then_some(Input::PREVIOUS.name));
        let rest = |recipe: &Recipe| {
            let mut rest = recipe.clone();
            rest.inputs.retain(|name, _| !ignored.contains(&name.as_str()));
            rest
        };
        let earlier = ancestors.iter().filter(|it| !it.is_given).map(|it| &it.version.stage);
        let on_shelf = earlier.filter(|stage| own.shelf().entry(&stage.entry).is_some());
        let mut stages = own.manifest().stages.get(&node.name).into_iter().chain(on_shelf);
        stages.find(|old| rest(&old.recipe) == rest(recipe)).map(|old| old.recipe.clone())
    }

    /// The entry that holds an input table, and the table's name there.
    pub fn source<'e>(&self, binding: &Binding, entries: &'e Entries) -> Option<(&'e Entry, &'static str)> {
        let maker = self.plan.maker(&binding.name)?;
        let (_, schema) = self.plan.nodes[maker].outputs.iter().find(|(table, _)| *table == binding.name)?;
        Some((entries[maker].as_ref()?, &schema.name))
    }

    pub fn lent_entry(&self, node: usize) -> Result<Option<Entry>> {
        let node = &self.plan.nodes[node];
        let lent = self.plan.lender().zip(node.lent.as_ref());
        lent.map(|(lender, stage)| lender.whole_entry(&node.name, stage, self.hashes)).transpose()
    }

    pub fn is_published(&self, node: usize, entry: &Entry) -> bool {
        let node = &self.plan.nodes[node];
        let place = |own: &str| Some(entry.id.join(own));
        let is_linked = |table: &str| self.folder.join(table).exists();
        self.plan.previous().is_some_and(|previous| {
            node.outputs
                .iter()
                .all(|(table, schema)| previous.place_of(table) == place(&schema.name) && is_linked(table))
        })
    }

    pub fn was_built(&self, node: usize) -> bool {
        let name = &self.plan.nodes[node].name;
        self.plan
            .previous()
            .is_some_and(|previous| previous.stages.contains_key(name) || previous.withdrawn.contains(name))
    }

    /// Why what is published is not what the recipe asks for.
    pub fn reason(&self, index: usize, recipe: &Recipe) -> String {
        let node = &self.plan.nodes[index];
        let Some((previous, old)) =
            self.plan.previous().and_then(|previous| Some((previous, previous.stages.get(&node.name)?)))
        else {
            return if self.was_built(index) { "a partial run withdrew it" } else { "new in this folder" }.into();
        };
        // The folder's own ids are no reason to run.
        let [mut recipe, mut was] = [recipe.clone(), old.recipe.clone()];
        if !self.plan.ancestors(node).iter().any(|ancestor| ancestor.is_given) {
            [&mut recipe, &mut was].into_iter().for_each(|recipe| _ = recipe.inputs.remove(Input::PREVIOUS.name));
        }
        let changes = recipe.changes(&was, |own| {
            let Binding { input, name } = node.inputs.iter().find(|binding| binding.input.name == own)?;
            Some(match input.source {
                Source::Files
                    if input.reads_names && is_only_renamed(previous.inputs.get(name)?, &self.files[name]) =>
                {
                    format!("{name}: files were renamed")
                }
                Source::Files => file_changes(name, previous.inputs.get(name)?, &self.files[name]),
                Source::Table if recipe.inputs[own].is_empty() => format!("{name} is stale"),
                Source::Table | Source::Build(_) | Source::Previous => format!("{name} changed"),
            })
        });
        if !changes.is_empty() {
            return changes.join("; ");
        }
        let entry = Shelf { root: self.folder.join(STORE) }.entry(&old.entry);
        let damage = entry.map_or(Some("its files were deleted".into()), |entry| entry.damage(self.hashes));
        let unlinked = || node.tables().find(|table| !self.folder.join(table).exists());
        damage.or_else(|| unlinked().map(|table| format!("{table} is missing"))).unwrap_or("it was forced".into())
    }
}

fn is_only_renamed(old: &[InputFile], new: &[InputFile]) -> bool {
    old.iter().map(|file| &file.hash).eq(new.iter().map(|file| &file.hash))
}

fn file_changes(input: &str, old: &[InputFile], new: &[InputFile]) -> String {
    let only_in = |these: &[InputFile], those: &[InputFile]| {
        let mut others: BTreeMap<_, usize> = BTreeMap::new();
        those.iter().for_each(|file| *others.entry((file.hash.clone(), file.extensions())).or_default() += 1);
        let mut is_matched = |file: &InputFile| {
            others
                .get_mut(&(file.hash.clone(), file.extensions()))
                .filter(|left| **left > 0)
                .map(|left| *left -= 1)
                .is_some()
        };
        these.iter().filter(|file| !is_matched(file)).map(|file| file.path.clone()).collect::<BTreeSet<_>>()
    };
    let (gone, come) = (only_in(old, new), only_in(new, old));
    let describe = |(what, paths): (&str, BTreeSet<PathBuf>)| {
        let first = paths.first()?.file_name()?.display();
        Some(if paths.len() == 1 {
            format!("{first} {what}")
        } else {
            format!("{first} and {} more {what}", paths.len() - 1)
        })
    };
    let groups = [("changed", &come & &gone), ("added", &come - &gone), ("removed", &gone - &come)];
    let details: Vec<String> = groups.into_iter().filter_map(describe).collect();
    if details.is_empty() { format!("{input} changed") } else { format!("{input}: {}", details.join(", ")) }
}
