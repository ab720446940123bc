use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use sensemill_base::{Error, Result};
use sensemill_runner::Build;
use serde::Serialize;

use super::output::Output;
use crate::lexicon::evidence::{Evidence, Example, Hypernymy, Neighbor, SharedFeature, Verdict};

/// Show the shared features, patterns and sentences behind a neighbour or a hypernym
#[derive(clap::Args)]
pub struct Args {
    /// A lemma, or a multiword term in quotes
    word: String,
    /// Its neighbour, hypernym or hyponym
    other: String,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The shared features to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    features: usize,
    /// The sentences to quote for a hypernym, and the pairs of them for a neighbour
    #[arg(long, value_name = "N", default_value_t = 3)]
    sentences: usize,
    /// The most shards to search for a neighbour's sentences
    #[arg(long, value_name = "N", default_value_t = 6)]
    shards: usize,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report {
    word: String,
    other: String,
    /// In both directions.
    neighbors: Vec<Neighbor>,
    shared_feature_count: usize,
    shared_features: Vec<SharedFeature>,
    sentences: Vec<Example>,
    /// In both directions.
    hypernyms: Vec<Hypernymy>,
}

pub fn run(args: Args) -> Result<()> {
    let build = Build::open(&args.out)?;
    let evidence = Evidence::open(&build)?;
    // Only tokenized text keeps its capitals.
    let spell = |word: &str| Ok::<_, Error>(if evidence.knows(word)? { word.to_owned() } else { word.to_lowercase() });
    let (word, other) = (spell(&args.word)?, spell(&args.other)?);
    let (mut neighbors, mut hypernyms) = (Vec::new(), Vec::new());
    for (one, another) in [(&word, &other), (&other, &word)].into_iter().take(if word == other { 1 } else { 2 }) {
        neighbors.extend(evidence.neighbors(one, another)?);
        hypernyms.extend(evidence.hypernymy(one, another, args.sentences)?);
    }
    for word in [&word, &other].into_iter().filter(|_| neighbors.is_empty() && hypernyms.is_empty()) {
        if !evidence.knows(word)? {
            return Err(Error::Failed(format!("{} has no word `{word}`; words are lemmas", args.out.display())));
        }
    }
    let closest = neighbors.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    let tag = |word: &str| closest.map(|pair| if pair.word == word { &*pair.pos } else { &*pair.neighbor_pos });
    let mut shared_features = evidence.shared_features([(&word, tag(&word)), (&other, tag(&other))])?;
    let quoted = if neighbors.is_empty() { 0 } else { args.sentences };
    let sentences = evidence.quote_features([&word, &other], &shared_features, quoted, args.shards)?;
    let shared_feature_count = shared_features.len();
    shared_features.truncate(args.features);
    args.output.print(&Report { word, other, neighbors, shared_feature_count, shared_features, sentences, hypernyms })
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { word, other, .. } = self;
        for Neighbor { word, pos, neighbor, neighbor_pos, rank, score } in &self.neighbors {
            writeln!(out, "{neighbor} ({neighbor_pos}) is neighbour {rank} of {word} ({pos}), with score {score:.3}")?;
        }
        if self.neighbors.is_empty() {
            writeln!(out, "{word} and {other} are not neighbours")?;
        }
        if self.shared_feature_count > 0 {
            writeln!(out, "  shared features: {} (times with {word}, with {other})", self.shared_feature_count)?;
        }
        for SharedFeature { feature, counts: [ours, theirs], .. } in &self.shared_features {
            writeln!(out, "    {feature:<32} {ours:>6} {theirs:>6}")?;
        }
        write_sentences(out, &self.sentences)?;
        if self.hypernyms.is_empty() {
            writeln!(out, "\nneither is a hypernym of the other")?;
        }
        self.hypernyms.iter().try_for_each(|pair| write_hypernymy(out, pair))
    }
}

fn write_hypernymy(out: &mut Formatter, pair: &Hypernymy) -> fmt::Result {
    writeln!(out, "\n{} as a hypernym of {}", pair.hypernym, pair.hyponym)?;
    match (pair.count, pair.patterns.is_empty()) {
        (0, true) => writeln!(out, "  no pattern found it")?,
        (0, false) => writeln!(out, "  mentions: too weak for noisy_hypernyms")?,
        (count, _) => writeln!(out, "  mentions: {count}")?,
    }
    for pattern in &pair.patterns {
        writeln!(out, "    {:<32} {:>6}  weight {:.2}", pattern.pattern, pattern.count, pattern.weight)?;
    }
    for Verdict { outcome, sense, score, reason } in &pair.verdicts {
        let sense = if sense.is_empty() { String::new() } else { format!(" for {sense}") };
        writeln!(out, "  {outcome}{sense}, with score {score:.2}: {reason}")?;
    }
    write_sentences(out, &pair.sentences)
}

fn write_sentences(out: &mut Formatter, examples: &[Example]) -> fmt::Result {
    if !examples.is_empty() {
        writeln!(out, "  sentences:")?;
    }
    for Example { shows, text, file, line, document } in examples {
        let file = file.as_ref().map(|path| format!("{}, ", path.display())).unwrap_or_default();
        let document = document.as_ref().map(|id| format!(", document {id}")).unwrap_or_default();
        writeln!(out, "    [{shows}] {text}\n      {file}line {line}{document}")?;
    }
    Ok(())
}
