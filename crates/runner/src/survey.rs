//! Says which stages are fresh, and why the others are not. It changes nothing.

use std::collections::BTreeSet;
use std::path::Path;

use sensemill_base::{Error, Result};

use super::comparison::Comparison;
use super::inputs::{self, Files};
use super::layout::{CACHE, STORE};
use super::plan::Plan;
use super::shelf::Shelf;
use super::{Build, Catalogue, Report, Request, Runner, Spec, StageReport, State, continuity, store};

/// A build against its inputs and its pipeline as they are now. Inputs that cannot be found count as removed.
pub fn status(build: &Build, catalogue: &'static Catalogue) -> Result<Report> {
    let (request, folder) = (build.request(), build.folder());
    if folder.is_file() {
        return Err(Error::bad_file(folder, "it is an exported lexicon, which has no inputs and is never rebuilt"));
    }
    let file = Path::new(&request.pipeline);
    let is_gone = file.is_absolute() && !file.exists();
    let spec = if is_gone { build.manifest().pipeline.clone() } else { Spec::load(&request.pipeline, catalogue)? };
    let plan = Plan::new(&request, spec, catalogue, folder, Some(build.clone()))?;
    let found = |name: &str, patterns: &[_]| {
        inputs::locate(name, patterns, folder).or_else(|_| {
            let present = patterns.chunks(1).filter(|one| inputs::locate(name, one, folder).is_ok());
            inputs::locate(name, &Vec::from_iter(present.flatten().cloned()), folder)
        })
    };
    let located =
        plan.files.iter().map(|(name, patterns)| Ok((name.clone(), found(name, patterns)?))).collect::<Result<_>>()?;
    let published = (0..plan.nodes.len()).filter(|&node| build.manifest().stages.contains_key(&plan.nodes[node].name));
    let survey = Survey { wanted: plan.with_upstream(published.collect()), forced: BTreeSet::new(), cache: None };
    survey.take(&plan, located, folder)
}

impl Runner {
    pub fn dry_run(&self, request: &Request) -> Result<Report> {
        let plan = self.plan(request)?;
        let named = plan.select(&self.targets)?;
        continuity::check(&plan, request, &self.targets, &self.dropped)?;
        let forced = if self.force { named.clone() } else { BTreeSet::new() };
        let survey = Survey { wanted: plan.with_upstream(named), forced, cache: self.cache.as_deref() };
        survey.take(&plan, inputs::locate_all(&plan.files, &self.folder)?, &self.folder)
    }
}

struct Survey<'a> {
    wanted: BTreeSet<usize>,
    forced: BTreeSet<usize>,
    cache: Option<&'a Path>,
}

impl Survey<'_> {
    fn take(&self, plan: &Plan, located: Files, folder: &Path) -> Result<Report> {
        let (hashes, previous) = (store::remembered_hashes(folder), plan.previous());
        let files = inputs::hash_all(located, &hashes)?;
        let comparison = Comparison { plan, files: &files, folder, hashes: &hashes };
        let (own, cache) =
            (Shelf { root: folder.join(STORE) }, self.cache.map(|cache| Shelf { root: cache.join(CACHE) }));
        let lender = plan.lender().map(Build::shelf);
        let (mut entries, mut stages) = (vec![None; plan.nodes.len()], Vec::new());
        for (index, node) in plan.nodes.iter().enumerate() {
            let recipe = comparison.recipe(index, &entries);
            let mut shelves = [&own].into_iter().chain(&cache).chain(&lender).filter(|_| !self.forced.contains(&index));
            entries[index] =
                comparison.lent_entry(index)?.or_else(|| shelves.find_map(|shelf| shelf.find(&recipe.key(), &hashes)));
            let state = match (&entries[index], self.wanted.contains(&index)) {
                (Some(entry), _) if comparison.is_published(index, entry) => State::Fresh,
                (_, false) if !comparison.was_built(index) => State::Unbuilt,
                (Some(_), _) => State::Cached,
                (None, true) => State::Stale,
                (None, false) => State::Withdrawn,
            };
            let reason = if state == State::Fresh { String::new() } else { comparison.reason(index, &recipe) };
            let published = previous.and_then(|previous| own.entry(&previous.stages.get(&node.name)?.entry));
            stages.push(StageReport::new(node, state, reason, published.as_ref().map(|entry| &entry.record)));
        }
        Ok(Report::new(plan, stages, None))
    }
}
