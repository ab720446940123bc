use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;
use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::Build;

use super::substitution::induce_senses;
use crate::Guard;
use crate::cli::output::Output;
use crate::cli::substitute::model::ModelArgs;
use crate::eval::wsi;
use crate::formats::contexts::{Answers, Dataset, Task, read_related, write_key};
use crate::lexicon::wsd::{Method, Options};

/// Induced senses in context, on SemEval-2013, SemEval-2010, TWSI or RUSSE, beside the trivial baselines
///
/// --model names a model of `wsd` for the build, or else an estimator of substitutes, such as `roberta-base`, by which the
/// set's own contexts are clustered.
#[derive(clap::Args)]
#[command(mut_arg("method", |method| method.conflicts_with("estimator")))]
pub struct Args {
    /// The set's folder or archive, its table of contexts, or its gold key
    #[arg(long, value_name = "PATH")]
    gold: PathBuf,
    /// The build to score
    #[arg(long, value_name = "DIR", required_unless_present_any = ["answers", "estimator"])]
    out: Option<PathBuf>,
    /// Another system's answers to score instead: a SemEval key, or the table of contexts with its predictions
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "estimator"])]
    answers: Option<PathBuf>,
    /// For TWSI: the words of that system's senses, as `word TAB sense TAB member:weight, ...`
    #[arg(long, value_name = "FILE", requires = "answers")]
    senses: Option<PathBuf>,
    /// Score only every other word
    #[arg(long, value_name = "NAME")]
    half: Option<Half>,
    /// Score only the first word and every Nth after it
    #[arg(long, value_name = "N", conflicts_with = "half")]
    every: Option<NonZeroUsize>,
    /// For SemEval-2013: give the build's best sense alone, and not its close rivals with their grades
    #[arg(long, requires = "out")]
    single: bool,
    /// Also write the answers as a SemEval key
    #[arg(long, value_name = "FILE", conflicts_with = "answers")]
    save: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    substitutes: ModelArgs,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Half {
    /// The first word, the third and so on, on which the defaults were tuned
    Tuning,
    /// The others
    HeldOut,
}

pub fn run(mut args: Args) -> Result<()> {
    let mut dataset = Dataset::read(&args.gold)?;
    let guard = Guard::sparing(dataset.sources.iter().cloned().chain(args.out.clone()).chain(args.substitutes.path()));
    args.save.iter().try_for_each(|path| guard.check(path))?;
    args.half.into_iter().for_each(|half| dataset.thin((half == Half::HeldOut).into(), 2));
    args.every.into_iter().for_each(|step| dataset.thin(0, step.get()));
    let method = args.substitutes.model.as_deref().map(|name| Method::from_str(name, false));
    args.options.model = method.clone().and_then(Result::ok);
    let mut answers = match (&args.out, &args.answers) {
        _ if matches!(method, Some(Err(_))) => induce_senses(&args.substitutes, args.out.clone(), &dataset)?,
        (Some(out), _) => {
            wsi::answer(Build::open(out)?, &args.options, &dataset, dataset.task == Task::SemEval2013 && !args.single)?
        }
        (None, file) => {
            let file = file.as_ref().ok_or_else(|| Error::Usage("that model needs a build: give --out DIR".into()))?;
            let answers = Answers::read(file)?;
            if !dataset.instances.iter().any(|instance| answers.of(instance).is_some()) {
                return Err(Error::bad_file(file, format!("it answers no instance of {}", args.gold.display())));
            }
            answers
        }
    };
    if let Some(senses) = &args.senses {
        answers.related = read_related(senses)?;
    }
    args.save
        .iter()
        .try_for_each(|file| guard.write(Some(file), |path, out| write_key(&dataset, &answers, out).at(path)))?;
    args.output.print(&wsi::score(&dataset, &answers))
}
