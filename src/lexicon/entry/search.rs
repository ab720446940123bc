//! Help with typing a word: completions, and corrections.

use schemars::JsonSchema;
use sensemill_base::{Result, keep_best};
use serde::Serialize;

use crate::build::Tables;

/// Some frequent words have no sense, so this many are tried for each that is wanted.
const TRIED_PER_MATCH: usize = 4;

/// A word that starts as was asked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Completion {
    pub word: String,
    /// 0 in a build that did not count words.
    pub count: i64,
    pub senses: usize,
}

/// The words with senses that start as `typed` does: itself, and then the most frequent.
pub fn complete(tables: &Tables, typed: &str, limit: usize) -> Result<Vec<Completion>> {
    let (prefix, is_counted) = (tables.language()?.fold(typed.trim_start()), tables.has("words"));
    if tables.has("taxonomy") && !tables.has("senses") {
        return complete_term(tables, &prefix, limit);
    }
    let rows = if is_counted {
        tables.starting_with("words", &prefix, &["count"])?
    } else {
        tables.starting_with("sense_summary", &prefix, &["word"])?
    };
    let counts: Vec<i64> = if is_counted { rows.int64("count").collect() } else { Vec::new() };
    let mut words: Vec<(&str, i64)> = rows.text("word").zip(counts.into_iter().chain(std::iter::repeat(0))).collect();
    words.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    keep_best(&mut words, limit * TRIED_PER_MATCH, |a, b| (a.0 != prefix, b.1, a.0).cmp(&(b.0 != prefix, a.1, b.0)));
    let described = |(word, count): (&str, i64)| {
        let rows = tables.starting_with("senses", &format!("{word}#"), &["word"])?;
        let mut senses: Vec<&str> = rows.matching("word", word, rows.text("sense")).collect();
        senses.dedup();
        Ok((!senses.is_empty()).then(|| Completion { word: word.to_owned(), count, senses: senses.len() }))
    };
    words.into_iter().filter_map(|word| described(word).transpose()).take(limit).collect()
}

/// A taxonomy's terms are spelled as their list spells them.
fn complete_term(tables: &Tables, prefix: &str, limit: usize) -> Result<Vec<Completion>> {
    let (edges, unplaced) =
        (tables.starting_with("taxonomy", "", &["parent"])?, tables.starting_with("unplaced_terms", "", &[])?);
    let (terms, language) =
        (edges.text("term").chain(edges.text("parent")).chain(unplaced.text("term")), tables.language()?);
    let found = std::collections::BTreeSet::from_iter(terms.filter(|term| language.fold(term).starts_with(prefix)));
    Ok(found.into_iter().take(limit).map(|term| Completion { word: term.into(), count: 0, senses: 0 }).collect())
}

/// The most frequent word that is one slip of the fingers away from `typed`.
pub fn correct(tables: &Tables, typed: &str) -> Result<Option<String>> {
    let lowered = tables.language()?.fold(typed.trim());
    // Any one letter or mark is a slip away from any other.
    if lowered.chars().nth(1).is_none() {
        return Ok(None);
    }
    let rows = tables.starting_with("words", first_letter(&lowered), &["count"])?;
    let is_close = |word: &str| word.len().abs_diff(lowered.len()) <= 1 && strsim::osa_distance(word, &lowered) <= 1;
    let near = rows.int64("count").zip(rows.text("word")).filter(|row| is_close(row.1));
    Ok(near.max().map(|(_, word)| word.to_owned()))
}

fn first_letter(word: &str) -> &str {
    &word[..word.ceil_char_boundary(1)]
}
