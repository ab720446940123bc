//! All that decides a stage's rows. The fingerprint and the reason for a rerun both come from it, so they agree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::shelf::STAGES;
use super::{Values, digest};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub kind: String,
    pub version: u32,
    /// A hash of the outputs' columns.
    pub schemas: String,
    pub settings: Values,
    /// Only for a kind that uses it.
    pub seed: Option<u64>,
    /// The hash of each input that is present, by the kind's own name for it.
    pub inputs: BTreeMap<String, String>,
}

impl Recipe {
    pub(super) fn key(&self) -> PathBuf {
        Path::new(STAGES).join(digest::of_value(self))
    }

    /// Says what differs from an earlier recipe. `explain` does so for an input that both have.
    pub(super) fn changes(&self, old: &Self, explain: impl Fn(&str) -> Option<String>) -> Vec<String> {
        if self.kind != old.kind {
            return vec![format!("its kind changed from {} to {}", old.kind, self.kind)];
        }
        let mut changes = Vec::new();
        if (self.version, &self.schemas) != (old.version, &old.schemas) || !self.settings.keys().eq(old.settings.keys())
        {
            changes.push("this version of sensemill builds it differently".to_owned());
        }
        for (key, value) in &self.settings {
            let was = old.settings.get(key).filter(|&was| was != value);
            changes.extend(was.map(|was| format!("{key} changed from {was} to {value}")));
        }
        if let Some((seed, was)) = self.seed.zip(old.seed).filter(|(seed, was)| seed != was) {
            changes.push(format!("the seed changed from {was} to {seed}"));
        }
        for name in self.inputs.keys().chain(old.inputs.keys()).collect::<BTreeSet<_>>() {
            changes.extend(match (old.inputs.get(name), self.inputs.get(name)) {
                (None, _) => Some(format!("it now reads {name}")),
                (_, None) => Some(format!("it no longer reads {name}")),
                (was, is) => (was != is).then(|| explain(name).unwrap_or_else(|| format!("{name} changed"))),
            });
        }
        changes
    }
}
