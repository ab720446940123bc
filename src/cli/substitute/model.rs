//! The arguments of every command that predicts substitutes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sensemill_base::Result;
use sensemill_runner::{Build, Settings};

use crate::cli::fetch::download_meter;
use crate::cli::output::Meter;
use crate::formats::resource;
use crate::lexicon::substitution::{Options, Sources, linked_wordnet};
use crate::substitute::{Injection, Pattern, Precision, Ranker};
use crate::vectors::Advance;
use crate::wordnet::Wordnet;

/// Where Debian's `wordnet-base` puts it.
const SYSTEM_WORDNET: &str = "/usr/share/wordnet";

#[derive(clap::Args)]
pub struct ModelArgs {
    #[arg(id = "estimator", long = "model", value_name = "NAME", help = help("model"))]
    pub model: Option<String>,
    #[arg(long, value_name = "PARTS", alias = "injection", help = help("inject"))]
    inject: Option<Injection>,
    #[arg(long, value_name = "TEXT", help = help("pattern"))]
    pattern: Option<Pattern>,
    #[arg(long, value_name = "T", help = help("temperature"))]
    temperature: Option<f32>,
    #[arg(long, value_name = "POWER", allow_negative_numbers = true, help = help("beta"))]
    beta: Option<f32>,
    #[arg(long, help = help("precision"))]
    precision: Option<Precision>,
}

/// The meaning of the setting of that name.
fn help(name: &str) -> &'static str {
    Options::DOCS.iter().find(|setting| setting.0 == name).expect("each argument is a setting").1.trim()
}

impl ModelArgs {
    /// The model's file or folder, if it is given as one.
    pub fn path(&self) -> Option<PathBuf> {
        self.model.as_ref().map(PathBuf::from).filter(|path| path.exists())
    }

    /// `defaults`, with what was given in their place.
    fn over(&self, defaults: Options) -> Options {
        Options {
            model: self.model.clone().unwrap_or(defaults.model),
            inject: self.inject.clone().unwrap_or(defaults.inject),
            pattern: self.pattern.clone().unwrap_or(defaults.pattern),
            temperature: self.temperature.unwrap_or(defaults.temperature),
            beta: self.beta.unwrap_or(defaults.beta),
            precision: self.precision.unwrap_or(defaults.precision),
        }
    }

    /// Says on standard error what is used, since the defaults depend on whether there is a WordNet.
    pub fn open(&self, defaults: Options, sources: &Sources) -> Result<Ranker> {
        let options = self.over(defaults);
        eprintln!("using --model {} --inject {}", options.model, options.inject);
        options.open(sources, &|url| Box::new(download_meter(url)))
    }
}

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The build that `thesaurus` and `vectors` read
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For the relations to the target [default: the build's own, or /usr/share/wordnet if it is there]
    #[arg(long, value_name = "PATH")]
    wordnet: Option<PathBuf>,
}

impl SourceArgs {
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.out.iter().chain(&self.wordnet).cloned()
    }

    pub fn of_build(out: Option<PathBuf>) -> Self {
        Self { out, wordnet: None }
    }

    pub fn open(&self) -> Result<Sources> {
        let build = self.out.as_deref().map(Build::open).transpose()?.map(Arc::new);
        let wordnet = self.wordnet(build.as_deref())?;
        Ok(Sources::new(build, wordnet))
    }

    fn wordnet(&self, build: Option<&Build>) -> Result<Option<Wordnet>> {
        if let (None, Some(build)) = (&self.wordnet, build)
            && let Some(own) = linked_wordnet(build)?
        {
            return Ok(Some(own));
        }
        let path = self.wordnet.as_deref().or(Some(Path::new(SYSTEM_WORDNET)).filter(|folder| folder.is_dir()));
        path.map(|path| Ok(resource::read_path(path, None)?.wordnet)).transpose()
    }
}

/// Shows progress while `work` goes through some occurrences.
pub fn with_progress<T>(occurrences: usize, work: impl FnOnce(Advance) -> T) -> T {
    let meter = Meter::counting("substitutes", "occurrences").up_to(occurrences);
    work(&|done| {
        meter.inc(done);
        Ok(())
    })
}
