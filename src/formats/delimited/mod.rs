//! The one reader of delimited text: CSV, TSV and lists, as spreadsheets, data frames and people save them.
//!
//! `Dialect` finds the separator and the header in a file's head. `Rows` then reads the rest, or `Blocks` for several
//! threads. `Sheet` does both for a small file.

mod cells;
mod dialect;
mod numbers;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;

pub use dialect::{Dialect, SEPARATORS, Style};
pub use numbers::{DecimalMark, is_number};
pub use rows::{Block, Blocks, Fault, Row, Rows};
pub use sheet::Sheet;

/// The place of a column, whose name may be written as `Context ID`, `contextId` or `#context_id` for `context_id`.
pub fn position<S: AsRef<str>>(names: &[S], wanted: &str) -> Option<usize> {
    let find = |same: &dyn Fn(&str) -> bool| names.iter().position(|name| same(name.as_ref()));
    let letters = |name: &str| name.trim_start_matches('#').to_lowercase().replace([' ', '\u{a0}', '_', '-'], "");
    let wanted_letters = letters(wanted);
    find(&|name| name == wanted).or_else(|| find(&|name| letters(name) == wanted_letters))
}

/// The column under the first of `names` that the header has.
pub fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| position(header, name))
}
