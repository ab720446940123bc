//! Refuses a run that would lose, by an oversight, something that the folder's build has.

use std::path::PathBuf;

use sensemill_base::{Error, Result};

use super::plan::Plan;
use super::request::Request;
use super::suggest::unknown;

pub fn check(plan: &Plan, request: &Request, targets: &[String], dropped: &[String]) -> Result<()> {
    let earlier = plan.replaced.as_ref().map(|build| build.request().inputs).unwrap_or_default();
    let curation = curation(plan);
    let known = || curation.iter().copied().chain(earlier.keys().map(String::as_str));
    if let Some(name) = dropped.iter().find(|name| !known().any(|known| known == *name)) {
        return Err(unknown("input to drop", name, known()));
    }
    if targets.is_empty() && loses_corpus(plan) {
        return Err(Error::Usage("a run with --input inherits nothing from the folder: pass --corpus too".into()));
    }
    let at_stake = earlier.iter().filter(|(name, _)| curation.contains(&name.as_str()) && !dropped.contains(name));
    let (mut files, mut keep, mut drop) = (Vec::new(), Vec::new(), Vec::new());
    for (name, was) in at_stake {
        let lost = left_out(was, request.inputs.get(name).map_or(&[], Vec::as_slice));
        files.extend(lost.iter().map(|path| format!("the {name} of {}", path.display())));
        keep.extend(lost.iter().map(|path| format!("--input {name}={}", path.display())));
        drop.extend(lost.first().map(|_| format!("--drop {name}")));
    }
    if files.is_empty() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "this run would drop what the folder's build was made with: {}.\nTo keep that, pass {}\nTo go without it, pass {}",
        files.join(", "),
        keep.join(" "),
        drop.join(" ")
    )))
}

/// The inputs that hold their owner's work, also under the names that the folder's pipeline gives them.
fn curation(plan: &Plan) -> Vec<&str> {
    let own = plan.catalogue.curation;
    let renames = plan.previous().into_iter().flat_map(|old| &old.pipeline.stages).flat_map(|stage| &stage.inputs);
    let renamed = renames.filter(|(name, _)| own.contains(&name.as_str())).map(|(_, name)| name.as_str());
    own.iter().copied().chain(renamed).collect()
}

/// A new path is taken to replace the ones that are missing.
fn left_out<'a>(was: &'a [PathBuf], is: &[PathBuf]) -> Vec<&'a PathBuf> {
    let has_new = is.iter().any(|path| !was.contains(path));
    was.iter().filter(|path| !has_new && !is.contains(path)).collect()
}

/// Whoever adds `--input wordnet=PATH` to a finished build hardly means to withdraw all that came from its corpus.
fn loses_corpus(plan: &Plan) -> bool {
    let was_built = |name: &String| plan.previous().is_some_and(|previous| previous.stages.contains_key(name));
    let is_lost = plan.skipped.iter().any(|(node, reason)| reason == Plan::NEEDS_CORPUS && was_built(&node.name));
    is_lost && !plan.has_supplied_tables()
}
