use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use sensemill_base::{Error, Result};
use sensemill_runner::Build;
use serde::Serialize;

use super::output::Output;
use crate::build::projection::{HypernymModel, Prediction};
use crate::wordnet::word_of;

/// Predict the hypernyms of any word that has a vector
#[derive(clap::Args)]
pub struct Args {
    /// Words; quote a term that has spaces
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
    /// The folder of a `projection` build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The hypernyms to give for each
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    top: u16,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Answer {
    word: String,
    /// None for a word with no vector.
    hypernyms: Option<Vec<Prediction>>,
}

#[derive(Serialize)]
struct Answers(Vec<Answer>);

pub fn run(args: Args) -> Result<()> {
    let build = Build::open(&args.out)?;
    if !build.manifest().pipeline.stages.iter().any(|stage| stage.kind == "projection") {
        let how = format!("make one with `sensemill run projection --input lexicon={} --out DIR`", args.out.display());
        return Err(Error::Failed(format!("{} is not a `projection` build; {how}", args.out.display())));
    }
    let words: Vec<String> = args.words.iter().map(|word| word_of(word.trim())).collect();
    let model = HypernymModel::read(|name| build.table(name))?;
    let predictions = model.predict(&words.iter().map(String::as_str).collect::<Vec<_>>(), args.top.into())?;
    if predictions.iter().all(Option::is_none) {
        return Err(Error::Failed(format!("this build has no vector for `{}`", words.join("`, `"))));
    }
    args.output.print(&Answers(
        words.into_iter().zip(predictions).map(|(word, hypernyms)| Answer { word, hypernyms }).collect(),
    ))
}

impl Display for Answers {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Answer { word, hypernyms }| match hypernyms {
            Some(best) => {
                writeln!(out, "{word}: {}", best.iter().map(|it| it.hypernym.as_str()).collect::<Vec<_>>().join(", "))
            }
            None => writeln!(out, "{word} has no vector"),
        })
    }
}
