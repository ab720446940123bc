//! Gold files of word pairs, in the layouts of their publishers.

use std::path::Path;

use sensemill_base::{Error, Result};
use sensemill_text::Pos;

use super::delimited::{Sheet, column};
use crate::wordnet::word_of;

const FIRST: &[&str] = &["word1", "hyponym"];
const SECOND: &[&str] = &["word2", "hypernym"];
const SCORE: &[&str] = &["simlex999", "avg_score", "similarity", "score", "sim", "human (mean)", "count"];
const LABEL: &[&str] = &["label", "type", "relation"];
/// The labels of a pair whose second word is the broader. K&H+N says `hypo` of such a pair.
const HYPERNYM_LABELS: [&str; 7] = ["true", "1", "yes", "hyper", "hypernym", "hypo", "isa"];

/// On each side.
const CONTEXT_WORDS: usize = 10;

pub struct Pair<T> {
    pub words: [String; 2],
    /// Each word's part of speech, where the file gives one.
    pub pos: [Option<Pos>; 2],
    /// The lower-cased words around each, where the file gives them.
    pub contexts: [Vec<String>; 2],
    pub value: T,
}

/// Pairs with a number each: similarity judgements, or a system's answers.
pub fn read_scored_pairs(path: &Path) -> Result<Vec<Pair<f64>>> {
    read_pairs(path, SCORE, "a number", number)
}

/// Pairs, each with whether its second word is a hypernym of its first.
pub fn read_labelled_pairs(path: &Path) -> Result<Vec<Pair<bool>>> {
    let pairs = read_pairs(path, LABEL, "a label", |label| Some(is_hypernym_label(label)))?;
    if !pairs.iter().any(|pair| pair.value) {
        return Err(Error::bad_file(path, format!("no pair is labelled as hypernymy: {}", HYPERNYM_LABELS.join(", "))));
    }
    Ok(pairs)
}

pub(super) fn is_hypernym_label(label: &str) -> bool {
    let label = label.to_lowercase();
    HYPERNYM_LABELS.contains(&label.as_str()) || label.starts_with("hyp-")
}

/// Of synonyms and co-hyponyms.
pub(super) fn is_neighbor_label(label: &str) -> bool {
    ["coord", "sibl", "cohyp", "syn", "synonym", "neighbor", "neighbour"].contains(&label.to_lowercase().as_str())
}

/// A decimal comma is as good as a point: no judgement runs into thousands.
fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The columns of the two words, their parts of speech and the value.
#[derive(Clone, Copy, PartialEq)]
struct Columns {
    words: [usize; 2],
    pos: [Option<usize>; 2],
    contexts: Option<[usize; 2]>,
    value: usize,
}

impl Columns {
    fn of_header(row: &[&str], values: &[&str]) -> Option<Self> {
        let words = [column(row, FIRST)?, column(row, SECOND)?];
        let value = column(row, values).unwrap_or(words[0].max(words[1]) + 1);
        Some(Self { words, pos: [column(row, &["pos"]); 2], contexts: None, value })
    }

    /// Without a header a row is `word word value`, or one of SCWS: a number, two words with tags, two contexts.
    fn of_row(row: &[&str]) -> Option<Self> {
        match row.iter().filter(|cell| !cell.is_empty()).count() {
            3 => Some(Self { words: [0, 1], pos: [None; 2], contexts: None, value: 2 }),
            18 => Some(Self { words: [1, 3], pos: [Some(2), Some(4)], contexts: Some([5, 6]), value: 7 }),
            _ => None,
        }
    }
}

fn read_pairs<T>(path: &Path, values: &[&str], what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<Pair<T>>> {
    let Some((table, columns)) = Sheet::headed_or_bare(path, |row| Columns::of_header(row, values), Columns::of_row)?
    else {
        let cause = format!("expected two words and {what} on each line, or a header with `word1` and `word2`");
        return Err(Error::bad_file(path, cause));
    };
    let mut pairs = Vec::new();
    table.for_each_row(|row| {
        let cell = |at: usize| {
            row.get(at).copied().filter(|cell| !cell.is_empty()).ok_or_else(|| format!("expected two words and {what}"))
        };
        let value = cell(columns.value)?;
        let may_be_header = pairs.is_empty() && !table.dialect.has_header;
        let hint = if may_be_header { "; a header must name `word1` and `word2`" } else { "" };
        let value = parse(value).ok_or_else(|| format!("`{value}` is not {what}{hint}"))?;
        let words = [word_of(cell(columns.words[0])?), word_of(cell(columns.words[1])?)];
        let contexts = columns.contexts.map(|places| places.map(|at| around_mark(row[at]))).unwrap_or_default();
        pairs.push(Pair { words, pos: columns.pos.map(|at| tag(row.get(at?)?)), contexts, value });
        Ok(())
    })?;
    if pairs.is_empty() {
        return Err(Error::bad_file(path, "the file holds no pairs"));
    }
    split_tags(&mut pairs);
    Ok(pairs)
}

/// The words nearest to the one between `<b>` and `</b>`.
fn around_mark(context: &str) -> Vec<String> {
    let (before, rest) = context.split_once("<b>").unwrap_or((context, ""));
    let after = rest.split_once("</b>").map_or("", |(_, after)| after).split_whitespace();
    before
        .split_whitespace()
        .rev()
        .take(CONTEXT_WORDS)
        .chain(after.take(CONTEXT_WORDS))
        .map(str::to_lowercase)
        .collect()
}

fn tag(letter: &str) -> Option<Pos> {
    match letter {
        "n" | "N" => Some(Pos::Noun),
        "v" | "V" => Some(Pos::Verb),
        "a" | "A" | "j" => Some(Pos::Adj),
        _ => None,
    }
}

/// MEN and BLESS write `sun-n`. One such word proves nothing, as `vitamin-a` shows, so all must be written so.
fn split_tags<T>(pairs: &mut [Pair<T>]) {
    let suffix = |word: &str| tag(word.rsplit_once('-')?.1);
    if pairs.iter().flat_map(|pair| &pair.words).all(|word| suffix(word).is_some()) {
        for pair in pairs {
            pair.pos = pair.words.each_ref().map(|word| suffix(word));
            pair.words.iter_mut().for_each(|word| word.truncate(word.len() - "-n".len()));
        }
    }
}
