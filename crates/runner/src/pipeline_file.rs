//! A pipeline's TOML: read, checked against the kinds, and written.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use sensemill_base::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::spec::{Spec, StageSpec};
use super::suggest::unknown;
use super::{Catalogue, Registered, Values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PipelineFile {
    #[serde(default)]
    description: String,
    stages: toml::Table,
}

#[derive(Deserialize)]
struct Section {
    kind: Option<String>,
    #[serde(default)]
    on_request: bool,
    #[serde(default)]
    inputs: BTreeMap<String, String>,
    #[serde(default)]
    outputs: BTreeMap<String, String>,
    #[serde(flatten)]
    settings: Values,
}

impl Spec {
    /// `pipeline` is a built-in name or a TOML file.
    pub fn load(pipeline: &str, catalogue: &Catalogue) -> Result<Self> {
        let path = Path::new(pipeline);
        let bytes = match catalogue.pipeline(pipeline) {
            Some(text) => text.into(),
            None if path.is_file() => std::fs::read(path).at(path)?,
            None if pipeline.contains(['.', '/']) => {
                return Err(Error::Usage(format!("{pipeline}: no such pipeline file")));
            }
            None => return Err(unknown("pipeline", pipeline, catalogue.pipelines.iter().map(|known| known.0))),
        };
        Self::parse(&bytes).map_err(|cause| Error::Usage(format!("{pipeline}: {}", cause.trim_end())))
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let PipelineFile { description, stages } = toml::from_slice(bytes).map_err(|cause| cause.to_string())?;
        let stage = |(name, section): (String, toml::Value)| {
            let Section { kind, on_request, inputs, outputs, settings } =
                section.try_into().map_err(|cause| format!("[stages.{name}]: {cause}"))?;
            Ok(StageSpec { kind: kind.unwrap_or_else(|| name.clone()), name, on_request, inputs, outputs, settings })
        };
        Ok(Self { description, stages: stages.into_iter().map(stage).collect::<Result<_, String>>()? })
    }

    /// Checks every setting, applies `changes` (from `STAGE.KEY` to a value as typed) and fills in the defaults.
    pub fn resolve(mut self, changes: &BTreeMap<String, String>, catalogue: &Catalogue) -> Result<Self> {
        for (setting, text) in changes {
            let (name, key) = setting.split_once('.').unwrap_or((setting, ""));
            let Some(stage) = self.stages.iter_mut().find(|stage| stage.name == name) else {
                return Err(unknown("stage", name, self.stages.iter().map(|stage| &stage.name)));
            };
            let kind = catalogue.kind(&stage.kind)?;
            let mut readings = readings(text);
            let fitting = readings.iter().position(|value| stage.check(kind, key, value).is_ok());
            stage.settings.insert(key.to_owned(), readings.swap_remove(fitting.unwrap_or(0)));
        }
        for stage in &mut self.stages {
            let kind = catalogue.kind(&stage.kind)?;
            stage.settings.iter().try_for_each(|(key, value)| stage.check(kind, key, value))?;
            stage.settings =
                (kind.resolve)(&stage.settings).map_err(|cause| Error::Usage(format!("{}: {cause}", stage.name)))?;
        }
        Ok(self)
    }

    /// A file to edit, with each setting under its meaning.
    pub fn to_toml(&self, catalogue: &Catalogue) -> Result<String> {
        let mut text = assignment("description", &self.description);
        for stage in &self.stages {
            write!(text, "\n[stages.{}]\n", stage.name).expect("a string takes any text");
            if stage.kind != stage.name {
                text += &assignment("kind", &stage.kind);
            }
            if stage.on_request {
                text += &assignment("on_request", &true);
            }
            for (key, renames) in [("inputs", &stage.inputs), ("outputs", &stage.outputs)] {
                if !renames.is_empty() {
                    text += &assignment(key, renames);
                }
            }
            for (key, doc) in catalogue.kind(&stage.kind)?.docs {
                text += &comment(doc);
                text += &assignment(key, &stage.settings.get(*key));
            }
        }
        Ok(text)
    }
}

impl StageSpec {
    fn check(&self, kind: &Registered, key: &str, value: &Value) -> Result<()> {
        let name = &self.name;
        if !kind.docs.iter().any(|&(known, _)| known == key) {
            return Err(unknown(&format!("`{name}` setting"), key, kind.docs.iter().map(|doc| doc.0)));
        }
        let alone = Values::from([(key.to_owned(), value.clone())]);
        (kind.resolve)(&alone)
            .map(drop)
            .map_err(|cause| Error::Usage(format!("{name}.{key} cannot be {value}: {cause}")))
    }
}

/// What a value on the command line may mean, where quotes and brackets are a nuisance: the setting's type decides.
fn readings(text: &str) -> Vec<Value> {
    let as_toml = |text: &str| text.parse::<toml::Value>().ok().and_then(|value| serde_json::to_value(value).ok());
    let literal = |text: &str| as_toml(text).filter(|value| !value.is_null()).unwrap_or_else(|| text.into());
    let list = text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(literal).collect();
    vec![literal(text), text.into(), list]
}

/// TOML has no null, so a setting that is unset is a comment.
fn assignment(key: &str, value: &impl Serialize) -> String {
    toml::Value::try_from(value).map_or_else(|_| format!("# {key} =\n"), |value| format!("{key} = {value}\n"))
}

fn comment(doc: &str) -> String {
    const WIDTH: usize = 100;
    let mut lines = vec![String::from("#")];
    for word in doc.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.join("\n") + "\n"
}
