//! The synonym file of Solr, Elasticsearch and OpenSearch.

use std::collections::{BTreeMap, BTreeSet};

use sensemill_base::{Result, Set};
use sensemill_text::folded;
use unicode_segmentation::UnicodeSegmentation;

use super::format::{Format, Layout, Source};
use super::forms::Forms;
use super::synonyms;
use crate::build::terms::read_casings;
use crate::formats::output::Sink;
use crate::terms::meanings::is_in_capitals;

pub const FORMAT: Format = Format { name: "solr", layout: Layout::File, write };

/// What Lucene's stop filter takes out unless it is told otherwise, whatever the language of the text.
const STOP_WORDS: [&str; 33] = [
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no", "not", "of",
    "on", "or", "such", "that", "the", "their", "then", "there", "these", "they", "this", "to", "was", "will", "with",
];

/// A phrase is expanded only if its synonyms have one use for so many of its own.
const USES_PER_SYNONYM: i64 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Word<'a> {
    lemma: &'a str,
    pos: &'a str,
    /// "cat" is one beside "commercial air transport", and none beside "feline".
    is_acronym: bool,
}

/// Each word maps to itself and its own synonyms. A list of equals would also join the synonyms to each other.
fn write(&Source { build, lexicon, options, .. }: &Source, sink: &mut Sink) -> Result<()> {
    let rows = synonyms::read(build, options)?;
    let narrower = options.narrower.then(|| build.table("hypernyms").and_then(|_| lexicon.hyponymy())).transpose()?;
    let below = || narrower.iter().flat_map(|all| all.pairs());
    let lemmas = rows.iter().map(|row| [&row.word, &row.synonym]).chain(below()).flatten();
    let forms = Forms::read(build, &lemmas.map(String::as_str).collect())?;
    let word =
        |lemma, pos, is_short| Word { lemma, pos, is_acronym: is_short || is_in_capitals(forms.of(lemma, pos)[0]) };
    let directions = Set::from_iter(rows.iter().map(|row| (&row.word, &row.synonym)));
    let mut synonyms: BTreeMap<Word, BTreeSet<Word>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.shown || options.doubtful) {
        let [own, other] = [(&row.word, &row.synonym), (&row.synonym, &row.word)].map(|(lemma, other)| {
            let word = word(lemma, &row.pos, row.kind == "acronym" && lemma.len() < other.len());
            // Only a pair that the user has added scores 1, and is theirs to judge.
            Word { is_acronym: word.is_acronym && row.score < 1.0, ..word }
        });
        synonyms.entry(own).or_default().insert(other);
        // A supplied table may have each pair once.
        if !directions.contains(&(&row.synonym, &row.word)) {
            synonyms.entry(other).or_default().insert(own);
        }
    }
    for [broad, narrow] in below() {
        synonyms.entry(word(broad, "NOUN", false)).or_default().insert(word(narrow, "NOUN", false));
    }
    let written =
        |word: &Word<'_>| -> Vec<String> { forms.of(word.lemma, word.pos).into_iter().map(String::from).collect() };
    let acronyms =
        synonyms.iter().flat_map(|(word, others)| others.iter().chain([word])).filter(|word| word.is_acronym);
    let spellings = acronyms.flat_map(written).map(|form| folded(&form)).collect();
    let casings = read_casings(build.optional_table("forms")?, &spellings)?;
    let is_ordinary =
        |spelling: String| casings.get(&spelling).is_some_and(|it| it.is_ordinary()) && may_be_word(&spelling);
    let is_rare = |word: &Word| {
        word.is_acronym && written(word).iter().all(|form| casings.get(&folded(form)).is_some_and(|it| it.is_rare()))
    };
    let terms = |word: &Word| {
        let safe = written(word).into_iter().filter(|form| !word.is_acronym || !is_ordinary(folded(form)));
        Vec::from_iter(safe.filter_map(|form| loadable(form, options.verbatim)))
    };
    // A rule from "x-ray" to "x ray" adds nothing for an analyser that cuts both alike, and makes a phrase of the query.
    let analysed = |term: &str| match options.verbatim {
        true => term.to_lowercase(),
        false => Vec::from_iter(term.to_lowercase().unicode_words()).join(" "),
    };
    let added = rows.iter().filter(|row| row.score >= 1.0).flat_map(|row| [&row.word, &row.synonym]);
    let asked_for = Set::from_iter(added.chain(below().map(|[broad, _]| broad)).map(String::as_str));
    let is_writable = |word: &&Word| !word.lemma.contains(' ') && !terms(word).is_empty();
    let single = synonyms.iter().filter(|(word, _)| is_writable(word));
    let expanded = Set::from_iter(
        single.flat_map(|(word, others)| others.iter().filter(is_writable).map(|other| (word.lemma, other.lemma))),
    );
    // "tumour cell" needs no rule beside that for "tumour", which leaves the query's words apart.
    let is_implied = |word: &Word, other: &Word| {
        let [own, others] = [word, other].map(|it| Vec::from_iter(it.lemma.split(' ')));
        own.len() > 1
            && own.len() == others.len()
            && own.into_iter().zip(others).all(|pair| pair.0 == pair.1 || expanded.contains(&pair))
    };
    let (mut rules, uses) = (Set::default(), |word: &Word| forms.uses(word.lemma, word.pos));
    for (word, others) in &synonyms {
        let others = others.iter().filter(|other| analysed(other.lemma) != analysed(word.lemma));
        // A rule makes a phrase of the query, which then misses more than a rare synonym finds.
        let has_cost = !options.doubtful && analysed(word.lemma).contains(' ');
        let others = others.filter(|other| !has_cost || !is_rare(other));
        let gain: i64 = others.clone().map(uses).sum();
        let is_needless = || gain * USES_PER_SYNONYM < uses(word) || others.clone().all(|it| is_implied(word, it));
        if has_cost && is_needless() && !asked_for.contains(word.lemma) {
            continue;
        }
        let mut seen = Set::default();
        let mut new = |terms: Vec<String>| {
            terms.iter().filter(|term| seen.insert(analysed(term))).map(|term| escaped(term)).collect::<Vec<_>>()
        };
        let (own, others) = (new(terms(word)), new(others.flat_map(terms).collect()));
        let rule = format!("{0} => {0}, {1}", own.join(", "), others.join(", "));
        if !own.is_empty() && !others.is_empty() && rules.insert(rule.clone()) {
            writeln!(sink, "{rule}")?;
        }
    }
    Ok(())
}

/// Unlike `mph` and `rpm`, which are acronyms in any case.
fn may_be_word(spelling: &str) -> bool {
    !spelling.is_ascii() || spelling.contains(['a', 'e', 'i', 'o', 'u', 'y'])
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
