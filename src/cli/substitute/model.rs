//! The arguments of every command that predicts substitutes.

use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::choice::one_of;
use crate::cli::fetch::download_meter;
use crate::cli::output::Meter;
use crate::{Injection, Lexicon, Pattern, Precision, Result, SubstituteOptions, SubstituteProgress, Substituter};

#[derive(clap::Args)]
pub struct ModelArgs {
    #[arg(id = "estimator", long = "model", value_name = "NAME", help = help("model"))]
    pub model: Option<String>,
    #[arg(long, value_name = "PARTS", help = help("inject"))]
    inject: Option<Injection>,
    #[arg(long, value_name = "TEXT", help = help("pattern"))]
    pattern: Option<Pattern>,
    #[arg(long, value_name = "T", help = help("temperature"))]
    temperature: Option<f32>,
    #[arg(long, value_name = "POWER", allow_negative_numbers = true, help = help("beta"))]
    beta: Option<f32>,
    #[arg(long, value_parser = one_of::<Precision>(), help = help("precision"))]
    precision: Option<Precision>,
}

/// The meaning of the setting of that name.
fn help(name: &str) -> &'static str {
    SubstituteOptions::meaning(name).expect("each argument is a setting")
}

impl ModelArgs {
    pub fn options(&self) -> SubstituteOptions {
        SubstituteOptions {
            model: Some(self.model.clone().unwrap_or_else(SubstituteOptions::usual_model)),
            inject: self.inject.clone(),
            pattern: self.pattern.clone(),
            temperature: self.temperature,
            beta: self.beta,
            precision: self.precision,
            ..SubstituteOptions::default()
        }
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
    pub fn of_build(out: Option<PathBuf>) -> Self {
        Self { out, wordnet: None }
    }

    pub fn open(&self, options: SubstituteOptions) -> Result<Arc<Substituter>> {
        let lexicon = self.out.as_ref().map(Lexicon::open).transpose()?;
        let options = SubstituteOptions { wordnet: self.wordnet.clone(), ..options };
        lexicon.map_or_else(|| Substituter::new(&options).map(Arc::new), |lexicon| lexicon.substituter(&options))
    }
}

/// Says on standard error what is used, since the defaults depend on whether there is a WordNet.
pub fn announce(substituter: &Substituter) {
    eprintln!("using --model {} --inject {}", substituter.model(), substituter.injection());
}

/// Shows progress on standard error.
pub struct Meters;

impl SubstituteProgress for Meters {
    fn download(&self, url: &str) -> Box<dyn Fn(u64, Option<u64>)> {
        Box::new(download_meter(url))
    }

    fn rank(&self, targets: usize) -> Box<dyn Fn(u64) + Sync> {
        let meter = Meter::counting("substitutes", "occurrences").up_to(targets);
        Box::new(move |done| meter.inc(done))
    }
}
