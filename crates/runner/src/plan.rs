//! Which stages a request means, what each reads, and in which order they can run.

mod supplied;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use sensemill_table::Schema;
pub use wiring::{Binding, Node};

use self::supplied::{imports, open_builds, superfluous};
use super::spec::{self, StageSpec};
use super::suggest::unknown;
use super::{Build, Registered, Request, Source, Spec};

/// The kind that reads a table which the user supplies, and its one input.
const IMPORT: (&str, &str) = ("import", "files");
/// The input that names another build, which lends the tables that this one cannot make.
const LENDER: &str = "lexicon";
const DEFAULT_SEED: u64 = 0;

pub struct Plan {
    pub spec: Spec,
    /// The pipeline file's folder.
    pub base: PathBuf,
    pub seed: u64,
    /// Each comes after those that it reads.
    pub nodes: Vec<Node>,
    /// Stages that cannot run or need not, each with the reason.
    pub skipped: Vec<(Node, String)>,
    /// The inputs that some node reads as files.
    pub files: BTreeMap<String, Vec<PathBuf>>,
    /// The inputs that are builds.
    pub builds: BTreeMap<String, Build>,
    /// The stages that are built on request, and that the folder has never been asked for.
    unasked: BTreeSet<String>,
}

impl Plan {
    pub const NEEDS_CORPUS: &str = "needs a corpus: pass --corpus PATH";

    pub fn new(request: &Request, spec: Spec, kinds: &'static [Registered], folder: &Path) -> Result<Self> {
        let spec = spec.resolve(&request.settings, kinds)?;
        let base = Path::new(&request.pipeline)
            .parent()
            .filter(|base| base.is_absolute())
            .unwrap_or(Path::new("."))
            .to_owned();
        let declared = wiring::wire(&spec.stages, kinds, &base)?;
        let builds = open_builds(request, &declared, folder)?;
        let (seed, nodes) = (request.seed.unwrap_or(DEFAULT_SEED), imports(request, &declared, kinds)?);
        let unasked = unasked(&spec, folder)?;
        let mut plan = Self { spec, base, seed, nodes, skipped: Vec::new(), files: BTreeMap::new(), builds, unasked };
        let superfluous = superfluous(&declared, &plan.nodes);
        for node in declared.iter().cloned() {
            match superfluous.get(&node.name) {
                Some(_) if plan.nodes.iter().any(|import| import.name == node.name) => {}
                Some(reason) => plan.skipped.push((node, reason.clone())),
                None => plan.add(node, request, &declared, kinds)?,
            }
        }
        let bindings = plan.nodes.iter().flat_map(|node| &node.inputs);
        for Binding { input, name } in bindings.filter(|binding| binding.input.source == Source::Files) {
            let given = request.inputs.get(name).cloned();
            let paths = given.unwrap_or_else(|| vec![plan.base.join(name).components().collect()]);
            let companions = paths.iter().filter_map(|path| (input.companion)(path)).collect();
            plan.files.insert(name.clone(), [paths, companions].concat());
        }
        if plan.nodes.is_empty() {
            let reason = plan
                .skipped
                .first()
                .map_or("the pipeline has no stages".into(), |(node, reason)| format!("`{}` {reason}", node.name));
            return Err(Error::Usage(format!("nothing can be built: {reason}")));
        }
        Ok(plan)
    }

    pub fn lender(&self) -> Option<&Build> {
        self.builds.get(LENDER)
    }

    pub fn has_supplied_tables(&self) -> bool {
        self.nodes.iter().any(|node| node.reads_supplied_files() || node.lent.is_some())
    }

    pub fn maker(&self, table: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.makes(table))
    }

    /// The nodes that these stages or tables name; if there are none, all that need no asking for.
    pub fn select(&self, names: &[String]) -> Result<BTreeSet<usize>> {
        if names.is_empty() {
            let is_wanted = |node: &Node| node.reads_supplied_files() || !self.unasked.contains(&node.name);
            return Ok((0..self.nodes.len()).filter(|&node| is_wanted(&self.nodes[node])).collect());
        }
        let find = |name: &String| {
            if let Some(index) = self.nodes.iter().position(|node| node.name == *name).or_else(|| self.maker(name)) {
                return Ok(index);
            }
            let every = self.nodes.iter().chain(self.skipped.iter().map(|(node, _)| node));
            Err(match self.skipped.iter().find(|(node, _)| node.name == *name || node.makes(name)) {
                Some((_, reason)) => Error::Usage(format!("`{name}` cannot be built: it {reason}")),
                None => unknown("stage or table", name, every.flat_map(|node| node.tables().chain([&*node.name]))),
            })
        };
        names.iter().map(find).collect()
    }

    pub fn makers_for(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].reads(Source::Table).filter_map(|table| self.maker(table))
    }

    /// Adds all that the nodes need.
    pub fn with_upstream(&self, mut nodes: BTreeSet<usize>) -> BTreeSet<usize> {
        for node in (0..self.nodes.len()).rev() {
            if nodes.contains(&node) {
                nodes.extend(self.makers_for(node));
            }
        }
        nodes
    }

    /// Each node's turn for a free thread, from 0. The longest chain goes first, and side branches fill its gaps.
    pub fn priorities(&self) -> Vec<usize> {
        let mut chain = vec![0; self.nodes.len()];
        for node in (0..self.nodes.len()).rev() {
            self.makers_for(node).for_each(|maker| chain[maker] = chain[maker].max(chain[node] + 1));
        }
        let urgency = |node: usize| (chain[node], std::cmp::Reverse(node));
        (0..chain.len()).map(|node| (0..chain.len()).filter(|&other| urgency(other) > urgency(node)).count()).collect()
    }

    /// Adds a stage if its inputs can be had, and otherwise skips it.
    fn add(
        &mut self,
        mut node: Node,
        request: &Request,
        declared: &[Node],
        kinds: &'static [Registered],
    ) -> Result<()> {
        let is_declared = |table: &str| declared.iter().any(|node| node.makes(table));
        let mut is_fragment = false;
        node.inputs.sort_by_key(|binding| binding.input.optional);
        let mut present = Vec::new();
        for binding in &node.inputs {
            let Binding { input, name } = binding;
            let found = match input.source {
                Source::Files => request.inputs.contains_key(name) || name.contains('/'),
                Source::Build(_) => self.builds.contains_key(name),
                // An optional table that the pipeline leaves out stays out, unless it leaves out what is required too.
                Source::Table if input.optional && !is_declared(name) && !is_fragment => self.maker(name).is_some(),
                Source::Table => self.maker(name).is_some() || self.borrow(name, kinds)?,
            };
            is_fragment |= input.source == Source::Table && !input.optional && !is_declared(name);
            if found {
                present.push(binding.clone());
            } else if !input.optional {
                let reason = self.why_missing(binding);
                self.skipped.push((node, reason));
                return Ok(());
            }
        }
        node.inputs = present;
        if !(self.is_as_lent(&node, request) && self.borrow(&node.outputs[0].0, kinds)?) {
            self.nodes.push(node);
        }
        Ok(())
    }

    /// Whether the request asks nothing of a stage but what the lender has: the lender's own settings then stand.
    /// That holds within one built-in pipeline, and for a stage that only serves others on request.
    fn is_as_lent(&self, node: &Node, request: &Request) -> bool {
        let Some(lent) = self.lender().map(|lender| &lender.manifest().request) else { return false };
        let is_set = request.settings.keys().any(|setting| setting.split('.').next() == Some(&node.name));
        let is_seeded = node.seeded && request.seed.is_some();
        // The lender may lack a table that its own settings had no use for.
        let is_untouched = |maker: &Node| maker.lent.is_some() || self.is_as_lent(maker, request);
        let is_lent = |binding: &Binding| {
            binding.input.source == Source::Table
                && self.maker(&binding.name).is_some_and(|maker| is_untouched(&self.nodes[maker]))
        };
        let is_same_pipeline = spec::is_built_in(&request.pipeline) && request.pipeline == lent.pipeline;
        let is_on_request = self.spec.stages.iter().any(|stage| stage.name == node.name && stage.on_request);
        (is_same_pipeline || is_on_request) && !is_set && !is_seeded && node.inputs.iter().all(is_lent)
    }

    /// Takes from the lender the stage that made a table there.
    fn borrow(&mut self, table: &str, kinds: &'static [Registered]) -> Result<bool> {
        let Some(manifest) = self.builds.get(LENDER).map(Build::manifest) else { return Ok(false) };
        let Some(name) = manifest.tables.get(table).map(|table| &table.stage) else { return Ok(false) };
        let stage = &manifest.stages[name];
        let made = manifest.tables.iter().filter(|(_, table)| table.stage == *name);
        let outputs = made.map(|(name, table)| Some((name.clone(), Schema::named(&table.schema)?)));
        let Some(outputs) = outputs.collect::<Option<Vec<_>>>() else { return Ok(false) };
        if self.nodes.iter().any(|node| node.name == *name || outputs.iter().any(|(table, _)| node.makes(table))) {
            return Ok(false);
        }
        let spec = StageSpec { kind: stage.recipe.kind.clone(), ..StageSpec::default() };
        let (kind, settings, lent) = (spec.registered(kinds)?, stage.recipe.settings.clone(), Some(stage.clone()));
        self.skipped.retain(|(node, _)| node.name != *name);
        self.nodes.push(Node { name: name.clone(), kind, settings, seeded: false, inputs: Vec::new(), outputs, lent });
        Ok(self.maker(table).is_some())
    }

    fn why_missing(&self, Binding { input, name }: &Binding) -> String {
        let upstream = self.skipped.iter().find(|(node, _)| node.makes(name)).map(|(_, reason)| reason);
        match (input.source, input.how_to_get, upstream) {
            (Source::Table, _, Some(reason)) if reason.starts_with("needs") => reason.clone(),
            (Source::Table, ..) => format!("needs the table `{name}`: pass --input {name}=PATH"),
            (_, Some(how), _) => format!("needs the input `{name}`: {how}"),
            (Source::Files, ..) if name == "corpus" => Self::NEEDS_CORPUS.into(),
            (Source::Build(_), ..) => format!("needs another build: pass --input {name}=DIR"),
            (Source::Files, ..) => format!("needs the input `{name}`: pass --input {name}=PATH"),
        }
    }
}

fn unasked(spec: &Spec, folder: &Path) -> Result<BTreeSet<String>> {
    let mut names: BTreeSet<String> =
        spec.stages.iter().filter(|stage| stage.on_request).map(|stage| stage.name.clone()).collect();
    if let Some(manifest) = Build::find(folder)?.as_ref().map(Build::manifest) {
        names.retain(|name| !manifest.stages.contains_key(name) && !manifest.withdrawn.contains(name));
    }
    Ok(names)
}
