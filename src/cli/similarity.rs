use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::choice::one_of;
use super::output::{Meter, Output};
use crate::formats::input::for_each_line;
use crate::formats::pairs::read_item_pairs;
use crate::wordnet::pos_of_letter;
use crate::{Comparison, Error, Lexicon, Measure, Pos, Result, Similarity, SimilarityOptions};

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
    #[arg(long, ignore_case = true, value_parser = one_of::<Measure>())]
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
struct Scores(Vec<Similarity>);

pub fn run(args: Args) -> Result<()> {
    let printed = match &args {
        Args { first: Some(first), second: Some(second), .. } => args.one_pair(first.clone(), second.clone()),
        Args { first: Some(item), .. } => args.against_all(vec![item.clone()]),
        Args { pairs: Some(path), .. } => args.many_pairs(read_item_pairs(path)?),
        Args { each, .. } => args.against_all(read_items(each.as_ref().expect("clap requires one of the three"))?),
    };
    printed.map_err(|error| match error {
        Error::UnknownWord { word, .. } => Error::Failed(format!("the measure knows no word, synset or node `{word}`")),
        other => other,
    })
}

fn read_items(path: &Path) -> Result<Vec<String>> {
    let mut items = Vec::new();
    for_each_line(path, |line| {
        items.push(line.trim().to_owned());
        Ok(())
    })?;
    Ok(items)
}

impl Args {
    fn one_pair(&self, first: String, second: String) -> Result<()> {
        let similarity = Some(self.compare(vec![first.clone(), second.clone()])?.between(0, 1)?);
        self.output.print(&Similarity { first, second, similarity })
    }

    fn many_pairs(&self, pairs: Vec<[String; 2]>) -> Result<()> {
        let comparison = self.compare(pairs.into_flattened())?;
        let scores = Meter::during("comparing", || comparison.pairs());
        let mut lacking = scores.iter().filter(|score| score.similarity.is_none());
        if let Some(Similarity { first, second, .. }) = lacking.next() {
            eprintln!(
                "pairs with an unknown item, and so no score: {}, such as `{first}`, `{second}`",
                lacking.count() + 1
            );
        }
        self.output.print(&Scores(scores))
    }

    fn against_all(&self, items: Vec<String>) -> Result<()> {
        let (comparison, top) = (self.compare(items)?, if self.all { usize::MAX } else { self.top });
        let (items, mut scores, mut spent) = (comparison.items(), Vec::new(), Duration::ZERO);
        let meter = Meter::counting("comparing", "items").up_to(items.len());
        for (place, item) in meter.wrap_iter(items.iter().enumerate()) {
            let start = Instant::now();
            let ranking = comparison.against_all(place)?;
            spent += start.elapsed();
            let score = |(second, similarity)| Similarity { first: item.clone(), second, similarity: Some(similarity) };
            scores.extend(ranking.best(top).into_iter().map(score));
        }
        drop(meter);
        eprintln!("comparing one item with all took {:.3} ms", spent.as_secs_f64() * 1e3 / items.len().max(1) as f64);
        self.output.print(&Scores(scores))
    }

    fn compare(&self, items: Vec<String>) -> Result<Comparison> {
        let contexts = match &self.context[..] {
            [] => None,
            [both] => Some([both.clone(), both.clone()]),
            [first, second] => Some([first.clone(), second.clone()]),
            _ => return Err(Error::Usage("give --context once for both words, or once for each".into())),
        };
        let options = SimilarityOptions { measure: self.measure, pos: self.pos, contexts };
        match &self.wordnet {
            Some(resource) => Comparison::in_resource(resource, items, &options),
            None => Lexicon::open(self.out.as_ref().expect("clap requires one of the two"))?.compare(items, &options),
        }
    }
}

pub(super) fn tag(name: &str) -> Result<Pos, &'static str> {
    pos_of_letter(name)
        .or_else(|| Pos::from_name(&name.to_uppercase()))
        .ok_or("expected a tag such as NOUN, or n, v, a or r")
}

/// A line of TSV.
impl Display for Similarity {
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
