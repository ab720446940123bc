mod clusters;
mod hypernymy;
mod similarity;
mod substitution;
mod taxonomy;
mod wsd;
mod wsi;

use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::Build;
use sensemill_text::Model;

use super::output::Output;
use crate::eval::{self, Sample, Scores, gold_wordnet};
use crate::wordnet::Wordnet;

/// Score a build, a model or a file of answers against gold data
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Tags, lemmas and dependencies, against a CoNLL-U treebank with its own tokens
    Treebank {
        /// A CoNLL-U file
        #[arg(long, value_name = "FILE")]
        gold: PathBuf,
        /// A model from `sensemill train` [default: the built-in English one]
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// How near nouns are to their best neighbours in WordNet
    Thesaurus(NounArgs),
    /// How many senses nouns have, and how coherent and well labelled those are by WordNet
    Senses(NounArgs),
    Similarity(similarity::Args),
    Hypernymy(hypernymy::Args),
    Taxonomy(taxonomy::Args),
    /// The hpc-score of the semantic classes and their labels
    Classes(BuildArgs),
    Clusters(clusters::Args),
    Wsi(wsi::Args),
    Wsd(wsd::Args),
    Substitution(substitution::Args),
    /// WordNet's own senses, linked back; with --out, also the build's types and gaps
    Links {
        /// A WordNet folder, WN-LMF file or table of synsets [default: the build's own]
        #[arg(long, value_name = "PATH", required_unless_present = "out")]
        gold: Option<PathBuf>,
        /// A build that was linked to it
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args)]
struct BuildArgs {
    /// A WordNet folder, WN-LMF file or table of synsets [default: the build's own]
    #[arg(long, value_name = "PATH")]
    gold: Option<PathBuf>,
    /// The build to score
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct NounArgs {
    #[command(flatten)]
    common: BuildArgs,
    /// The nouns to score, one a line [default: 1,000 frequent and 1,000 rare ones of the build]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    match args.task {
        Task::Treebank { gold, model, output } => {
            let model = model.as_deref().map(read_model).transpose()?;
            output.print(&eval::treebank::score(model.as_ref().unwrap_or_else(|| Model::english()), &gold)?)
        }
        Task::Thesaurus(args) => args.print(eval::thesaurus::score),
        Task::Senses(args) => args.print(eval::senses::score),
        Task::Similarity(args) => similarity::run(args),
        Task::Hypernymy(args) => hypernymy::run(args),
        Task::Taxonomy(args) => taxonomy::run(args),
        Task::Classes(args) => args.print(eval::classes::score),
        Task::Clusters(args) => clusters::run(args),
        Task::Wsi(args) => wsi::run(args),
        Task::Wsd(args) => wsd::run(args),
        Task::Substitution(args) => substitution::run(args),
        Task::Links { gold, out, output } => {
            let build = out.as_deref().map(Build::open).transpose()?;
            output.print(&eval::links::score(build.as_ref(), gold_wordnet(gold.as_deref(), build.as_ref())?)?)
        }
    }
}

fn read_model(path: &Path) -> Result<Model> {
    Model::from_bytes(&std::fs::read(path).at(path)?).map_err(|cause| Error::bad_file(path, cause))
}

impl BuildArgs {
    fn print(self, score: impl Fn(&Build, &Wordnet) -> Result<Scores>) -> Result<()> {
        let build = Build::open(&self.out)?;
        self.output.print(&score(&build, &gold_wordnet(self.gold.as_deref(), Some(&build))?)?)
    }
}

impl NounArgs {
    fn print(self, score: fn(&Build, &Wordnet, &Sample) -> Result<Scores>) -> Result<()> {
        self.common.print(|build, wordnet| {
            let sample = self.words.as_deref().map_or_else(|| Sample::draw(build, wordnet), Sample::read)?;
            score(build, wordnet, &sample)
        })
    }
}
