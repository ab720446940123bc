use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use serde::Serialize;

use super::output::Output;
use crate::{Error, Lexicon, Predictions, Result};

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
struct Answers(Vec<Predictions>);

pub fn run(args: Args) -> Result<()> {
    let words: Vec<&str> = args.words.iter().map(String::as_str).collect();
    let answers = Lexicon::open(&args.out)?.predict_hypernyms(&words, args.top.into())?;
    if answers.iter().all(|answer| answer.hypernyms.is_none()) {
        return Err(Error::Failed(format!("this build has no vector for `{}`", words.join("`, `"))));
    }
    args.output.print(&Answers(answers))
}

impl Display for Answers {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|Predictions { word, hypernyms }| match hypernyms {
            Some(best) => {
                writeln!(out, "{word}: {}", best.iter().map(|it| it.hypernym.as_str()).collect::<Vec<_>>().join(", "))
            }
            None => writeln!(out, "{word} has no vector"),
        })
    }
}
