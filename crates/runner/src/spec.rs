//! A pipeline's stages, as a manifest records them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::settings::Values;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub description: String,
    pub stages: Vec<StageSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StageSpec {
    pub name: String,
    pub kind: String,
    /// Built only when a run names it, and from then on like any other.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_request: bool,
    /// From the kind's own names to the pipeline's.
    pub inputs: BTreeMap<String, String>,
    pub outputs: BTreeMap<String, String>,
    pub settings: Values,
}
