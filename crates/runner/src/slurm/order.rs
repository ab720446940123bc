//! The file through which a run tells the jobs of one array what to do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};

use super::Cluster;
use crate::inputs::Files;
use crate::recipe::Recipe;
use crate::stage::Stage;
use crate::tasks::Task;
use crate::{Build, Request, Source, Spec, digest, disk};

/// It holds the pipeline, the files and the builds as the run found them, so that a later edit does not reach a job.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub folder: PathBuf,
    pub request: Request,
    pub spec: Spec,
    pub builds: BTreeMap<String, Build>,
    pub files: Files,
    pub stage: String,
    pub recipe: Recipe,
    pub tables: BTreeMap<String, PathBuf>,
    pub draft: PathBuf,
    pub round: usize,
    pub threads: usize,
    pub memory: Option<u64>,
    /// Each job's tasks.
    pub shares: Vec<Vec<Task>>,
}

impl Order {
    pub fn new(cluster: &Cluster, stage: &Stage, round: usize, shares: Vec<Vec<Task>>) -> Self {
        let (session, node) = (&stage.session, stage.node());
        Self {
            folder: session.store.folder.clone(),
            request: cluster.request.clone(),
            spec: session.plan.spec.clone(),
            builds: session.plan.builds.clone(),
            files: node.reads(Source::Files).map(|input| (input.to_owned(), session.files[input].clone())).collect(),
            stage: node.name.clone(),
            recipe: stage.recipe.clone(),
            tables: stage.tables.iter().map(|(name, (folder, _))| (name.clone(), folder.clone())).collect(),
            draft: stage.draft.clone(),
            round,
            threads: cluster.settings.cpus,
            memory: cluster.settings.memory,
            shares,
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        disk::write(path, &serde_json::to_vec(self).map_err(|cause| Error::bad_file(path, cause))?)
    }

    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(Error::bad_file(
                path,
                "this node cannot see it; --out and --tmp must be on a shared file system",
            ));
        }
        serde_json::from_slice(&std::fs::read(path).at(path)?).map_err(|cause| Error::bad_file(path, cause))
    }
}

/// The folder of a round's receipts, on the stage's work shelf.
pub fn receipts(round: usize) -> PathBuf {
    format!("round-{round}").into()
}

/// The same for the same task in every run.
pub fn receipt(round: usize, task: &Task) -> PathBuf {
    receipts(round).join(digest::of_value(&(task.index, &task.encoded)))
}
