use std::path::PathBuf;

use crate::cli::choice::some_of;
use crate::cli::output::Output;
use crate::{Lexicon, Method, Result, score};

/// F1 of all-words disambiguation with WordNet's senses, beside that of the first sense
#[derive(clap::Args)]
pub struct Args {
    /// NAME.data.xml, with NAME.gold.key.txt beside it; with --answers the key file alone will do
    #[arg(long, value_name = "PATH")]
    gold: PathBuf,
    /// The gold key file, if it lies elsewhere
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The build to score; with --answers, the one whose WordNet gives the first senses
    #[arg(long, value_name = "DIR", required_unless_present = "answers")]
    out: Option<PathBuf>,
    /// How the build chooses a sense [default: the best that it has the tables for]
    #[arg(long, ignore_case = true, value_parser = some_of(Method::chooses_synsets), conflicts_with = "answers")]
    method: Option<Method>,
    /// Also write the build's answers to this key file
    #[arg(long, value_name = "FILE", conflicts_with = "answers")]
    save: Option<PathBuf>,
    /// Another system's answers to score instead: an instance's id and a sense key on each line
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// With --answers: the WordNet that gives the first senses
    #[arg(long, value_name = "PATH", requires = "answers", conflicts_with = "out")]
    wordnet: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let lexicon = args.out.map(Lexicon::open).transpose()?;
    let [key, answers, wordnet, save] = [&args.key, &args.answers, &args.wordnet, &args.save].map(Option::as_deref);
    let scores =
        score::Wsd { key, lexicon: lexicon.as_ref(), method: args.method, answers, wordnet, save }.score(&args.gold)?;
    if scores.get("first_sense").is_none() {
        eprintln!("for the first-sense baseline, give the task's XML as --gold, and --wordnet PATH");
    }
    args.output.print(&scores)
}
