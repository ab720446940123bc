use std::fmt::{self, Display, Formatter};

use super::breakdown::shares;
use super::{Documents, harmless, write_wrapped};
use crate::cli::output::{Meter, Output};
use crate::{Changes, Lexicon, Result};

/// Rank the words whose senses differ most among sources, genres or years
#[derive(clap::Args)]
pub struct Args {
    /// The field of the documents; dates are binned, or say how, as in date:month
    #[arg(long, value_name = "FIELD")]
    by: String,
    #[command(flatten)]
    documents: Documents,
    /// The most words to list; 0 for all
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[command(flatten)]
    output: Output,
}

pub fn run(Args { by, documents, limit, output }: Args) -> Result<()> {
    let lexicon = Lexicon::open(&documents.out)?;
    output.print(&Meter::during("changes", || lexicon.changes(&by, &documents.conditions, limit))?)
}

impl Display for Changes {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { field, tested, changed, words } = self;
        if *tested == 0 {
            return writeln!(out, "no word with several senses has enough documents under two values of {field}");
        }
        writeln!(out, "{changed} of {tested} words differ in their senses by {field}, beyond chance")?;
        for word in words {
            writeln!(out, "\n{}  {:.2}", harmless(&word.word), word.score)?;
            let width = word.values.iter().map(|it| it.value.chars().count()).max().unwrap_or(0);
            for it in &word.values {
                write_wrapped(
                    out,
                    &format!("  {:<width$} {:>6} documents  ", it.value, it.documents),
                    shares(&it.senses),
                )?;
            }
        }
        Ok(())
    }
}
