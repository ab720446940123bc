//! Which stages a request means, what each reads, and in which order they can run.

mod ancestors;
mod lending;
mod supplied;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
pub use wiring::{Binding, Node};

use self::supplied::{imports, open_build, open_builds, superfluous};
use super::request::{CORPUS, LENDER};
use super::suggest::unknown;
use super::{Build, Catalogue, Manifest, Request, Source, Spec};

const DEFAULT_SEED: u64 = 0;

pub struct Plan {
    pub catalogue: &'static Catalogue,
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
    /// The build that the run replaces.
    pub replaced: Option<Build>,
    /// The stages that are built on request, and that the folder has never been asked for.
    unasked: BTreeSet<String>,
}

impl Plan {
    pub const NEEDS_CORPUS: &str = "needs a corpus: pass --corpus PATH";

    /// `replaced` is the build that `folder` holds.
    pub fn new(
        request: &Request,
        spec: Spec,
        catalogue: &'static Catalogue,
        folder: &Path,
        replaced: Option<Build>,
    ) -> Result<Self> {
        let lender = open_build(request, LENDER, folder)?;
        let settings = lending::settings(request, &spec, lender.as_ref(), catalogue);
        let spec = spec.resolve(&settings, catalogue)?;
        let base = Path::new(&request.pipeline)
            .parent()
            .filter(|base| base.is_absolute())
            .unwrap_or(Path::new("."))
            .to_owned();
        let declared = wiring::wire(&spec.stages, catalogue, &base)?;
        let mut builds = open_builds(request, &declared, folder)?;
        builds.extend(lender.map(|lender| (LENDER.to_owned(), lender)));
        let (seed, nodes) = (request.seed.unwrap_or(DEFAULT_SEED), imports(request, &declared, catalogue)?);
        let unasked = unasked(&spec, replaced.as_ref().map(Build::manifest));
        let (skipped, files) = Default::default();
        let mut plan = Self { catalogue, spec, base, seed, nodes, skipped, files, builds, replaced, unasked };
        plan.check_previous(&declared)?;
        let superfluous = superfluous(&declared, &plan.nodes);
        for node in declared.iter().cloned() {
            match superfluous.get(&node.name) {
                Some(_) if plan.nodes.iter().any(|import| import.name == node.name) => {}
                Some(reason) => plan.skipped.push((node, reason.clone())),
                None => plan.add(node, request, &declared)?,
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

    pub fn previous(&self) -> Option<&Manifest> {
        self.replaced.as_ref().map(Build::manifest)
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
    fn add(&mut self, mut node: Node, request: &Request, declared: &[Node]) -> Result<()> {
        let is_declared = |table: &str| declared.iter().any(|node| node.makes(table));
        let mut is_fragment = false;
        node.inputs.sort_by_key(|binding| binding.input.optional);
        let mut present = Vec::new();
        for binding in &node.inputs {
            let Binding { input, name } = binding;
            let found = match input.source {
                Source::Files => request.inputs.contains_key(name) || name.contains('/'),
                Source::Build(_) => self.builds.contains_key(name),
                Source::Previous => !self.ancestors(&node).is_empty(),
                // An optional table that the pipeline leaves out stays out, unless it leaves out what is required too.
                Source::Table if input.optional && !is_declared(name) && !is_fragment => self.maker(name).is_some(),
                Source::Table => self.maker(name).is_some() || self.borrow(name)?,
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
        if !(self.is_as_lent(&node, request) && self.borrow(&node.outputs[0].0)?) {
            self.nodes.push(node);
        }
        Ok(())
    }

    fn why_missing(&self, Binding { input, name }: &Binding) -> String {
        let upstream = self.skipped.iter().find(|(node, _)| node.makes(name)).map(|(_, reason)| reason);
        match (input.source, input.how_to_get, upstream) {
            (Source::Table, _, Some(reason)) if reason.starts_with("needs") => reason.clone(),
            (Source::Table, ..) => format!("needs the table `{name}`: pass --input {name}=PATH"),
            (_, Some(how), _) => format!("needs the input `{name}`: {how}"),
            (Source::Files, ..) if name == CORPUS => Self::NEEDS_CORPUS.into(),
            (Source::Build(_) | Source::Previous, ..) => format!("needs another build: pass --input {name}=DIR"),
            (Source::Files, ..) => format!("needs the input `{name}`: pass --input {name}=PATH"),
        }
    }
}

fn unasked(spec: &Spec, replaced: Option<&Manifest>) -> BTreeSet<String> {
    let was_asked = |name| replaced.is_some_and(|old| old.stages.contains_key(name) || old.withdrawn.contains(name));
    spec.stages.iter().filter(|stage| stage.on_request && !was_asked(&stage.name)).map(|it| it.name.clone()).collect()
}
