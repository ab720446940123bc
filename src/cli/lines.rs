//! The commands that read the corpus's lines, and the arguments and wording that they share.

pub mod breakdown;
pub mod changes;
pub mod concordance;
pub mod sketch;

use std::fmt::{self, Formatter};
use std::path::PathBuf;

use unicode_width::UnicodeWidthStr;

use crate::{Pos, Selection};

/// A list is wrapped to so many columns.
const WIDTH: usize = 110;

#[derive(clap::Args)]
pub struct Documents {
    /// The folder of a build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only documents with this value, this period such as 2019-03, or a value in this range such as 2010..2019; repeatable
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = condition)]
    conditions: Vec<(String, String)>,
}

#[derive(clap::Args)]
struct Uses {
    /// Only under this Universal POS tag
    #[arg(long, value_name = "TAG", value_parser = tag)]
    pos: Option<Pos>,
    #[command(flatten)]
    documents: Documents,
}

impl Uses {
    fn of(&self, word: &str, sense: Option<String>) -> Selection {
        Selection { pos: self.pos, sense, conditions: self.documents.conditions.clone(), ..word.into() }
    }
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(field, value)| (field.trim().into(), value.into())).ok_or("expected FIELD=VALUE")
}

fn tag(text: &str) -> Result<Pos, String> {
    let names = || Pos::ALL.iter().map(|pos| pos.name()).collect::<Vec<_>>().join(", ");
    Pos::from_name(&text.to_uppercase()).ok_or_else(|| format!("the choices are: {}", names()))
}

fn lines(count: u64) -> String {
    format!("{} line{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

fn repeats(are_counted: bool) -> &'static str {
    if are_counted { "repeated sentences are counted" } else { "repeated sentences are counted once" }
}

fn write_others(out: &mut Formatter, others: &[String]) -> fmt::Result {
    if others.is_empty() {
        Ok(())
    } else {
        writeln!(out, "what you typed is also a form of: {}", harmless(&others.join(", ")))
    }
}

/// The corpus's text must not steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Writes items between commas after `lead`, on as many lines as they take.
fn write_wrapped(out: &mut Formatter, lead: &str, items: impl IntoIterator<Item = String>) -> fmt::Result {
    let (indent, mut column) = (lead.width(), None);
    for item in items.into_iter().map(|item| harmless(&item)) {
        let start = match column {
            None => write!(out, "{}", harmless(lead)).map(|()| indent),
            Some(used) if used + item.width() + 3 > WIDTH => write!(out, ",\n{:indent$}", "").map(|()| indent),
            Some(used) => write!(out, ", ").map(|()| used + 2),
        };
        column = Some(start? + item.width());
        write!(out, "{item}")?;
    }
    column.map_or(Ok(()), |_| writeln!(out))
}
