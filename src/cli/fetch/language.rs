//! `fetch language`: a treebank is downloaded, and a model is trained on it and kept where runs look for one.

use std::fmt::{self, Display};
use std::path::PathBuf;

use sensemill_base::{AtPath, Error, Result};
use sensemill_text::{HOW_TO_SEGMENT, WordLists, is_unsegmented_language};
use serde::Serialize;

use super::{Args, download};
use crate::cli::train;
use crate::fetch::languages::{self, Treebank};
use crate::formats::conllu;
use crate::formats::corpus::language;
use crate::{Guard, Scores, score};

#[derive(Serialize)]
struct Listing(Vec<Listed>);

#[derive(Serialize)]
struct Listed {
    code: &'static str,
    language: &'static str,
    treebank: &'static str,
    licence: &'static str,
    /// If it has been fetched.
    model: Option<PathBuf>,
}

#[derive(Serialize)]
struct Fetched {
    #[serde(flatten)]
    trained: train::Report,
    treebank: String,
    credit: String,
    licence: String,
    paths: Vec<PathBuf>,
    /// On the treebank's test file.
    scores: Scores,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(name) = args.code.as_ref().or(args.language.as_ref()) else { return args.output.print(&listing()) };
    let treebank = Treebank::find(name).ok_or_else(|| Error::Usage(why_not(name)))?;
    let homeless = || Error::Usage("there is no home folder to keep the model in; set XDG_CACHE_HOME".into());
    let (cache, model) = languages::cache().zip(languages::model_path(&treebank.code)).ok_or_else(homeless)?;
    let folder = model.with_file_name("");
    std::fs::create_dir_all(&folder).at(&folder)?;

    let dataset = treebank.dataset();
    eprintln!("{}\nLicence: {}", dataset.description, terms(&dataset.licence));
    let (dataset, _, paths) = download(dataset, &args.out.clone().unwrap_or(cache.join("treebanks")), args)?;
    let [training, test] = &paths[..] else { unreachable!("a treebank has two files") };
    // A file that is no treebank must not be taken for a finished download the next time.
    let read =
        |path| conllu::read_trees(path).map_err(|error| Error::Failed(format!("{error}; remove it to fetch it again")));
    let (trees, _) = (read(training)?, read(test)?);
    let trained = train::write_model(&trees, &treebank.code, WordLists::default(), &Guard::default(), &model)?;
    let scores = score::treebank(Some(&model), test)?;
    let (treebank, credit, licence) = (dataset.description, dataset.credit, dataset.licence);
    args.output.print(&Fetched { trained, treebank, credit, licence, paths, scores })
}

fn listing() -> Listing {
    let listed = |Treebank { code, language, name, licence, .. }: &'static Treebank| {
        let model = languages::model_path(code).filter(|path| path.is_file());
        Listed { code, language, treebank: name, licence, model }
    };
    Listing(Treebank::all().iter().map(listed).collect())
}

fn why_not(name: &str) -> String {
    match language::code(name).as_deref() {
        Some("en") => "the English model is built in, so there is nothing to fetch".into(),
        Some(code) if is_unsegmented_language(code) => format!("there is no model for `{name}`: {HOW_TO_SEGMENT}"),
        _ => {
            let codes: Vec<&str> = Treebank::all().iter().map(|treebank| &*treebank.code).collect();
            format!(
                "no treebank is listed for `{name}`; `sensemill train` makes a model from one of your own. Listed are: {}",
                codes.join(", ")
            )
        }
    }
}

fn terms(licence: &str) -> String {
    if licence.contains("-NC") { format!("{licence} (not for commercial use)") } else { licence.into() }
}

impl Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Listed { code, language, treebank, licence, model }| {
            let fetched = if model.is_some() { ", fetched" } else { "" };
            writeln!(out, "{code}  {language:11} {treebank:10} {}{fetched}", terms(licence))
        })
    }
}

impl Display for Fetched {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { trained, treebank, credit, licence, scores, .. } = self;
        writeln!(out, "{trained}Treebank: {treebank}\nCredit: {credit}\nLicence: {}", terms(licence))?;
        writeln!(out, "On its test file:\n{scores}Use: sensemill run lexicon --corpus TEXT --out DIR")
    }
}
