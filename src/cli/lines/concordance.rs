use std::fmt::{self, Display, Formatter};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Uses, harmless, lines, repeats, write_others};
use crate::cli::choice::one_of;
use crate::cli::output::{Output, print};
use crate::formats::output::csv_field;
use crate::{Concordance, ConcordanceLine, ConcordanceOptions, Lexicon, LineOrder, Result, Selection};

/// Show the lines of a word, term or phrase in the corpus
#[derive(clap::Args)]
pub struct Args {
    /// A word, or several in a row
    #[arg(required = true)]
    word: Vec<String>,
    /// Only in this sense, such as bank#NOUN#1
    #[arg(long, value_name = "NAME")]
    sense: Option<String>,
    /// Only with this word in the sentence; with --relation, in that relation
    #[arg(long, value_name = "WORD")]
    with: Option<String>,
    /// Only with a word in this relation, as `sketch` names it: amod, -obj, prep_of
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    relation: Option<String>,
    #[command(flatten)]
    uses: Uses,
    /// The most lines to print; 0 for all
    #[arg(long, value_name = "N", default_value_t = ConcordanceOptions::default().limit)]
    limit: usize,
    /// The lines to pass over first
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// The order of the lines
    #[arg(long, value_name = "ORDER", value_parser = one_of::<LineOrder>(), default_value = "corpus")]
    sort: LineOrder,
    /// Draw so many lines at random, and print them all
    #[arg(long, value_name = "N", conflicts_with = "limit")]
    sample: Option<usize>,
    /// Which lines are drawn; without --sample, --limit of them are [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print only the number of lines
    #[arg(long, conflicts_with = "csv")]
    count: bool,
    /// The columns of context on each side, in the terminal
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..))]
    width: u16,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let lexicon = Lexicon::open(&args.uses.documents.out)?;
    let selection =
        Selection { with: args.with, relation: args.relation, ..args.uses.of(&args.word.join(" "), args.sense) };
    if args.count {
        let options = ConcordanceOptions { limit: 1, ..ConcordanceOptions::default() };
        return args.output.print(&lexicon.concordance_in_parts(&selection, &options, |_| Ok(()))?);
    }
    let options = ConcordanceOptions {
        sample: args.sample.or(args.seed.map(|_| args.limit).filter(|&limit| limit > 0)),
        seed: args.seed.unwrap_or_default(),
        order: args.sort,
        offset: args.offset,
        limit: if args.sample.is_some() { 0 } else { args.limit },
    };
    let (mut header, mut shown) = (args.csv.then_some("document,start,end,left,match,right,pos,sense\n"), 0);
    let found = lexicon.concordance_in_parts(&selection, &options, |lines| {
        shown += lines.len() as u64;
        let widest = lines.iter().map(|line| line.text.width()).max().unwrap_or(0);
        let spell = |line| match () {
            () if args.csv => as_csv(line),
            () if args.output.json => serde_json::to_string(line).expect("a line has string keys") + "\n",
            () => aligned(line, args.width.into(), widest),
        };
        print(header.take().map(String::from).into_iter().chain(lines.iter().map(spell)).collect::<String>())
    })?;
    if args.csv || args.output.json {
        return print(header.unwrap_or_default());
    }
    let rest = if shown < found.count {
        format!("{shown} are shown; --offset gives the next, and --limit 0 all\n")
    } else {
        String::new()
    };
    print(format_args!("{}{found}{rest}", if shown > 0 { "\n" } else { "" }))
}

fn as_csv(line: &ConcordanceLine) -> String {
    let sense = line.sense.as_deref().unwrap_or_default();
    let [document, left, text, right, sense] =
        [&line.document, &line.left, &line.text, &line.right, sense].map(|text| csv_field(text, true));
    format!("{document},{},{},{left},{text},{right},{},{sense}\n", line.start, line.end, line.pos)
}

fn aligned(line: &ConcordanceLine, width: usize, widest_match: usize) -> String {
    let fitting = |letters: &mut dyn Iterator<Item = char>, width: usize| {
        let mut used = 0;
        let kept: String = letters
            .take_while(|letter| {
                used += letter.width().unwrap_or(0);
                used <= width
            })
            .collect();
        (width - kept.width().min(width), kept)
    };
    let (left, text, right) = (harmless(line.left.trim_end()), harmless(&line.text), harmless(line.right.trim_start()));
    let (before, left) = fitting(&mut left.chars().rev(), width);
    let (after, right) = fitting(&mut right.chars(), width + widest_match.saturating_sub(text.width()));
    let left: String = left.chars().rev().collect();
    let sense = line
        .sense
        .as_deref()
        .map_or(line.pos.name(), |name| name.rmatch_indices('#').nth(1).map_or(name, |(at, _)| &name[at + 1..]));
    format!("{:before$}{left}  {text}  {right}{:after$}  {sense:<8} {}\n", "", "", harmless(&line.document))
}

impl Display for Concordance {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}: {}; {}", self.word, lines(self.count), repeats(self.repeats_counted))?;
        write_others(out, &self.others)
    }
}
