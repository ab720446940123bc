//! The one reader of `hypernyms` for queries, so that all of them give the same pairs.

use sensemill_base::Result;
use sensemill_table::{Batch, Table};

use super::{Rows, Tables};

/// Some rows of `hypernyms`.
pub struct Claims {
    rows: Rows,
    has_marks: bool,
}

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub hyponym: &'a str,
    /// Empty if the hyponym has none.
    pub sense: &'a str,
    pub hypernym: &'a str,
    pub score: f32,
    pub is_shown: bool,
    place: i32,
}

impl Claims {
    pub fn of_word(tables: &Tables, word: &str) -> Result<Self> {
        Self::read(tables, &["hypernym_sense"], |columns| tables.rows("hypernyms", word, columns))
    }

    /// Those of the hyponyms that start so.
    pub fn starting_with(tables: &Tables, prefix: &str) -> Result<Self> {
        Self::read(tables, &[], |columns| tables.starting_with("hypernyms", prefix, columns))
    }

    /// Those of the senses whose names start so, and perhaps some more. `word#` stands for that word's alone.
    pub fn of_senses(tables: &Tables, prefix: &str) -> Result<Self> {
        // A word may hold `#` itself, so only what stands before the first is surely a part of it.
        match prefix.split('#').collect::<Vec<_>>()[..] {
            [word, ""] if !word.is_empty() => Self::of_word(tables, word),
            ref parts => Self::starting_with(tables, parts[0]),
        }
    }

    fn read(tables: &Tables, more: &[&'static str], find: impl Fn(&[&'static str]) -> Result<Rows>) -> Result<Self> {
        let has_marks = tables.has_column("hypernyms", "shown")?;
        let marks: &[&str] = if has_marks { &["shown", "place"] } else { &[] };
        Ok(Self { rows: find(&[&["sense", "hypernym", "score"], marks, more].concat())?, has_marks })
    }

    /// In the table's order.
    pub fn all(&self) -> impl Iterator<Item = Claim<'_>> {
        let rows = &self.rows;
        let marks = self.has_marks.then(|| rows.int32("shown").zip(rows.int32("place")));
        let marks = marks.into_iter().flatten().chain(std::iter::repeat((1, 0)));
        let cells = rows.text("hyponym").zip(rows.text("sense")).zip(rows.text("hypernym")).zip(rows.float32("score"));
        cells.zip(marks).map(|((((hyponym, sense), hypernym), score), (shown, place))| Claim {
            hyponym,
            sense,
            hypernym,
            score,
            is_shown: shown != 0,
            place,
        })
    }

    /// One for each of `all`, from `of_word`. Empty where none fits.
    pub fn hypernym_senses(&self) -> impl Iterator<Item = &str> {
        self.rows.text("hypernym_sense")
    }

    /// By sense, and within one in the order of showing.
    pub fn shown(&self) -> Vec<Claim<'_>> {
        let mut shown: Vec<Claim> = self.all().filter(|claim| claim.is_shown).collect();
        shown
            .chunk_by_mut(|a, b| (a.hyponym, a.sense) == (b.hyponym, b.sense))
            .for_each(|own| own.sort_by_key(|it| it.place));
        shown
    }
}

/// For a scan of a table that may mark its rows: `columns`, and `shown` if it has that.
pub fn with_shown<'a>(table: &Table, columns: &[&'a str]) -> Vec<&'a str> {
    columns.iter().copied().chain(table.has_column("shown").then_some("shown")).collect()
}

/// The rows that are shown, of a batch that was read `with_shown`.
pub fn shown_rows<'a>(table: &Table, batch: &'a Batch) -> impl Iterator<Item = usize> + use<'a> {
    let marks = table.has_column("shown").then(|| batch.int32("shown"));
    (0..batch.len()).filter(move |&row| marks.is_none_or(|marks| marks[row] != 0))
}
