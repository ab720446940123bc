use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::output::{Meter, Output};
use crate::{Difference, HypernymPair, LabelledSense, Lexicon, Regrouping, Result};

/// Compare two builds: their words, senses and hypernyms
#[derive(clap::Args)]
pub struct Args {
    /// The earlier build
    old: PathBuf,
    /// The later build
    new: PathBuf,
    /// The most lines of each kind, for the most frequent words; --json lists all
    #[arg(long, default_value_t = 10, value_name = "N")]
    limit: usize,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let (old, new) = (Lexicon::open(&args.old)?, Lexicon::open(&args.new)?);
    let difference = Meter::during("comparing", || old.diff(&new))?;
    args.output.print(&Report { difference, limit: args.limit })
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    difference: Difference,
    #[serde(skip)]
    limit: usize,
}

impl Report {
    fn section(&self, out: &mut Formatter, heading: &str, items: &[impl Display]) -> fmt::Result {
        writeln!(out, "{heading}: {}", items.len())?;
        items.iter().take(self.limit).try_for_each(|item| writeln!(out, "  {item}"))
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let changes = &self.difference;
        self.section(out, "new words", &changes.new_words)?;
        self.section(out, "lost words", &changes.lost_words)?;
        writeln!(out, "senses kept: {}", changes.kept_senses)?;
        self.section(out, "senses that appeared", &changes.appeared)?;
        self.section(out, "senses that vanished", &changes.vanished)?;
        self.section(out, "senses that split", &changes.split)?;
        self.section(out, "senses that merged", &changes.merged)?;
        self.section(out, "hypernyms added", &changes.added_hypernyms)?;
        self.section(out, "hypernyms removed", &changes.removed_hypernyms)
    }
}

impl Display for LabelledSense {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} ({})", self.sense, self.label)
    }
}

impl Display for Regrouping {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let list =
            |senses: &[LabelledSense]| senses.iter().map(LabelledSense::to_string).collect::<Vec<_>>().join(" + ");
        write!(out, "{} -> {}", list(&self.from), list(&self.into))
    }
}

impl Display for HypernymPair {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} is a {}", self.hyponym, self.hypernym)
    }
}
