//! Edge lists in text. The stream is read once, in blocks that threads parse side by side.

use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use sensemill_base::{Error, Result};

use super::columns::{Columns, is_column_name};
use super::share::{Share, check_name};
use crate::formats::delimited::{Block, Blocks, DecimalMark, Dialect, Fault, Row, Style, is_number};
use crate::formats::terms::is_total_label;

const STYLE: Style = Style { may_be_aligned_by_spaces: true, ..Style::WORDS };

/// `head` is the start of `text`.
pub fn read(path: &Path, head: &str, text: Box<dyn Read + Send>, shares: &mut [Share]) -> Result<()> {
    let is_header = |row: &[&str]| Columns::of_header(row, &|_| true).is_some();
    // Where no line is an edge, the first is read all the same, to say what is wrong with it.
    let tests: [fn(&[&str]) -> bool; 3] = [is_edge, |row| row.len() > 1, |_| true];
    let Some(mut dialect) = tests.iter().find_map(|is_row| Dialect::find(head, STYLE, &is_header, is_row)) else {
        return Ok(());
    };
    let layout =
        Layout::of(&mut dialect).map_err(|cause| Error::bad_line(path, dialect.lines_above as u64 + 1, cause))?;
    let blocks = Mutex::new(Blocks::new(&dialect, text));
    let blocks = || blocks.lock().expect("no holder panics");
    let read_share = |share: &mut Share| {
        let mut block = Block::default();
        while blocks().next(&mut block)? {
            layout.read(&mut block, share).inspect_err(|_| blocks().stop())?;
        }
        Ok(())
    };
    // Every block before a faulty one is already being parsed, so the first fault is always among those found.
    let first_fault = shares.par_iter_mut().filter_map(|share| read_share(share).err()).min();
    first_fault.map_or(Ok(()), |(line, cause): Fault| Err(Error::bad_line(path, line, cause)))
}

fn is_edge(row: &[&str]) -> bool {
    match row {
        // These are split at a comma within NetworkX's attributes, or within a weight such as that of `a b 2,5`.
        [source, ..] if source.contains(" {'") => false,
        [spaced, decimals] if is_number(decimals) && spaced.split(' ').skip(2).last().is_some_and(is_number) => false,
        [source, target, rest @ ..] if !source.is_empty() && !target.is_empty() => match rest {
            [attributes, ..] if attributes.starts_with('{') => true,
            [weight, rest @ ..] => (weight.is_empty() || is_number(weight)) && rest.concat().is_empty(),
            [] => true,
        },
        _ => false,
    }
}

struct Layout {
    separator: u8,
    columns: Columns,
    decimal_mark: DecimalMark,
    /// Then an empty cell is a weight that was lost.
    has_weights: bool,
}

impl Layout {
    fn of(dialect: &mut Dialect) -> Result<Self, String> {
        let holds_numbers = |at: usize| dialect.cells(at).any(is_number);
        let names = dialect.names();
        let named = Columns::of_header(&names, &holds_numbers).filter(|_| dialect.has_header);
        let (columns, has_number) = (named.unwrap_or(Columns::UNNAMED), names.iter().any(|name| is_number(name)));
        if named.is_none() && !has_number && names.iter().filter(|name| is_column_name(name)).count() > 1 {
            return Err(format!("the header needs the columns source and target, but has: {}", names.join(", ")));
        }
        let weight = columns.weight.unwrap_or(usize::MAX);
        let (decimal_mark, has_weights) = (dialect.decimal_mark(weight), holds_numbers(weight));
        // Words above nodes that are all numbers are a header, whatever they say.
        let is_numbered = |row: &Vec<String>| row.len() > 1 && row[..2].iter().all(|cell| is_number(cell));
        dialect.has_header |= !has_number && dialect.sample.len() > 2 && dialect.sample[1..].iter().all(is_numbered);
        Ok(Self { separator: dialect.separator, columns, decimal_mark, has_weights })
    }

    fn read(&self, block: &mut Block, share: &mut Share) -> Result<(), Fault> {
        let split = block.split();
        let text = block.text()?;
        let may_hold_breaks = text.contains('"') || self.separator != b'\t' && text.contains('\t');
        for row in block.rows() {
            self.push(text, row, may_hold_breaks, share).map_err(|cause| (row.line, cause))?;
        }
        share.end_block();
        split
    }

    #[inline]
    fn push(&self, text: &str, row: Row, may_hold_breaks: bool, share: &mut Share) -> Result<(), String> {
        let cell = |at: usize| row.spans.get(at).map(|span| text[span.clone()].trim_ascii());
        let ([source, target], width) = (self.columns.ends.map(|at| cell(at).unwrap_or_default()), row.width());
        if may_hold_breaks {
            check_name(source).and(check_name(target))?;
        }
        let weight = match self.columns.weight.and_then(|at| Some((at, cell(at)?))) {
            Some((at, start)) if start.starts_with('{') => {
                weight_among(&text[row.spans[at].start..row.spans[width - 1].end])?
            }
            _ if width == 1 || width > self.columns.width => {
                let separator = self.separator as char;
                return Err(format!(
                    "expected two nodes and a weight or none, split by {separator:?}, but the fields are {width}"
                ));
            }
            Some((_, "")) if self.has_weights => return Err("the weight is empty, where other lines have one".into()),
            None | Some((_, "")) => "1",
            Some((_, weight)) => weight,
        };
        if (source.is_empty() || target.is_empty()) && cell(0).is_some_and(is_total_label) {
            return Ok(());
        }
        let number = self.decimal_mark.parse(weight).map_err(|fault| format!("the weight `{weight}` {fault}"))?;
        share.push(source, target, number)
    }
}

/// NetworkX writes an edge's attributes as Python prints them: `{'weight': 2.0}`, or with `np.float64(2.0)`.
fn weight_among(attributes: &str) -> Result<&str, String> {
    if !attributes.trim_end().ends_with('}') {
        return Err("the edge's attributes do not end in `}`".into());
    }
    let Some((_, rest)) = ["'weight':", "\"weight\":"].iter().find_map(|key| attributes.split_once(key)) else {
        return Ok("1");
    };
    let value = rest.split([',', '}', ')']).next().unwrap_or_default();
    Ok(value.rsplit('(').next().unwrap_or_default().trim_matches([' ', '\'', '"']))
}
