//! The synonym file of Solr, Elasticsearch and OpenSearch.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::{Result, Set};
use sensemill_text::folded;
use unicode_segmentation::UnicodeSegmentation;

use super::acronyms::{self, is_in_capitals};
use super::format::{Format, Layout, Source};
use super::forms::Forms;
use crate::formats::output::Sink;

pub const FORMAT: Format = Format { name: "solr", layout: Layout::File, write };

/// What Lucene's stop filter takes out unless it is told otherwise, whatever the language of the text.
const STOP_WORDS: [&str; 33] = [
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no", "not", "of",
    "on", "or", "such", "that", "the", "their", "then", "there", "these", "they", "this", "to", "was", "will", "with",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Word<'a> {
    lemma: &'a str,
    pos: &'a str,
    /// "cat" is one beside "commercial air transport", and none beside "feline".
    is_acronym: bool,
}

/// Each word maps to itself and its own synonyms. A list of equals would also join the synonyms to each other.
fn write(&Source { build, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let batches = build.table("synonyms")?.scan(&["word", "pos", "synonym", "kind", "score"], Ok)?;
    let lemmas = batches.iter().flat_map(|batch| batch.text("word").iter().chain(batch.text("synonym").iter()));
    let forms = Forms::read(build, &lemmas.collect())?;
    let mut synonyms: BTreeMap<Word, BTreeSet<Word>> = BTreeMap::new();
    for batch in &batches {
        for (row, &score) in batch.float32("score").iter().enumerate() {
            let [word, pos, synonym, kind] = ["word", "pos", "synonym", "kind"].map(|it| batch.text(it).get(row));
            // Only a pair that the user has added scores 1, and is theirs to judge.
            let [word, synonym] = [(word, synonym), (synonym, word)].map(|(lemma, other)| {
                let is_short = kind == "acronym" && lemma.len() < other.len();
                Word { lemma, pos, is_acronym: score < 1.0 && (is_short || is_in_capitals(forms.of(lemma, pos)[0])) }
            });
            synonyms.entry(word).or_default().insert(synonym);
            synonyms.entry(synonym).or_default().insert(word);
        }
    }
    let written =
        |word: &Word<'_>| -> Vec<String> { forms.of(word.lemma, word.pos).into_iter().map(String::from).collect() };
    let spellings = synonyms.keys().filter(|word| word.is_acronym).flat_map(written).map(|form| folded(&form));
    let ordinary = acronyms::ordinary(build, &spellings.collect())?;
    let terms = |word: &Word| {
        let safe = written(word).into_iter().filter(|form| !word.is_acronym || !ordinary.contains(&folded(form)));
        Vec::from_iter(safe.filter_map(|form| loadable(form, options.verbatim)))
    };
    for (word, others) in &synonyms {
        let mut seen = Set::default();
        let mut new = |terms: Vec<String>| {
            terms.iter().filter(|term| seen.insert(term.to_lowercase())).map(|term| escaped(term)).collect::<Vec<_>>()
        };
        let (own, others) = (new(terms(word)), new(others.iter().flat_map(terms).collect()));
        if !own.is_empty() && !others.is_empty() {
            writeln!(sink, "{0} => {0}, {1}", own.join(", "), others.join(", "))?;
        }
    }
    Ok(())
}

/// Lucene refuses a term in which its analyser leaves nothing or a gap, and Elasticsearch then the whole file.
fn loadable(term: String, keeps_stop_words: bool) -> Option<String> {
    let is_kept = |word: &&str| keeps_stop_words || !STOP_WORDS.contains(&&*word.to_lowercase());
    let is_token = |word: &&str| word.contains(|c: char| c.is_alphabetic() || c.is_ascii_digit());
    let words: Vec<&str> = term.unicode_words().filter(is_token).collect();
    let kept: Vec<&str> = words.iter().copied().filter(is_kept).collect();
    // Without its last word, or with one word only, a term is another: "vitamin A", "The Times".
    if !words.last().is_some_and(is_kept) {
        None
    } else if kept.len() == words.len() {
        Some(term)
    } else {
        (kept.len() > 1).then(|| kept.join(" "))
    }
}

fn escaped(term: &str) -> String {
    let escape = |c| matches!(c, '\\' | ',' | '=' | '#').then_some('\\').into_iter().chain([c]);
    term.replace(['\n', '\r'], " ").chars().flat_map(escape).collect()
}
