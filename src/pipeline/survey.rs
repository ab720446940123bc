//! Compares a plan with a folder, changing nothing: which stages are fresh, and why the others are not.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use super::digest::Hashes;
use super::plan::{Binding, Node, Plan};
use super::recipe::Recipe;
use super::shelf::{Entry, Record, Shelf};
use super::store::{self, CACHE, STORE};
use super::{Build, InputFile, Manifest, Options, Registered, Request, Source, Spec, Usage, inputs};
use crate::base::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Published, and up to date.
    Fresh,
    /// Would run, unless what it reads is rebuilt to the same rows.
    Stale,
    /// Not what is published, but found in the cache.
    Cached,
    /// Ran in this run.
    Built,
    /// Was published, and is not now, as a partial run left it stale.
    Withdrawn,
    /// No run has asked for it.
    Unbuilt,
    Skipped,
}

#[derive(Clone, Serialize)]
pub struct StageReport {
    pub name: String,
    pub state: State,
    pub reason: String,
    /// Of the main table.
    pub rows: Option<u64>,
    /// Of all its tables.
    pub bytes: Option<u64>,
    /// Of the run that built it.
    #[serde(flatten)]
    pub usage: Option<Usage>,
    pub counts: BTreeMap<String, u64>,
    pub notes: Vec<String>,
    /// The keyed tasks that this run took from the cache.
    pub reused_tasks: usize,
}

impl StageReport {
    pub(super) fn new(node: &Node, state: State, reason: String, record: Option<&Record>) -> Self {
        let main = record.and_then(|record| record.outputs.get(&node.outputs.first()?.1.name));
        Self {
            name: node.name.clone(),
            state,
            reason,
            rows: main.map(|parts| parts.iter().map(|part| part.rows).sum()),
            bytes: record.map(|record| record.parts().map(|part| part.bytes).sum()),
            usage: record.map(|record| record.usage),
            counts: record.map(|record| record.counts.clone()).unwrap_or_default(),
            notes: record.map(|record| record.notes.clone()).unwrap_or_default(),
            reused_tasks: 0,
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    pub stages: Vec<StageReport>,
    /// Of the whole run, if there was one.
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

impl Report {
    pub(super) fn new(plan: &Plan, mut stages: Vec<StageReport>, usage: Option<Usage>) -> Self {
        stages.extend(plan.skipped.iter().map(|(node, why)| StageReport::new(node, State::Skipped, why.clone(), None)));
        Self { stages, usage }
    }
}

pub(super) type Files = BTreeMap<String, Vec<InputFile>>;

pub(super) fn find_files(plan: &Plan, hashes: &Hashes) -> Result<Files> {
    plan.files.iter().map(|(name, given)| Ok((name.clone(), inputs::find(given, hashes)?))).collect()
}

/// A plan beside the build that it would replace.
pub(super) struct Comparison<'a> {
    pub plan: &'a Plan,
    pub files: &'a Files,
    pub folder: &'a Path,
    pub previous: Option<&'a Manifest>,
    pub hashes: &'a Hashes,
}

/// The entry of each node, where it is known.
pub(super) type Entries = [Option<Entry>];

impl Comparison<'_> {
    /// A table that is yet to be made has an empty hash, which no entry has.
    pub fn recipe(&self, node: usize, entries: &Entries) -> Recipe {
        Recipe::new(&self.plan.nodes[node], self.plan.seed, |binding| match binding.input.source {
            Source::Files => inputs::fingerprint(&self.files[&binding.name]),
            Source::Table => {
                self.source(binding, entries).map(|(entry, own)| entry.record.table_hash(own)).unwrap_or_default()
            }
        })
    }

    /// The entry that holds an input table, and the table's name there.
    pub fn source<'e>(&self, binding: &Binding, entries: &'e Entries) -> Option<(&'e Entry, &'static str)> {
        let maker = self.plan.maker(&binding.name)?;
        let (_, schema) = self.plan.nodes[maker].outputs.iter().find(|(table, _)| *table == binding.name)?;
        Some((entries[maker].as_ref()?, &schema.name))
    }

    pub fn lent_entry(&self, node: usize) -> Result<Option<Entry>> {
        let node = &self.plan.nodes[node];
        let Some((stage, lender)) = node.lent.as_ref().zip(self.plan.lender.as_ref()) else { return Ok(None) };
        let whole = lender.shelf().entry(&stage.entry).filter(|entry| entry.damage(self.hashes).is_none());
        whole
            .map(Some)
            .ok_or_else(|| Error::bad_file(lender.folder(), format!("`{}` was changed by hand; rebuild it", node.name)))
    }

    pub fn is_published(&self, node: usize, entry: &Entry) -> bool {
        let node = &self.plan.nodes[node];
        let place = |own: &str| Some(entry.id.join(own));
        let is_linked = |table: &str| self.folder.join(table).exists();
        self.previous.is_some_and(|previous| {
            node.outputs
                .iter()
                .all(|(table, schema)| previous.place_of(table) == place(&schema.name) && is_linked(table))
        })
    }

    pub fn was_built(&self, node: usize) -> bool {
        let name = &self.plan.nodes[node].name;
        self.previous.is_some_and(|previous| previous.stages.contains_key(name) || previous.withdrawn.contains(name))
    }

    /// Why what is published is not what the recipe asks for.
    pub fn reason(&self, index: usize, recipe: &Recipe) -> String {
        let node = &self.plan.nodes[index];
        let Some((previous, old)) =
            self.previous.and_then(|previous| Some((previous, previous.stages.get(&node.name)?)))
        else {
            return if self.was_built(index) { "a partial run withdrew it" } else { "not built yet" }.into();
        };
        let changes = recipe.changes(&old.recipe, |own| {
            let Binding { input, name } = node.inputs.iter().find(|binding| binding.input.name == own)?;
            Some(match input.source {
                Source::Files => file_changes(name, previous.inputs.get(name)?, &self.files[name]),
                Source::Table if recipe.inputs[own].is_empty() => format!("{name} is stale"),
                Source::Table => format!("{name} changed"),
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
    let describe = |(what, paths): (&str, BTreeSet<std::path::PathBuf>)| {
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

/// What a run would do. With no `options`, the state of what has been built.
pub fn survey(
    request: &Request,
    spec: Spec,
    kinds: &'static [Registered],
    folder: &Path,
    options: Option<&Options>,
) -> Result<Report> {
    let plan = Plan::new(request, spec, kinds)?;
    let named = options.map_or(Ok(BTreeSet::new()), |options| plan.select(&options.targets))?;
    let wanted = plan.with_upstream(named.clone());
    let (build, hashes) = (Build::find(folder)?, store::remembered_hashes(folder));
    let (files, previous) = (find_files(&plan, &hashes)?, build.as_ref().map(Build::manifest));
    let comparison = Comparison { plan: &plan, files: &files, folder, previous, hashes: &hashes };
    let cache = options.and_then(|options| Some(options.cache.as_ref()?.join(CACHE)));
    let shelves: Vec<Shelf> = [folder.join(STORE)].into_iter().chain(cache).map(|root| Shelf { root }).collect();
    let (mut entries, mut stages) = (vec![None; plan.nodes.len()], Vec::new());
    for (index, node) in plan.nodes.iter().enumerate() {
        let recipe = comparison.recipe(index, &entries);
        let is_forced = options.is_some_and(|options| options.force) && named.contains(&index);
        let found = || shelves.iter().filter(|_| !is_forced).find_map(|shelf| shelf.find(&recipe.key(), &hashes));
        entries[index] = comparison.lent_entry(index)?.or_else(found);
        let published = previous.and_then(|previous| shelves[0].entry(&previous.stages.get(&node.name)?.entry));
        let state = match &entries[index] {
            Some(entry) if comparison.is_published(index, entry) => State::Fresh,
            _ if !wanted.contains(&index) && !comparison.was_built(index) => State::Unbuilt,
            Some(_) => State::Cached,
            None if wanted.contains(&index) || (options.is_none() && published.is_some()) => State::Stale,
            None => State::Withdrawn,
        };
        let reason = if state == State::Fresh { String::new() } else { comparison.reason(index, &recipe) };
        stages.push(StageReport::new(node, state, reason, published.as_ref().map(|entry| &entry.record)));
    }
    Ok(Report::new(&plan, stages, None))
}
