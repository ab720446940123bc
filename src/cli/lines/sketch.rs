use std::fmt::{self, Display, Formatter};

use super::breakdown::WithBreakdown;
use super::{Uses, harmless, lines, repeats, write_others, write_wrapped};
use crate::cli::output::Output;
use crate::{Collocate, Contrast, ContrastedCollocate, Error, Lexicon, Result, Sketch, SketchOptions};

/// In the terminal, unless --limit is given.
const COLLOCATES_SHOWN: usize = 10;
const RELATIONS_SHOWN: usize = 14;

/// Show a word's typical collocates by grammatical relation, or compare those of two words
#[derive(clap::Args)]
pub struct Args {
    /// A word, or a term or phrase in quotes
    word: String,
    /// Another, to compare it with
    #[arg(conflicts_with = "by")]
    other: Option<String>,
    /// Only in this sense, such as bank#NOUN#1; with two words, once for each
    #[arg(long, value_name = "NAME")]
    sense: Vec<String>,
    #[command(flatten)]
    uses: Uses,
    /// Also for each value of this field of the documents; dates are binned, or say how, as in date:month
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// The most collocates for each relation; 0 for all [default: 10, and 25 in JSON]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The fewest lines that a collocate must have
    #[arg(long, value_name = "N", default_value_t = SketchOptions::default().min_count)]
    min_count: u64,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { word, other, mut sense, uses, by, limit, min_count, output }: Args) -> Result<()> {
    if sense.len() > 1 + usize::from(other.is_some()) {
        return Err(Error::Usage("--sense is given once for each word".into()));
    }
    let lexicon = Lexicon::open(&uses.documents.out)?;
    let usual = if output.json { SketchOptions::default().limit } else { COLLOCATES_SHOWN };
    let (options, is_brief) =
        (SketchOptions { limit: limit.unwrap_or(usual), min_count }, limit.is_none() && !output.json);
    if let Some(other) = other {
        let is_other_s = |name: &String| name.to_lowercase().starts_with(&format!("{}#", other.to_lowercase()));
        let second = if sense.len() == 2 || sense.iter().any(is_other_s) { sense.pop() } else { None };
        let mut contrast = lexicon.contrast(&uses.of(&word, sense.pop()), &uses.of(&other, second), &options)?;
        is_brief.then(|| keep_first_relations(&mut contrast.collocates, |it| &it.relation));
        return output.print(&contrast);
    }
    let selection = uses.of(&word, sense.pop());
    let mut sketch = lexicon.sketch(&selection, &options)?;
    is_brief.then(|| keep_first_relations(&mut sketch.collocates, |it| &it.relation));
    let by = by.map(|field| lexicon.breakdown(&selection, &field, &options)).transpose()?;
    output.print(&WithBreakdown { whole: sketch, by })
}

fn keep_first_relations<T>(collocates: &mut Vec<T>, relation: fn(&T) -> &String) {
    let relations = collocates.chunk_by(|a, b| relation(a) == relation(b));
    collocates.truncate(relations.take(RELATIONS_SHOWN).map(<[T]>::len).sum());
}

impl Display for Sketch {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let tag = self.pos.map(|pos| format!(" as {pos}")).unwrap_or_default();
        let name = self.sense.as_ref().unwrap_or(&self.word);
        writeln!(out, "{name}{tag}: {}; {}", lines(self.count), repeats(self.repeats_counted))?;
        write_others(out, &self.others)?;
        writeln!(
            out,
            "{}",
            if self.collocates.is_empty() {
                "no collocate is frequent enough"
            } else {
                "each collocate has its lines and its (logDice)"
            }
        )?;
        for same in self.collocates.chunk_by(|a, b| a.relation == b.relation) {
            writeln!(out, "\n{}", harmless(&format!("{}  [{}]", same[0].heading, same[0].relation)))?;
            let spell = |Collocate { word, count, score, .. }: &Collocate| format!("{word} {count} ({score:.1})");
            write_wrapped(out, "  ", same.iter().map(spell))?;
        }
        Ok(())
    }
}

impl Display for Contrast {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { word, other, .. } = self;
        writeln!(
            out,
            "{word}: {}; {other}: {}; {}",
            lines(self.count),
            lines(self.other_count),
            repeats(self.repeats_counted)
        )?;
        writeln!(out, "each collocate has its lines with {word} and with {other}")?;
        let [first, second] = if word == other { ["first", "second"] } else { [word.as_str(), other] };
        let width = [first, second, "both"].map(|name| name.chars().count()).into_iter().max().unwrap_or(0);
        for same in self.collocates.chunk_by(|a, b| a.relation == b.relation) {
            writeln!(out, "\n{}", harmless(&format!("{}  [{}]", same[0].heading, same[0].relation)))?;
            for (side, name) in [("first", first), ("both", "both"), ("second", second)] {
                let spell = |it: &ContrastedCollocate| format!("{} {}:{}", it.word, it.count, it.other_count);
                write_wrapped(
                    out,
                    &format!("  {name:<width$}  "),
                    same.iter().filter(|it| it.typical_of == side).map(spell),
                )?;
            }
        }
        Ok(())
    }
}
