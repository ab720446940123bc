//! Taxonomies as TExEval writes them, and pairs for learning hypernyms.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result, Set};

use super::delimited::{Sheet, column, is_number};
use super::gold::{is_hypernym_label, is_neighbor_label};
use super::input::{Lines, extension};
use super::terms::tidy;
use crate::wordnet::word_of;

const NARROW: &[&str] = &["term", "hyponym", "child", "word1", "word", "narrower", "subclass", "concept", "source"];
const BROAD: &[&str] = &["parent", "hypernym", "word2", "broader", "superclass", "target"];
const LABEL: &[&str] = &["label", "relation", "type"];

/// Where the cells of a pair are.
#[derive(Clone, Copy, PartialEq)]
struct Columns {
    ends: [usize; 2],
    label: Option<usize>,
}

impl Columns {
    fn of_header(row: &[&str]) -> Option<Self> {
        Some(Self { ends: [column(row, NARROW)?, column(row, BROAD)?], label: column(row, LABEL) })
    }

    /// A `.taxo` line starts with a number. A third cell of any other is a label, unless it is a number.
    fn of_row(row: &[&str]) -> Option<Self> {
        let is_number = |at: usize| row[at].parse::<f64>().is_ok();
        match row.iter().rposition(|cell| !cell.is_empty())? + 1 {
            3 if is_number(0) && !is_number(2) => Some(Self { ends: [1, 2], label: None }),
            3 => Some(Self { ends: [0, 1], label: (!is_number(2)).then_some(2) }),
            2 => Some(Self { ends: [0, 1], label: None }),
            _ => None,
        }
    }
}

/// Visits each row's two terms and its label. A row that lacks one of the terms says nothing, and is passed over:
/// a root has no parent, and published files have gaps.
fn for_each_pair(path: &Path, mut visit: impl FnMut([String; 2], Option<&str>)) -> Result<()> {
    // With no header, a space cannot be told from one inside a term.
    let found = Sheet::headed_or_bare(path, Columns::of_header, Columns::of_row)?
        .filter(|(sheet, _)| sheet.dialect.has_header || sheet.dialect.separator != b' ');
    let Some((sheet, Columns { ends, label })) = found else {
        return Err(Error::bad_file(path, "expected a term and its parent on each line, with a tab between them"));
    };
    let names = sheet.header();
    let parents = sheet.dialect.cells(ends[1]);
    if !sheet.dialect.has_header
        && column(&names, NARROW).is_some()
        && parents.clone().count() > 1
        && parents.skip(1).all(is_number)
    {
        return Err(Error::bad_file(
            path,
            format!("the header needs a column `parent`, but has: {}", names.join(", ")),
        ));
    }
    let mut has_pair = false;
    sheet.for_each_row(|row| {
        let cell =
            |at: usize| row.get(at).ok_or("expected a term and its parent".to_owned()).and_then(|cell| tidy(cell));
        let pair = [cell(ends[0])?, cell(ends[1])?];
        if pair.iter().all(|term| !term.is_empty()) {
            has_pair = true;
            visit(pair, label.map(|at| row.get(at).copied().unwrap_or_default()));
        }
        Ok(())
    })?;
    if has_pair { Ok(()) } else { Err(Error::bad_file(path, "no row has both a term and its parent")) }
}

/// Each edge as its term and its parent, spelled as in the file. A full stop after a term that the file also has without
/// one ends a line, and is no abbreviation's.
pub fn read_taxonomy(path: &Path) -> Result<Vec<[String; 2]>> {
    let mut edges = Vec::<[String; 2]>::new();
    for_each_pair(path, |edge, _| edges.push(edge))?;
    let terms: Set<String> = edges.iter().flatten().cloned().collect();
    for term in edges.iter_mut().flatten() {
        if term.strip_suffix('.').is_some_and(|bare| terms.contains(bare)) {
            term.pop();
        }
    }
    Ok(edges)
}

/// TExEval's `.taxo`, from each term and its parent.
pub fn write<'a>(edges: impl Iterator<Item = (&'a str, &'a str)>, out: &mut dyn Write) -> io::Result<()> {
    edges.enumerate().try_for_each(|(id, (term, parent))| writeln!(out, "{id}\t{term}\t{parent}"))
}

/// Words in lower case, each pair with the hyponym first.
#[derive(Default)]
pub struct HypernymPairs {
    pub hypernyms: Vec<[String; 2]>,
    /// Synonyms and co-hyponyms.
    pub neighbors: Vec<[String; 2]>,
}

/// Reads plain or labelled pairs, and SemEval-2018's two files: one of terms, and one of their hypernyms.
pub fn read_hypernym_pairs(paths: &[PathBuf]) -> Result<HypernymPairs> {
    let mut pairs = HypernymPairs::default();
    for path in paths.iter().filter(|&path| !paths.iter().any(|gold| terms_beside(gold).as_ref() == Some(path))) {
        match terms_beside(path) {
            Some(terms) if paths.contains(&terms) => pairs.hypernyms.extend(read_discovery(&terms, path)?),
            Some(terms) => {
                return Err(Error::bad_file(path, format!("its terms are in {}; give that file too", terms.display())));
            }
            None => for_each_pair(path, |pair, label| match label {
                Some(label) if is_neighbor_label(label) => pairs.neighbors.push(pair.map(|word| word_of(&word))),
                Some(label) if !is_hypernym_label(label) => {}
                _ => pairs.hypernyms.push(pair.map(|word| word_of(&word))),
            })?,
        }
    }
    match paths.first() {
        Some(path) if pairs.hypernyms.is_empty() => Err(Error::bad_file(path, "no pair is one of hypernymy")),
        _ => Ok(pairs),
    }
}

/// For SemEval-2018's `gold/NAME.gold.txt`, its `data/NAME.data.txt`, or such a file in the same folder.
pub fn terms_beside(gold: &Path) -> Option<PathBuf> {
    let name = gold.file_name()?.to_str().filter(|name| name.contains(".gold.") && extension(gold) == "txt")?;
    let (name, folder) = (name.replace(".gold.", ".data."), gold.parent()?);
    [folder.join(&name), folder.with_file_name("data").join(&name)].into_iter().find(|path| path.is_file())
}

/// Each term with each hypernym on the same line of the other file, in their order. A blank line there has none.
pub fn read_discovery(terms: &Path, hypernyms: &Path) -> Result<Vec<[String; 2]>> {
    let (words, lists) = (cells_by_line(terms)?, cells_by_line(hypernyms)?);
    if lists.len() > words.len() {
        let cause = format!("it has {} lines, but {} has {}", lists.len(), terms.display(), words.len());
        return Err(Error::bad_file(hypernyms, cause));
    }
    let lines = words.iter().zip(lists).filter_map(|(cells, list)| Some((cells.first()?, list)));
    Ok(lines.flat_map(|(word, list)| list.into_iter().map(|hypernym| [word.clone(), hypernym])).collect())
}

/// Without the blank lines at the end.
fn cells_by_line(path: &Path) -> Result<Vec<Vec<String>>> {
    let (mut lines, mut rows) = (Lines::open(path)?, Vec::<Vec<String>>::new());
    while let Some((_, line)) = lines.next_line()? {
        rows.push(line.split('\t').map(str::trim).filter(|cell| !cell.is_empty()).map(word_of).collect());
    }
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    Ok(rows)
}
