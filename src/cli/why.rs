use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::output::Output;
use crate::{
    Error, EvidenceLimits, Explanation, Hypernymy, Lexicon, NeighborRank, Quote, Result, SharedFeature, Step, Support,
    Synonym, Verdict,
};

/// Show the shared features, patterns and sentences behind a neighbour, a hypernym or a synonym
#[derive(clap::Args)]
pub struct Args {
    /// A lemma, or a multiword term in quotes
    word: String,
    /// Its neighbour, hypernym, hyponym or synonym
    other: String,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The shared features to list
    #[arg(long, value_name = "N", default_value_t = EvidenceLimits::default().features)]
    features: usize,
    /// The sentences to quote for a hypernym, and the pairs of them for a neighbour
    #[arg(long, value_name = "N", default_value_t = EvidenceLimits::default().sentences)]
    sentences: usize,
    /// The most shards to search for a neighbour's sentences
    #[arg(long, value_name = "N", default_value_t = EvidenceLimits::default().shards)]
    shards: usize,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { word, other, out, features, sentences, shards, output }: Args) -> Result<()> {
    match Lexicon::open(&out)?.explain(&word, &other, EvidenceLimits { features, sentences, shards }) {
        Err(Error::UnknownWord { word, .. }) => {
            Err(Error::Failed(format!("{} has no word `{word}`; words are lemmas", out.display())))
        }
        explanation => output.print(&explanation?),
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { word, other, .. } = self;
        for NeighborRank { word, pos, neighbor, neighbor_pos, rank, score } in &self.neighbors {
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
        for Synonym { kind, score, shown, sentence, .. } in &self.synonyms {
            let doubt = if *shown { "" } else { ", too doubtful to be exported" };
            writeln!(out, "\n{other} can stand for {word} ({kind}), with score {score:.2}{doubt}")?;
            sentence.iter().try_for_each(|sentence| writeln!(out, "    {sentence}"))?;
        }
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
    for Verdict { outcome, sense, score, shown, reason, support } in &pair.verdicts {
        let sense = if sense.is_empty() { String::new() } else { format!(" for {sense}") };
        let doubt = if *shown || outcome == "removed" { "" } else { ", too doubtful to be shown" };
        writeln!(out, "  {outcome}{sense}, with score {score:.2}{doubt}: {reason}")?;
        write_support(out, support, pair)?;
    }
    write_sentences(out, &pair.sentences)
}

fn write_support(out: &mut Formatter, support: &Support, pair: &Hypernymy) -> fmt::Result {
    let Support { mentions, similar, through, is_head, class } = support;
    if let Some(mentions) = mentions.filter(|_| !pair.patterns.is_empty()) {
        writeln!(out, "    mentions in this sense: {mentions}")?;
    }
    for (heading, steps) in [("similar words that have it", similar), ("by way of", through)] {
        let steps: Vec<String> = steps.iter().map(|Step { word, score }| format!("{word} {score:.2}")).collect();
        if !steps.is_empty() {
            writeln!(out, "    {heading}: {}", steps.join(", "))?;
        }
    }
    if *is_head {
        writeln!(out, "    it is the head of the term")?;
    }
    class.iter().try_for_each(|class| writeln!(out, "    it labels the sense's class, {class}"))
}

fn write_sentences(out: &mut Formatter, examples: &[Quote]) -> fmt::Result {
    if !examples.is_empty() {
        writeln!(out, "  sentences:")?;
    }
    for Quote { shows, text, file, line, document } in examples {
        let file = file.as_ref().map(|path| format!("{}, ", path.display())).unwrap_or_default();
        let document = document.as_ref().map(|id| format!(", document {id}")).unwrap_or_default();
        writeln!(out, "    [{shows}] {text}\n      {file}line {line}{document}")?;
    }
    Ok(())
}
