use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sensemill_base::{Error, Result};
use sensemill_runner::Build;
use sensemill_text::Pos;
use serde::Serialize;

use super::output::{Meter, Output};
use crate::formats::input::for_each_line;
use crate::formats::pairs::read_item_pairs;
use crate::lexicon::similarity::{Comparer, Measure, Mention};
use crate::wordnet::pos_of_letter;

/// How similar two words, synsets or nodes are, or which are most similar to one
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["first", "pairs", "each"]))]
pub struct Args {
    /// A word, a synset (dog.n.01, 02084071-n or dog%1:05:00::) or a node. Alone, it is compared with all others
    first: Option<String>,
    /// The one to compare it with
    second: Option<String>,
    /// Score the two items on each line of this file
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Compare the item on each line of this file with all others
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    /// How many of the most similar are printed
    #[arg(long, short = 'k', value_name = "N", default_value_t = 10, conflicts_with_all = ["second", "pairs"])]
    top: usize,
    /// Print all of them
    #[arg(long, conflicts_with_all = ["second", "pairs", "top"])]
    all: bool,
    /// [default: by the build's vectors, or else by its thesaurus; with --wordnet, path]
    #[arg(long, ignore_case = true)]
    measure: Option<Measure>,
    /// The part of speech of the words, such as NOUN or n
    #[arg(long, value_name = "TAG", value_parser = tag)]
    pos: Option<Pos>,
    /// For maxsimc and avgsimc: the text around both words or, given twice, around each
    #[arg(long, value_name = "TEXT")]
    context: Vec<String>,
    /// The folder of a build
    #[arg(long, value_name = "DIR", required_unless_present = "wordnet")]
    out: Option<PathBuf>,
    /// A lexical resource, for the exact measures with no build
    #[arg(long, value_name = "PATH", conflicts_with = "out")]
    wordnet: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Score {
    first: String,
    second: String,
    /// None if either is unknown.
    similarity: Option<f64>,
}

#[derive(Serialize)]
struct Scores(Vec<Score>);

/// What every item is compared with and by.
struct Question {
    args: Args,
    contexts: [Vec<String>; 2],
}

pub fn run(args: Args) -> Result<()> {
    let contexts = match &args.context[..] {
        [] => Default::default(),
        [both] => [words(both), words(both)],
        [first, second] => [words(first), words(second)],
        _ => return Err(Error::Usage("give --context once for both words, or once for each".into())),
    };
    let question = Question { args, contexts };
    match &question.args {
        Args { first: Some(first), second: Some(second), .. } => question.one_pair([first.clone(), second.clone()]),
        Args { first: Some(item), .. } => question.against_all(std::slice::from_ref(item)),
        Args { pairs: Some(path), .. } => question.many_pairs(read_item_pairs(path)?),
        Args { each, .. } => {
            let mut items = Vec::new();
            for_each_line(each.as_ref().expect("clap requires one of the three"), |line| {
                items.push(line.trim().to_owned());
                Ok(())
            })?;
            question.against_all(&items)
        }
    }
}

impl Question {
    fn one_pair(&self, pair: [String; 2]) -> Result<()> {
        let comparer = self.open(&pair)?;
        let is_unknown = |item: &&String| comparer.between([self.mention(item, 0); 2]).is_none();
        pair.iter().find(is_unknown).map_or(Ok(()), |item| Err(unknown(item)))?;
        self.args.output.print(&self.score(&comparer, pair))
    }

    fn many_pairs(&self, pairs: Vec<[String; 2]>) -> Result<()> {
        let comparer = self.open(pairs.as_flattened())?;
        let score_all = || pairs.into_par_iter().map(|pair| self.score(&comparer, pair)).collect();
        let scores: Vec<Score> = Meter::during("comparing", score_all);
        let mut lacking = scores.iter().filter(|score| score.similarity.is_none());
        if let Some(Score { first, second, .. }) = lacking.next() {
            eprintln!(
                "pairs with an unknown item, and so no score: {}, such as `{first}`, `{second}`",
                lacking.count() + 1
            );
        }
        self.args.output.print(&Scores(scores))
    }

    fn against_all(&self, items: &[String]) -> Result<()> {
        let (comparer, top) = (self.open(items)?, if self.args.all { usize::MAX } else { self.args.top });
        let (mut scores, mut spent) = (Vec::new(), Duration::ZERO);
        let meter = Meter::counting("comparing", "items").up_to(items.len());
        for item in meter.wrap_iter(items.iter()) {
            let start = Instant::now();
            let ranking = comparer.against_all(self.mention(item, 0))?.ok_or_else(|| unknown(item))?;
            spent += start.elapsed();
            let score = |(second, similarity)| Score { first: item.clone(), second, similarity: Some(similarity) };
            scores.extend(ranking.best(top).into_iter().map(score));
        }
        drop(meter);
        eprintln!("comparing one item with all took {:.3} ms", spent.as_secs_f64() * 1e3 / items.len().max(1) as f64);
        self.args.output.print(&Scores(scores))
    }

    fn open(&self, items: &[String]) -> Result<Comparer> {
        let Args { out, wordnet, measure, context, .. } = &self.args;
        let build = out.as_deref().map(Build::open).transpose()?;
        let by_default =
            || if context.is_empty() { build.as_ref().map(Measure::best_for) } else { Some(Measure::MaxSimC) };
        let measure = measure.or_else(by_default).unwrap_or(Measure::Path);
        if measure.of_senses().is_some_and(|measure| measure.needs_contexts()) == context.is_empty() {
            return Err(Error::Usage(
                "the measures maxsimc and avgsimc need --context TEXT, and no other takes it".into(),
            ));
        }
        let mentions = items.iter().zip((0..2).cycle()).map(|(item, side)| self.mention(item, side));
        match &build {
            Some(build) => Comparer::open(build, measure, mentions),
            None => Comparer::of_resource(wordnet.as_ref().expect("clap requires one of the two"), measure),
        }
    }

    fn mention<'a>(&'a self, word: &'a str, side: usize) -> Mention<'a> {
        Mention { word, pos: self.args.pos, context: &self.contexts[side] }
    }

    fn score(&self, comparer: &Comparer, [first, second]: [String; 2]) -> Score {
        Score { similarity: comparer.between([self.mention(&first, 0), self.mention(&second, 1)]), first, second }
    }
}

fn unknown(item: &str) -> Error {
    Error::Failed(format!("the measure knows no word, synset or node `{item}`"))
}

pub(super) fn tag(name: &str) -> Result<Pos, &'static str> {
    pos_of_letter(name)
        .or_else(|| Pos::from_name(&name.to_uppercase()))
        .ok_or("expected a tag such as NOUN, or n, v, a or r")
}

fn words(text: &str) -> Vec<String> {
    unicode_segmentation::UnicodeSegmentation::unicode_words(text).map(str::to_lowercase).collect()
}

/// A line of TSV.
impl Display for Score {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}\t{}\t", self.first, self.second)?;
        match self.similarity {
            Some(huge) if huge > 1e9 => writeln!(out, "{huge:e}"),
            Some(similarity) => writeln!(out, "{similarity:.8}"),
            None => writeln!(out),
        }
    }
}

impl Display for Scores {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|score| score.fmt(out))
    }
}
