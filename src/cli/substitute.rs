pub mod model;

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use self::model::{Meters, ModelArgs, SourceArgs, announce};
use super::output::{Output, print};
use crate::formats::substitutes::{parse_pos, queries};
use crate::{Error, Pos, Query, Result, SubstituteOptions, Substitutes};

/// Rank the words that could stand in a word's place in a text
#[derive(clap::Args)]
pub struct Args {
    /// The text [default: each line of standard input]
    text: Option<String>,
    /// A table with the columns `text` and `word`; with --word, also plain lines
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    file: Option<PathBuf>,
    /// The target, as it is written or as its lemma
    #[arg(long, required_unless_present_any = ["file", "position"])]
    word: Option<String>,
    /// Where the target stands, in characters from 0
    #[arg(long, value_name = "START[,END]", value_parser = queries::parse_position)]
    position: Option<Range<usize>>,
    /// Which of a repeated word's occurrences is meant [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "position")]
    occurrence: Option<NonZeroUsize>,
    /// The target's part of speech; X leaves substitutes unlemmatised [default: the tagger's]
    #[arg(long, value_name = "TAG", value_parser = parse_pos)]
    pos: Option<Pos>,
    /// Rank these, and not the vocabulary
    #[arg(long, value_name = "WORD,...", value_delimiter = ',')]
    candidates: Vec<String>,
    /// How many of the vocabulary to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print the model's own tokens, none lemmatised or dropped; by default masked and in floats
    #[arg(long, conflicts_with = "candidates")]
    raw: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let queries = args.queries()?;
    let substituter = args.sources.open(SubstituteOptions { raw: args.raw, ..args.model.options() })?;
    announce(&substituter);
    for report in substituter.substitutes(queries, args.top, &Meters)? {
        match (&args.text, args.output.json) {
            (Some(_), _) if report.substitutes.is_empty() && args.top > 0 => {
                return Err(Error::Failed(format!("the model knows no substitute for `{}`", report.target)));
            }
            (Some(_), _) => args.output.print(&report)?,
            (None, true) => print(serde_json::to_string(&report).expect("a report has string keys") + "\n")?,
            (None, false) => print(format_args!("{}: {report}\n", report.id))?,
        }
    }
    Ok(())
}

impl Args {
    fn queries(&self) -> Result<Vec<Query>> {
        let template = Query {
            word: self.word.clone().unwrap_or_default(),
            position: self.position.clone(),
            nth: self.occurrence,
            pos: self.pos,
            candidates: self.candidates.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect(),
            ..Query::default()
        };
        match (&self.text, &self.file) {
            (Some(text), _) => Ok(vec![Query { id: "1".into(), text: text.clone(), ..template }]),
            (None, Some(file)) => queries::read(file, &template),
            (None, None) => queries::read_lines(Path::new("/dev/stdin"), &template),
        }
    }
}

impl Display for Substitutes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { target, pos, start, substitutes, .. } = self;
        writeln!(out, "{target} ({pos}, at character {start})")?;
        let width = substitutes.iter().map(|substitute| substitute.word.chars().count()).max().unwrap_or(0);
        substitutes.iter().try_for_each(|substitute| {
            let relation = substitute.relation.map_or("", |relation| relation.name());
            let line = format!("  {:width$}  {:.4}  {relation}", substitute.word, substitute.probability);
            writeln!(out, "{}", line.trim_end())
        })
    }
}
