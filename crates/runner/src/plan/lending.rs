//! `--input lexicon=DIR`: the stages that a run takes from another build as they are.

use std::collections::BTreeMap;

use sensemill_base::Result;

use super::Plan;
use super::wiring::{Binding, Node};
use crate::request::{CORPUS, LENDER};
use crate::spec::StageSpec;
use crate::{Build, Catalogue, Request, Source, Spec};

/// Whether the lender's settings for a stage stand: within one built-in pipeline, and for a stage that only serves
/// others on request.
fn follows_lender(stage: &StageSpec, request: &Request, lender: &Build, catalogue: &Catalogue) -> bool {
    let is_same_pipeline = request.pipeline == lender.manifest().request.pipeline;
    stage.on_request || is_same_pipeline && catalogue.pipeline(&request.pipeline).is_some()
}

/// The request's `--set`s over the lender's, so that a stage which has to be made again differs only as was asked.
pub fn settings(
    request: &Request,
    spec: &Spec,
    lender: Option<&Build>,
    catalogue: &Catalogue,
) -> BTreeMap<String, String> {
    let Some(lender) = lender.filter(|_| !request.inputs.contains_key(CORPUS)) else { return request.settings.clone() };
    let is_shared = |stage: &StageSpec| {
        let mut theirs = lender.manifest().pipeline.stages.iter();
        follows_lender(stage, request, lender, catalogue)
            && theirs.any(|it| it.name == stage.name && it.kind == stage.kind)
    };
    let applies = |setting: &String| {
        let (name, key) = setting.split_once('.').unwrap_or_default();
        let has_key =
            |stage: &StageSpec| catalogue.kind(&stage.kind).is_ok_and(|it| it.docs.iter().any(|doc| doc.0 == key));
        spec.stages.iter().any(|stage| stage.name == name && is_shared(stage) && has_key(stage))
    };
    let lent = lender.manifest().request.settings.iter().filter(|(setting, _)| applies(setting));
    lent.chain(&request.settings).map(|(setting, value)| (setting.clone(), value.clone())).collect()
}

impl Plan {
    pub fn lender(&self) -> Option<&Build> {
        self.builds.get(LENDER)
    }

    /// Whether the request asks nothing of a stage but what the lender has. A seed is for the stages that are made.
    pub(super) fn is_as_lent(&self, node: &Node, request: &Request) -> bool {
        let Some(lender) = self.lender() else { return false };
        let is_set = request.settings.keys().any(|setting| setting.split('.').next() == Some(&node.name));
        // The lender may lack a table that its own settings had no use for.
        let is_untouched = |maker: &Node| maker.lent.is_some() || self.is_as_lent(maker, request);
        let is_lent = |Binding { input, name }: &Binding| match input.source {
            Source::Table => self.maker(name).is_some_and(|maker| is_untouched(&self.nodes[maker])),
            Source::Previous => self.given_previous(name).is_none(),
            Source::Files | Source::Build(_) => false,
        };
        let follows =
            |stage: &StageSpec| stage.name == node.name && follows_lender(stage, request, lender, self.catalogue);
        self.spec.stages.iter().any(follows) && !is_set && node.inputs.iter().all(is_lent)
    }

    /// Takes from the lender the stage that made a table there.
    pub(super) fn borrow(&mut self, table: &str) -> Result<bool> {
        let Some(manifest) = self.builds.get(LENDER).map(Build::manifest) else { return Ok(false) };
        let Some(name) = manifest.tables.get(table).map(|table| &table.stage) else { return Ok(false) };
        let stage = &manifest.stages[name];
        let made = manifest.tables.iter().filter(|(_, table)| table.stage == *name);
        let outputs = made.map(|(name, table)| Some((name.clone(), self.catalogue.schema(&table.schema)?)));
        let Some(mut outputs) = outputs.collect::<Option<Vec<_>>>() else { return Ok(false) };
        if self.nodes.iter().any(|node| node.name == *name || outputs.iter().any(|(table, _)| node.makes(table))) {
            return Ok(false);
        }
        let kind = self.catalogue.kind(&stage.recipe.kind)?;
        // The main table comes first.
        outputs.sort_by_key(|(table, schema)| (kind.outputs.first() != Some(&&*schema.name), table != name));
        let (settings, lent) = (stage.recipe.settings.clone(), Some(stage.clone()));
        self.skipped.retain(|(node, _)| node.name != *name);
        self.nodes.push(Node { name: name.clone(), kind, settings, seeded: false, inputs: Vec::new(), outputs, lent });
        Ok(self.maker(table).is_some())
    }
}
