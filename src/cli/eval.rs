mod clusters;
mod hypernymy;
mod similarity;
mod substitution;
mod system;
mod taxonomy;
mod wsd;
mod wsi;

use std::path::{Path, PathBuf};

use super::output::Output;
use crate::{Lexicon, Result, Scores, score};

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
    /// The best terms, against a list of terms or an ontology's names
    Terms(BuildArgs),
    /// The shown synonyms, against WordNet or an ontology
    Synonyms(BuildArgs),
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
    /// A WordNet folder, a file of WN-LMF, OBO or SKOS, or a table of synsets; for terms also a list [default: the build's own]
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
        Task::Treebank { gold, model, output } => output.print(&score::treebank(model.as_deref(), &gold)?),
        Task::Thesaurus(args) => args.print(score::thesaurus),
        Task::Senses(args) => args.print(score::senses),
        Task::Terms(BuildArgs { gold, out, output }) => {
            output.print(&score::terms(&Lexicon::open(out)?, gold.as_deref())?)
        }
        Task::Synonyms(BuildArgs { gold, out, output }) => {
            output.print(&score::synonyms(&Lexicon::open(out)?, gold.as_deref())?)
        }
        Task::Similarity(args) => similarity::run(args),
        Task::Hypernymy(args) => hypernymy::run(args),
        Task::Taxonomy(args) => taxonomy::run(args),
        Task::Classes(BuildArgs { gold, out, output }) => {
            output.print(&score::classes(&Lexicon::open(out)?, gold.as_deref())?)
        }
        Task::Clusters(args) => clusters::run(args),
        Task::Wsi(args) => wsi::run(args),
        Task::Wsd(args) => wsd::run(args),
        Task::Substitution(args) => substitution::run(args),
        Task::Links { gold, out, output } => {
            output.print(&score::links(out.map(Lexicon::open).transpose()?.as_ref(), gold.as_deref())?)
        }
    }
}

impl NounArgs {
    fn print(self, score: impl Fn(&Lexicon, Option<&Path>, Option<&Path>) -> Result<Scores>) -> Result<()> {
        let BuildArgs { gold, out, output } = self.common;
        output.print(&score(&Lexicon::open(out)?, gold.as_deref(), self.words.as_deref())?)
    }
}
