//! From what someone types to the words that a build has.

use sensemill_base::{Result, keep_best};
use serde::Serialize;

use crate::lexicon::lookups::{Lookups, SENSE_COLUMNS, WORD_COLUMNS};

/// Some frequent words have no sense, so this many are tried for each that is wanted.
const TRIED_PER_MATCH: usize = 4;

#[derive(Serialize)]
pub struct Match {
    pub word: String,
    /// 0 in a build that did not count words.
    pub count: i64,
    pub senses: usize,
}

/// The words with senses that start as `typed` does: itself, and then the most frequent.
pub fn complete(lookups: &Lookups, typed: &str, limit: usize) -> Result<Vec<Match>> {
    let (prefix, is_counted) = (typed.trim_start().to_lowercase(), lookups.has("words"));
    let rows = if is_counted {
        lookups.starting_with("words", &prefix, WORD_COLUMNS)?
    } else {
        lookups.starting_with("sense_summary", &prefix, &["word"])?
    };
    let counts: Vec<i64> = if is_counted { rows.int64("count").collect() } else { Vec::new() };
    let mut words: Vec<(&str, i64)> = rows.text("word").zip(counts.into_iter().chain(std::iter::repeat(0))).collect();
    words.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    keep_best(&mut words, limit * TRIED_PER_MATCH, |a, b| (a.0 != prefix, b.1, a.0).cmp(&(b.0 != prefix, a.1, b.0)));
    let described = |(word, count): (&str, i64)| {
        let rows = lookups.sense_rows("senses", word, SENSE_COLUMNS)?;
        let mut senses: Vec<&str> = rows.matching("word", word, rows.text("sense")).collect();
        senses.dedup();
        Ok((!senses.is_empty()).then(|| Match { word: word.to_owned(), count, senses: senses.len() }))
    };
    words.into_iter().filter_map(|word| described(word).transpose()).take(limit).collect()
}

/// The word that this lower-cased form most often stands for. Few start with another letter, so those are tried last.
pub(super) fn lemma_of(lookups: &Lookups, form: &str) -> Result<Option<String>> {
    for prefix in [first_letter(form), ""] {
        let rows = lookups.starting_with("forms", prefix, &["form", "count"])?;
        let is_form = |written: &str| written.len() == form.len() && written.to_lowercase() == form;
        let words = rows.text("form").zip(rows.int64("count").zip(rows.text("word")));
        if let Some((_, word)) = words.filter(|row| is_form(row.0)).map(|row| row.1).max() {
            return Ok(Some(word.to_owned()));
        }
    }
    Ok(None)
}

/// Ends a message with the most frequent word that is one slip of the fingers away from `typed`, if there is one.
pub fn spelling_hint(lookups: &Lookups, typed: &str) -> Result<String> {
    let lowered = typed.to_lowercase();
    let rows = lookups.starting_with("words", first_letter(&lowered), WORD_COLUMNS)?;
    let is_close = |word: &str| word.len().abs_diff(lowered.len()) <= 1 && strsim::osa_distance(word, &lowered) <= 1;
    let near = rows.int64("count").zip(rows.text("word")).filter(|row| is_close(row.1));
    Ok(near.max().map(|(_, word)| format!("; did you mean `{word}`?")).unwrap_or_default())
}

fn first_letter(word: &str) -> &str {
    &word[..word.ceil_char_boundary(1)]
}
