use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::cli::output::Output;
use crate::cli::substitute::model::{Meters, ModelArgs, SourceArgs, announce};
use crate::cli::wsd::options::OptionArgs;
use crate::score::{self, Inducer};
use crate::{Error, Lexicon, Method, Named, Result};

/// Induced senses in context, on SemEval, TWSI, RUSSE or your own labelled uses, beside the trivial baselines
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
    options: OptionArgs,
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

pub fn run(args: Args) -> Result<()> {
    let first = usize::from(args.half == Some(Half::HeldOut));
    let every = args.every.unwrap_or(NonZeroUsize::MIN.saturating_add(args.half.is_some().into()));
    let score =
        |inducer: Inducer| args.output.print(&score::wsi(inducer, &args.gold, first, every, args.save.as_deref())?);
    let model =
        args.substitutes.model.as_deref().map(|name| Method::from_name(name).filter(|it| it.chooses_induced_senses()));
    match (model, &args.out, &args.answers) {
        (Some(None), out, _) => {
            let substituter = SourceArgs::of_build(out.clone()).open(args.substitutes.options().for_induction())?;
            announce(&substituter);
            score(Inducer::Substitutes(&substituter, &Meters))
        }
        (model, Some(out), _) => {
            let options = args.options.with_model(model.flatten());
            score(Inducer::Lexicon { lexicon: &Lexicon::open(out)?, options: &options, single: args.single })
        }
        (_, None, Some(answers)) => score(Inducer::Answers { answers, senses: args.senses.as_deref() }),
        (_, None, None) => Err(Error::Usage("that model needs a build: give --out DIR".into())),
    }
}
