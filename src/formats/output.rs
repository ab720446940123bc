//! What the writers of all formats share.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use sensemill_base::{AtPath, Result, in_order};
use sensemill_table::{Batch, Table};

/// Where a file goes, with its name for errors.
pub struct Sink<'a> {
    pub path: &'a Path,
    pub out: &'a mut dyn Write,
}

impl Sink<'_> {
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.out.write_all(bytes.as_ref()).at(self.path)
    }

    /// Lets `write!` be used on it.
    pub fn write_fmt(&mut self, text: std::fmt::Arguments) -> Result<()> {
        self.out.write_fmt(text).at(self.path)
    }
}

/// Renders row groups in parallel, while the ones before them are taken in order.
pub fn stream<T: Send>(
    table: &Table,
    columns: &[&str],
    render: impl Fn(&Batch) -> T + Sync,
    take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    in_order(table.group_rows().len(), |group| Ok(render(&table.read_group(group, columns)?)), take)
}

/// The shortest digits that read back as the same number, several times faster than `Display` finds them.
pub fn push_number(out: &mut Vec<u8>, number: impl serde::Serialize) {
    serde_json::to_writer(out, &number).expect("a vector takes any number");
}

pub fn push_all<const N: usize>(out: &mut Vec<u8>, texts: [&str; N]) {
    texts.iter().for_each(|text| out.extend_from_slice(text.as_bytes()));
}

/// A cell of CSV. If it is `guarded`, it does not start as a spreadsheet's formula does.
pub fn csv_field(text: &str, guarded: bool) -> Cow<'_, str> {
    let guard = if guarded && text.starts_with(super::spreadsheet::FORMULA_STARTS) { "'" } else { "" };
    if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        ["\"", guard, &text.replace('"', "\"\""), "\""].concat().into()
    } else if guard.is_empty() {
        text.into()
    } else {
        [guard, text].concat().into()
    }
}

/// XML cannot hold control characters, even escaped.
pub fn xml(text: &str) -> String {
    quick_xml::escape::escape(text).replace(|c| matches!(c, '\0'..' ' | '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}")
}
