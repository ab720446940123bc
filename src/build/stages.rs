//! What the manifest says of each stage.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sensemill_runner::{Build, StageRecord};
use serde::Serialize;

/// What one stage of a build made, and what that took.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StageSummary {
    pub name: String,
    /// Of its main table.
    pub rows: u64,
    /// Of all its tables.
    pub bytes: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The part of `cpu_seconds` that more machines would not shorten.
    pub serial_seconds: f64,
    /// In bytes.
    pub peak_memory: u64,
    pub counts: BTreeMap<String, u64>,
    pub notes: Vec<String>,
}

/// In the pipeline's order.
pub fn summarize(build: &Build) -> Vec<StageSummary> {
    let manifest = build.manifest();
    let summary = |(name, StageRecord { usage, counts, notes, .. }): (&String, &StageRecord)| {
        let tables = || manifest.tables.values().filter(|table| table.stage == *name);
        StageSummary {
            name: name.clone(),
            rows: manifest.tables.get(name).or(tables().next()).map_or(0, |table| table.rows),
            bytes: tables().map(|table| table.bytes).sum(),
            seconds: usage.seconds,
            cpu_seconds: usage.cpu_seconds,
            serial_seconds: usage.serial_seconds,
            peak_memory: usage.peak_memory,
            counts: counts.clone(),
            notes: notes.clone(),
        }
    };
    let mut stages: Vec<_> = manifest.stages.iter().map(summary).collect();
    stages.sort_by_key(|stage| manifest.pipeline.stages.iter().position(|spec| spec.name == stage.name));
    stages
}
