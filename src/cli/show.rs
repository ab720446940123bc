use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::lines::breakdown::WithBreakdown;
use super::output::Output;
use crate::{Entry, Error, Lexicon, Result, Sense, SenseEntry, SketchOptions, Synset, Unlinked};

/// A list is cut to fit this many characters, so that a line fits a terminal.
const LIST_WIDTH: usize = 86;

/// Show a word's senses, with their hypernyms, classes and links
#[derive(clap::Args)]
pub struct Args {
    /// A word or term, in any form
    #[arg(required = true)]
    word: Vec<String>,
    /// The folder of a build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also its frequency, senses and collocates for each value of this field of the documents
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// List the doubtful hypernyms and links too, with their scores
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let lexicon = Lexicon::open(&args.out)?;
    match lexicon.entry(&args.word.join(" ")) {
        Err(Error::UnknownWord { word, suggestion }) => {
            let hint = other_command(&lexicon).or(suggestion.map(|it| format!("; did you mean `{it}`?")));
            Err(Error::Failed(format!("`{word}` is not in {}{}", args.out.display(), hint.unwrap_or_default())))
        }
        entry => {
            let (whole, options) = (entry?, SketchOptions { limit: 10, ..SketchOptions::default() });
            let by =
                args.by.map(|field| lexicon.breakdown(&whole.word.as_str().into(), &field, &options)).transpose()?;
            let whole = if args.all { whole } else { without_doubtful(whole) };
            args.output.print(&WithBreakdown { whole, by })
        }
    }
}

fn without_doubtful(mut entry: Entry) -> Entry {
    entry.hypernyms.retain(|hypernym| hypernym.shown);
    entry.senses.iter_mut().for_each(|sense| sense.doubtful_link = None);
    Entry { others: entry.others.into_iter().map(without_doubtful).collect(), ..entry }
}

/// For a build that has no senses to show, ends a message with the command that does answer.
fn other_command(lexicon: &Lexicon) -> Option<String> {
    if lexicon.has_table("senses") || lexicon.has_table("wordnet_synsets") {
        return None;
    }
    let commands = [
        ("taxonomy", "`sensemill export taxo` and `sensemill serve` show its taxonomy"),
        ("projection", "`sensemill hypernyms WORD` predicts hypernyms"),
        ("node_vectors", "`sensemill similarity NODE` lists the nearest nodes"),
        ("vectors", "`sensemill similarity WORD` lists the nearest words"),
    ];
    let command = commands.into_iter().find(|(table, _)| lexicon.has_table(table)).map(|(_, command)| command);
    let command = command
        .or((!lexicon.has_table("words")).then_some("`sensemill sql` and `sensemill export csv` read its tables"));
    command.map(|command| format!(": it has no senses to show; {command}"))
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let counts: Vec<String> =
            self.uses.iter().filter_map(|it| Some(format!("{} as {}", it.count?, it.pos))).collect();
        writeln!(out, "{}{}{}", self.word, if counts.is_empty() { "" } else { ": seen " }, counts.join(", "))?;
        let listed = |sense: Option<&str>, shown: bool| -> Vec<String> {
            let own = self.hypernyms.iter().filter(|it| it.of_sense.as_deref() == sense && it.shown == shown);
            own.map(|it| scored(&it.word, Some(it.score))).collect()
        };
        list(out, "is a", &listed(None, true))?;
        whole_list(out, "perhaps", &listed(None, false))?;
        for sense in &self.senses {
            write!(out, "\n{sense}")?;
            whole_list(out, "perhaps", &listed(Some(&sense.sense), false))?;
        }
        if self.senses.is_empty() {
            for it in self.uses.iter().filter(|it| !it.neighbors.is_empty()) {
                writeln!(out, "\n{}#{}", self.word, it.pos)?;
                list(out, "neighbours", &it.neighbors)?;
            }
            writeln!(out, "\nThis build has no sense for it.")?;
        }
        self.others.iter().try_for_each(|other| write!(out, "\nor {other}"))
    }
}

impl Display for SenseEntry {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}{}",
            self.sense,
            self.share.map(|share| format!("  {:.0}%", share * 100.0)).unwrap_or_default()
        )?;
        list(out, "like", &self.members)?;
        list(out, "nearest", &self.nearest)?;
        list(out, "is a", &scored_hypernyms(self))?;
        list(out, "clues", &self.clues)?;
        self.examples.iter().take(1).try_for_each(|example| writeln!(out, "  {:<11}{}", "example", example.text))?;
        if let Some(class) = &self.class {
            // Its labels may hold for most of it and not for this sense, so it is named by its words.
            writeln!(
                out,
                "  {:<11}{} ({} senses): {}",
                "class",
                class.class,
                class.size,
                fitting(&class.members, LIST_WIDTH - 20)
            )?;
        }
        self.link.iter().try_for_each(|synset| writeln!(out, "  {:<11}{synset}", "WordNet"))?;
        let Some(unlinked) = self.unlinked else { return Ok(()) };
        let why = if unlinked == Unlinked::WordMissing { "not there" } else { "no link found" };
        let kind = self.types.first().map(|it| format!("; a kind of {} {}", it.synset, scored(&it.lemmas, it.score)));
        writeln!(out, "  {:<11}{why}{}", "WordNet", kind.unwrap_or_default())?;
        self.doubtful_link.iter().try_for_each(|synset| writeln!(out, "  {:<11}{synset}", "perhaps"))
    }
}

/// A claim with its chance. The published methods' scores are no chances, and may be above 1.
fn scored(claim: &str, score: Option<f32>) -> String {
    let chance = score.filter(|score| (0.0..=1.0).contains(score));
    chance.map_or_else(|| claim.to_owned(), |chance| format!("{claim} {:.0}%", chance * 100.0))
}

pub(super) fn scored_hypernyms(sense: &Sense) -> Vec<String> {
    let scores = sense.hypernym_scores.iter().copied().map(Some).chain(std::iter::repeat(None));
    sense.hypernyms.iter().zip(scores).map(|(word, score)| scored(word, score)).collect()
}

fn whole_list(out: &mut Formatter, heading: &str, items: &[String]) -> fmt::Result {
    items
        .chunks(4)
        .zip([heading].into_iter().chain(std::iter::repeat("")))
        .try_for_each(|(line, heading)| writeln!(out, "  {heading:<11}{}", line.join(", ")))
}

impl Display for Synset {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let definition = self.gloss.split(';').next().unwrap_or_default();
        let end = definition.char_indices().nth(LIST_WIDTH - 15).and_then(|(at, _)| definition[..at].rfind(' '));
        let clipped = &end.map_or(definition.to_owned(), |end| format!("{}…", &definition[..end]));
        write!(
            out,
            "{} {}",
            scored(&self.synset, self.score),
            if definition.is_empty() { &self.lemmas } else { clipped }
        )
    }
}

pub(super) fn list(out: &mut Formatter, heading: &str, items: &[String]) -> fmt::Result {
    if items.is_empty() { Ok(()) } else { writeln!(out, "  {heading:<11}{}", fitting(items, LIST_WIDTH)) }
}

fn fitting(items: &[String], width: usize) -> String {
    let mut used = 0;
    let fit = items.iter().take_while(|item| {
        used += item.chars().count() + 2;
        used <= width
    });
    items[..fit.count().max(1).min(items.len())].join(", ")
}
