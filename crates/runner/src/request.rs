use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Result};
use serde::{Deserialize, Serialize};

/// The inputs that the runner knows by name: the text, the build whose ids a run takes over, and the build that lends
/// the tables which a run cannot make.
pub const CORPUS: &str = "corpus";
pub const PREVIOUS: &str = "previous";
pub const LENDER: &str = "lexicon";

/// Everything that decides a build's rows.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// A built-in name or a TOML file.
    pub pipeline: String,
    /// Files, folders or globs for each input.
    pub inputs: BTreeMap<String, Vec<PathBuf>>,
    /// From `STAGE.KEY` to a value as typed.
    pub settings: BTreeMap<String, String>,
    pub seed: Option<u64>,
}

impl Request {
    /// Makes it mean the same from any working folder.
    pub(super) fn absolute(mut self, is_built_in: bool) -> Result<Self> {
        for path in self.inputs.values_mut().flatten() {
            *path = std::path::absolute(&path).at(path)?;
        }
        let file = Path::new(&self.pipeline);
        if !is_built_in && file.is_file() {
            self.pipeline = std::path::absolute(file).at(file)?.display().to_string();
        }
        Ok(self)
    }

    /// Takes what it does not give itself from an earlier request. Settings belong to their pipeline.
    pub(super) fn inheriting(self, earlier: Self) -> Self {
        let mut settings = if self.pipeline == earlier.pipeline { earlier.settings } else { BTreeMap::new() };
        settings.extend(self.settings);
        Self { pipeline: self.pipeline, inputs: earlier.inputs, settings, seed: self.seed.or(earlier.seed) }
    }
}

/// As options of `sensemill run`.
impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.pipeline)?;
        for (name, paths) in &self.inputs {
            let option = if name == CORPUS { "--corpus ".to_owned() } else { format!("--input {name}=") };
            paths.iter().try_for_each(|path| write!(out, " {option}{}", path.display()))?;
        }
        self.settings.iter().try_for_each(|(setting, value)| write!(out, " --set {setting}={value}"))?;
        self.seed.map_or(Ok(()), |seed| write!(out, " --seed {seed}"))
    }
}

/// Where `path` is now that the output folder has gone from `was` to `is`: it moves along if it is found there.
pub fn relocate(path: &Path, was: &Path, is: &Path) -> PathBuf {
    let same_tail = |(was, is): &(&Path, &Path)| was.file_name() == is.file_name();
    let Some((from, to)) = was.ancestors().zip(is.ancestors()).find(|pair| !same_tail(pair)) else {
        return path.to_owned();
    };
    let is_glob = |step: &&Path| step.to_string_lossy().contains(['*', '?', '[']) && !step.exists();
    let is_found = |moved: &PathBuf| moved.ancestors().find(|step| !is_glob(step)).is_some_and(Path::exists);
    path.strip_prefix(from).ok().map(|rest| to.join(rest)).filter(is_found).unwrap_or_else(|| path.to_owned())
}
