use std::collections::BTreeMap;

use serde::Serialize;

use super::Usage;
use super::plan::{Node, Plan};
use super::shelf::Record;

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

/// What a run did, or would do, about one stage.
#[derive(Clone, Debug, Serialize)]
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
        let main = record.and_then(|record| record.outputs.get(&node.outputs[0].1.name));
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

/// The outcome of a run, a dry run or a look at a build.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub stages: Vec<StageReport>,
    /// Such as that the run took more memory than it was given.
    pub warnings: Vec<String>,
    /// Of the whole run, if there was one.
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

impl Report {
    pub(super) fn new(plan: &Plan, mut stages: Vec<StageReport>, usage: Option<Usage>) -> Self {
        stages.extend(plan.skipped.iter().map(|(node, why)| StageReport::new(node, State::Skipped, why.clone(), None)));
        Self { stages, warnings: Vec::new(), usage }
    }
}
