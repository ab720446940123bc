use std::fmt::Write;
use std::path::PathBuf;

use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::Build;

use crate::Guard;
use crate::cli::output::Output;
use crate::eval::gold_wordnet;
use crate::eval::wsd::Task;
use crate::formats::sense_tagged::Keys;
use crate::lexicon::Lookups;
use crate::lexicon::synsets::{Method, Tagger};
use crate::wordnet::wsd::Disambiguator;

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
    #[arg(long, alias = "model", ignore_case = true, conflicts_with = "answers")]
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
    let task = Task::read(&args.gold, args.key.as_deref())?;
    let build = args.out.as_deref().map(Build::open).transpose()?;
    let (answers, wordnet) = match (&args.answers, build) {
        (Some(answers), None) if args.wordnet.is_none() => (task.read_answers(answers)?, None),
        (Some(answers), build) => {
            (task.read_answers(answers)?, Some(gold_wordnet(args.wordnet.as_deref(), build.as_ref())?))
        }
        (None, Some(build)) if task.has_text() => {
            let Tagger { wordnet, disambiguator } = Tagger::open(&Lookups::of_build(build.into()), args.method)?;
            (task.answer(&wordnet, &disambiguator), Some(wordnet))
        }
        (None, _) => return Err(Error::Usage("a build needs the task's text: give --gold NAME.data.xml".into())),
    };
    if let Some(path) = &args.save {
        let guard = Guard::sparing(task.sources.iter().chain(&args.out));
        guard.write(Some(path), |path, out| out.write_all(key_file(&answers).as_bytes()).at(path))?;
    }
    let first_senses =
        wordnet.filter(|_| task.has_text()).map(|wordnet| task.answer(&wordnet, &Disambiguator::FirstSense));
    if first_senses.is_none() {
        eprintln!("for the first-sense baseline, give the task's XML as --gold, and --wordnet PATH");
    }
    args.output.print(&task.score(&answers, first_senses.as_ref()))
}

fn key_file(answers: &Keys) -> String {
    answers.iter().fold(String::new(), |mut text, (id, keys)| {
        writeln!(text, "{id} {}", keys.join(" ")).expect("a string takes any text");
        text
    })
}
