//! The commands that would add to a build what it lacks.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use sensemill_runner::{CORPUS, Request};
use serde::Serialize;

use super::request::Run;
use crate::lexicon::Lexicon;

/// How to get a table.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Advice {
    /// A line for the shell. Words in capitals stand for the user's own paths.
    pub command: String,
    /// Why a run in the build's own folder cannot make the table, if it cannot.
    pub obstacle: Option<String>,
}

/// A stage of a build's pipeline that the build lacks.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UnbuiltStage {
    pub name: String,
    #[serde(flatten)]
    pub advice: Advice,
}

impl Lexicon {
    /// A command that makes a table or a stage. It is tried on the planner, which runs nothing.
    pub fn how_to_build(&self, table: &str) -> Advice {
        let (own, folder) = (self.build().request(), self.build().folder());
        let check = |request: &Request| {
            let Request { pipeline, inputs, settings, seed } = request.clone();
            let run = Run { stages: vec![table.into()], inputs, settings, seed, ..Run::new(pipeline, folder) };
            run.prepare(&mut |_| ()).and_then(|(runner, request)| runner.check(&request))
        };
        let Err(obstacle) = check(&own) else {
            return Advice {
                command: command(&Request { pipeline: own.pipeline, ..Request::default() }, table, folder),
                obstacle: None,
            };
        };
        let with = |mut request: Request, name: &str, path: &Path| {
            request.inputs.insert(name.into(), vec![path.into()]);
            request
        };
        let fresh = |pipeline: &str| Request { pipeline: pipeline.into(), ..Request::default() };
        let more = |name, path: &str| command(&with(own.clone(), name, path.as_ref()), "", folder);
        let command = match table {
            "edits" => more("edits", "FILE"),
            "keywords" => more("reference", "GENERAL_BUILD"),
            _ if table.starts_with("wordnet_") && !own.inputs.contains_key("wordnet") => more("wordnet", "WORDNET"),
            "taxonomy" => command(
                &with(with(fresh(table), "lexicon", folder), "domain_terms", "TERMS".as_ref()),
                "",
                "NEW_FOLDER".as_ref(),
            ),
            _ => {
                let corpus = own.inputs.get(CORPUS).cloned().unwrap_or_else(|| vec!["TEXTS".into()]);
                command(
                    &Request { inputs: BTreeMap::from([(CORPUS.into(), corpus)]), ..fresh("lexicon") },
                    "",
                    "NEW_FOLDER".as_ref(),
                )
            }
        };
        Advice { command, obstacle: Some(obstacle.to_string()) }
    }

    /// In the pipeline's order.
    pub fn unbuilt_stages(&self) -> Vec<UnbuiltStage> {
        let manifest = self.build().manifest();
        let unbuilt = manifest.pipeline.stages.iter().filter(|stage| !manifest.stages.contains_key(&stage.name));
        unbuilt.map(|stage| UnbuiltStage { name: stage.name.clone(), advice: self.how_to_build(&stage.name) }).collect()
    }

    /// The command that builds its folder again, with this edits file beside any that it has.
    pub fn how_to_apply(&self, edits: &Path) -> String {
        let (mut request, edits) = (self.build().request(), std::path::absolute(edits).unwrap_or(edits.into()));
        let files = request.inputs.entry("edits".into()).or_default();
        if !files.contains(&edits) {
            files.push(edits);
        }
        command(&request, "", self.build().folder())
    }
}

fn command(Request { pipeline, inputs, settings, seed }: &Request, target: &str, out: &Path) -> String {
    let mut words = Vec::from(["sensemill", "run", pipeline, target].map(String::from));
    for (name, path) in inputs.iter().flat_map(|(name, paths)| paths.iter().map(move |path| (name, path.display()))) {
        words.extend(if name == CORPUS {
            ["--corpus".into(), path.to_string()]
        } else {
            ["--input".into(), format!("{name}={path}")]
        });
    }
    words.extend(settings.iter().flat_map(|(setting, value)| ["--set".into(), format!("{setting}={value}")]));
    words.extend(seed.iter().flat_map(|seed| ["--seed".into(), seed.to_string()]));
    words.extend(["--out".into(), out.display().to_string()]);
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=,:+@".contains(letter);
    let quoted = |word: &String| {
        if word.chars().all(is_plain) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    Vec::from_iter(words.iter().filter(|word| !word.is_empty()).map(quoted)).join(" ")
}
